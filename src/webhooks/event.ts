import * as z from 'zod';

export const WebhookEventType = z.enum([
  'workspace-created',
  'workspace-status-updated',
  'subscription-updated',
  'protected-users-added',
  'protected-users-updated',
  'protected-users-deleted',
  'protected-users-count-updated',
  'protected-devices-added',
  'protected-devices-updated',
  'protected-devices-deleted',
  'protected-devices-count-updated',
]);
export type WebhookEventType = z.infer<typeof WebhookEventType>;

export const EventBody = z.looseObject({
  /** The only part of the body that the signature covers. */
  id: z.string(),
  type: z.string(),
  /** Epoch milliseconds by the service's convention. Its form here is not documented, so text passes too. */
  timestamp: z.nullish(z.union([z.number(), z.string()])),
  workspaceId: z.nullish(z.string()),
  /** Its shape is not documented. */
  data: z.optional(z.unknown()),
});

/** An event of one type. */
export type WebhookEventOf<Type> = Type extends string ? z.infer<typeof EventBody> & { type: Type } : never;

/**
 * Stands for a type that the service adds after this release: as plain `string`, it would keep a `switch`
 * from narrowing. At run time `type` holds the service's own name, so compare `String(event.type)`.
 */
type UnlistedType = '(any other type)';

/** A delivery's body. An event of an unknown type is delivered as it is, and reaches a `switch`'s default. */
export type WebhookEvent = WebhookEventOf<WebhookEventType | UnlistedType>;
