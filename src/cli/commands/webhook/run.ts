import { withEither } from '../../../async/abort.js';
import { type SignedDelivery, signWebhook, WebhookEventType } from '../../../webhooks/index.js';
import { BadInput } from '../../errors.js';
import { trustedAuthorities } from '../../network/authorities.js';
import { routeTo } from '../../network/route.js';
import type { Surroundings } from '../../session.js';
import { type Flags, SECRET_VARIABLE } from './flags.js';

const TIME_LIMIT_SECONDS = 30;

export async function run(
  surroundings: Surroundings,
  flags: Flags,
  _action: 'send',
  type: string,
): Promise<void> {
  const { env, messages, results } = surroundings;
  const url = receiverUrl(flags.url);
  // A receiver accepts a type that it does not know, so a misspelt one would look like a success.
  if (!WebhookEventType.safeParse(type).success)
    throw new BadInput(`That is not a type of event. Choose from ${WebhookEventType.options.join(', ')}.`);
  const secret = env[SECRET_VARIABLE];
  if (!secret)
    throw new BadInput(
      `Set ${SECRET_VARIABLE} to your receiver's secret, in ${flags.envFile?.[0] ?? 'the shell or an env file'}.`,
    );

  const id = crypto.randomUUID();
  const delivery = await signWebhook({ secret, type, id });
  const { ok, status } = await messages.during(
    `Waiting for ${url.origin} to answer.`,
    post(url, delivery, surroundings),
  );
  if (!ok) messages.fail(`${url.origin} answered ${status}. ${cureFor(status)}`);
  await results.write([{ id, type, receiver: url.origin, status }], ['id', 'type', 'receiver', 'status']);
}

/** A receiver's path often serves as a secret, so no message shows more than the origin. */
function receiverUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new BadInput('--url must start with http:// or https://, and hold no user name or password.');
}

async function post(url: URL, delivery: SignedDelivery, surroundings: Surroundings): Promise<Response> {
  const stop = surroundings.signal;
  const route = await routeTo(url.origin, surroundings.env, await trustedAuthorities(surroundings));
  const timeLimit = AbortSignal.timeout(TIME_LIMIT_SECONDS * 1000);
  try {
    const response = await withEither(stop, timeLimit, (signal) =>
      (route?.fetch ?? fetch)(url.href, { ...delivery, method: 'POST', redirect: 'manual', signal }),
    );
    await response.body?.cancel();
    return response;
  } catch (error) {
    stop.throwIfAborted();
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    const reason = timeLimit.aborted ? `within ${TIME_LIMIT_SECONDS} s` : `(${code ?? message})`;
    throw new Error(`${url.origin} did not answer ${reason}. Check --url, and that the receiver is running.`);
  } finally {
    await route?.close();
  }
}

function cureFor(status: number): string {
  if (status < 400) return 'A redirect is not followed. Give the final address in --url.';
  if (status === 401 || status === 403) return `Check that ${SECRET_VARIABLE} is the receiver's secret.`;
  return "Check the path in --url, and the receiver's log.";
}
