import * as z from 'zod';
import { checkSetting } from '../schema/check.js';
import { strictObject, Text } from '../schema/validation.js';
import type { WebhookEventType } from './event.js';
import { HEADERS, sign } from './signature.js';

const SignOptions = strictObject({
  secret: Text,
  type: Text as z.ZodType<string, WebhookEventType | (string & {})>,
  /** The default is a random one. */
  id: z.optional(Text),
  workspaceId: z._default(z.string(), 'test-workspace'),
  /** The default is now. */
  timestamp: z.optional(z.number()),
  data: z._default(z.unknown(), {}),
  /** The default is `hex`. */
  encoding: z._default(z.enum(['hex', 'base64']), 'hex'),
});
export interface SignOptions extends z.input<typeof SignOptions> {}

/** Spread it into a `Request`'s init, or into `verifyWebhook`'s argument. */
export interface SignedDelivery {
  body: string;
  headers: Record<string, string>;
}

/** Builds a valid delivery, for testing your own receiver. */
export async function signWebhook(options: SignOptions): Promise<SignedDelivery> {
  const checked = checkSetting('signWebhook', SignOptions, options);
  const {
    secret,
    encoding,
    id = crypto.randomUUID(),
    timestamp = Date.now(),
    workspaceId,
    type,
    data,
  } = checked;
  return {
    body: JSON.stringify({ id, timestamp, workspaceId, type, data }),
    headers: {
      'content-type': 'application/json',
      [HEADERS.id]: id,
      [HEADERS.type]: type,
      [HEADERS.signature]: await sign(id, secret, encoding),
    },
  };
}
