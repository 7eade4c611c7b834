import * as z from 'zod';
import { brand, SecurityApiError } from '../errors/classes.js';
import { checkSetting } from '../schema/check.js';
import { describeIssues, isObject, strictObject, validate } from '../schema/validation.js';
import { EventBody, type WebhookEvent } from './event.js';
import { HEADERS, isSignedBy } from './signature.js';

/** A delivery is not from the service, or cannot be read. */
export class WebhookVerificationError extends SecurityApiError {
  readonly code = 'webhook_verification' as const;
  readonly reason: 'missing_header' | 'bad_signature' | 'bad_body' | 'id_mismatch';

  constructor(reason: WebhookVerificationError['reason'], message: string) {
    super(`Webhook refused: ${message}`);
    this.reason = reason;
  }

  static {
    brand(WebhookVerificationError, 'WebhookVerificationError');
  }
}

/** The delivery is real and the receiver is set up wrongly, so unlike other refusals it is logged by default. */
export class PaddedSecretError extends WebhookVerificationError {
  constructor() {
    super(
      'bad_signature',
      'the secret has a newline or space at one end, as one read from a file often does. It fits without: pass secret.trim().',
    );
  }
}

export type HeaderSource =
  { get(name: string): string | null } | Record<string, string | string[] | undefined>;

/** One secret, or several while you rotate. `undefined` is typed so that an unset variable fails here, by name. */
export const Secrets = z.custom<string | undefined | readonly (string | undefined)[]>((secret) => {
  const all: unknown[] = [secret].flat();
  return all.length > 0 && all.every((each) => typeof each === 'string' && each.trim() !== '');
}, "must be the webhook's secret or a list of secrets, none of them empty");

const Delivery = strictObject({
  /** Text, bytes, or the object that a framework has parsed. */
  body: z.optional(z.unknown()),
  /** A `Headers`, or Node's plain object, in any letter case. */
  headers: z.custom<HeaderSource>(isObject, "must be the request's headers"),
  secret: Secrets,
});
export interface VerifyOptions extends z.input<typeof Delivery> {
  /** Text, bytes, or the object that a framework has parsed. */
  body: unknown;
}

/**
 * Checks a delivery and gives its event, or rejects with `WebhookVerificationError`. The signature is HMAC-SHA256 of
 * `X-Coro-Hook-Id`, in hex or base64, and is compared in constant time.
 *
 * **The service signs the id alone, not the body.** Treat the event as a hint, and read the truth through the
 * client.
 */
export async function verifyWebhook(delivery: VerifyOptions): Promise<WebhookEvent> {
  const { body, headers, secret } = checkSetting('verifyWebhook', Delivery, {
    ...delivery,
    secret: delivery?.secret,
  });
  const id = header(headers, HEADERS.id);
  const signature = header(headers, HEADERS.signature);
  const secrets = [secret].flat() as string[];
  if (!(await isSignedBy(id, signature, secrets))) {
    const trimmed = secrets.map((each) => each.trim()).filter((each) => !secrets.includes(each));
    if (await isSignedBy(id, signature, trimmed)) throw new PaddedSecretError();
    throw new WebhookVerificationError(
      'bad_signature',
      "the signature is wrong. Check that the secret is this webhook's.",
    );
  }

  const json = parseBody(body);
  if (json === undefined || json === null) {
    throw new WebhookVerificationError(
      'bad_body',
      "the body is missing. If a parser has read it, pass your framework's own request, not the raw one.",
    );
  }
  const event = validate(EventBody, json);
  if (event.issues) throw new WebhookVerificationError('bad_body', describeIssues(event.issues, 'the body'));
  if (event.data.id !== id)
    throw new WebhookVerificationError('id_mismatch', "the body's id is not the one that was signed.");
  return event.data as WebhookEvent;
}

function header(headers: HeaderSource, name: string): string {
  const found =
    typeof headers.get === 'function'
      ? headers.get(name)
      : Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1];
  const value = String(found ?? '').trim();
  if (value) return value;
  throw new WebhookVerificationError(
    'missing_header',
    `the ${name} header is missing. Check that no proxy drops it.`,
  );
}

function parseBody(body: unknown): unknown {
  try {
    const isBytes = ArrayBuffer.isView(body) || body instanceof ArrayBuffer;
    const text = isBytes ? new TextDecoder('utf-8', { fatal: true }).decode(body as BufferSource) : body;
    return typeof text === 'string' ? JSON.parse(text) : text;
  } catch {
    throw new WebhookVerificationError('bad_body', 'the body is not JSON.');
  }
}
