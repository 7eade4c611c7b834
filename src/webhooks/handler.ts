import * as z from 'zod';
import { notify } from '../async/listener.js';
import { ConfigurationError } from '../errors/classes.js';
import { readCapped } from '../platform/read-capped.js';
import { checkSetting } from '../schema/check.js';
import { callback, hasMethods, strictObject } from '../schema/validation.js';
import { type WebhookEvent, type WebhookEventOf, WebhookEventType } from './event.js';
import { type DeliveryStore, oncePerId } from './once.js';
import { PaddedSecretError, Secrets, verifyWebhook, WebhookVerificationError } from './verify.js';

type Listener<Event = WebhookEvent> = (event: Event) => unknown;

/** A listener for each type. `*` takes every event that has none, unknown types included. */
export type WebhookListeners = { [Type in WebhookEventType]?: Listener<WebhookEventOf<Type>> } & {
  '*'?: Listener;
};

const Listeners = strictObject(
  Object.fromEntries(
    [...WebhookEventType.options, '*'].map((type) => [type, z.optional(callback<Listener>())]),
  ),
);

const DEFAULT_TIMEOUT_MS = 30_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const HandlerOptions = strictObject({
  secret: Secrets,
  /** Your code: one function, or one for each type. It is awaited, and throwing asks for a redelivery. */
  on: z.pipe(
    z.transform(
      (on: Listener | WebhookListeners) =>
        (typeof on === 'function' ? { '*': on } : on) as z.input<typeof Listeners>,
    ),
    Listeners,
  ),
  /**
   * For several servers, or to outlive a restart. It keeps each id for seven days, for the handlers that share a
   * secret. With `fileStore` or `redisStore`, a second server that gets a copy waits for the first. It answers
   * 200 if the first succeeds, runs your code if the first fails or within 10 s of its crash, and answers 500 if the
   * first is still running after `timeoutMs`.
   */
  store: z.optional(
    z.custom<DeliveryStore>((store) => hasMethods(store, 'get', 'set'), 'must have get and set methods'),
  ),
  /**
   * How long your code may take, and how long a copy waits for another server. The default is 30 s. A call to the
   * store gets 5 s, or this if it is less.
   */
  timeoutMs: z._default(z.number().check(z.gte(1), z.lte(LONGEST_TIMER_MS)), DEFAULT_TIMEOUT_MS),
  /**
   * Hears of refusals, and of your code or the store failing or hanging. By default only the latter, and a secret
   * that needs trimming, go to `console.error`.
   */
  onError: z.optional(callback<(error: unknown) => void>()),
});
export interface WebhookHandlerOptions extends z.input<typeof HandlerOptions> {}

export type WebhookHandler = (request: Request) => Promise<Response>;

const MAX_BODY_BYTES = 1024 * 1024;

function logUnlessRefusal(error: unknown): void {
  const isRefusal = error instanceof WebhookVerificationError && !(error instanceof PaddedSecretError);
  if (!isRefusal) console.error('Webhook handler failed:', error);
}

/**
 * A receiver that verifies each delivery and runs your code for it until that succeeds once. For `node:http`,
 * Express and Fastify, wrap it in `toNodeHandler`.
 */
export function createWebhookHandler(options: WebhookHandlerOptions): WebhookHandler {
  const checked = checkSetting('createWebhookHandler', HandlerOptions, {
    ...options,
    secret: options?.secret,
  });
  const { secret, on, store, timeoutMs, onError = logUnlessRefusal } = checked;
  const listeners = new Map(Object.entries(on));
  const report = (error: unknown): void => notify(onError, error);
  const once = oncePerId({ secrets: [secret].flat() as string[], store, timeoutMs, report });

  function failure(error: unknown): Response {
    report(error);
    return new Response('The handler failed', { status: 500 });
  }

  // Whatever the user's code throws is a 500, even a verification error of its own.
  function deliver(event: WebhookEvent): Promise<Response> {
    const listener = listeners.get(event.type) ?? listeners.get('*');
    const run = listener ? once(event.id, () => listener(event)) : Promise.resolve();
    return run.then(() => new Response('OK'), failure);
  }

  return async (request) => {
    if (!hasMethods(request?.headers, 'get')) {
      throw new ConfigurationError(
        'The webhook handler takes a Request. For node:http, Express or Fastify, wrap it in toNodeHandler().',
      );
    }
    if (request.method !== 'POST')
      return new Response('Use POST', { status: 405, headers: { allow: 'POST' } });
    try {
      const body = await readBody(request);
      if (!body) return new Response('The body is larger than 1 MiB', { status: 413 });
      return await deliver(await verifyWebhook({ body, headers: request.headers, secret }));
    } catch (error) {
      if (!(error instanceof WebhookVerificationError)) return failure(error);
      report(error);
      return new Response(error.reason, { status: error.reason === 'bad_body' ? 400 : 401 });
    }
  };
}

/** Gives `undefined` as soon as the body is known to be too large. */
async function readBody({ headers, body }: Request): Promise<Uint8Array | undefined> {
  if (Number(headers.get('content-length')) > MAX_BODY_BYTES) return undefined;
  // A body that was read before is the receiver's fault, and not a delivery to refuse.
  if (body?.locked)
    throw new ConfigurationError(
      'The webhook handler got a request whose body was read. Give it a clone made before that.',
    );
  const { bytes, tooLarge } = await readCapped(body, MAX_BODY_BYTES).catch(() => {
    throw new WebhookVerificationError('bad_body', 'the body was cut short.');
  });
  return tooLarge ? undefined : bytes;
}
