/**
 * Verifying and routing webhook deliveries, on Web Crypto. It does not load the client.
 *
 * @module workspace-security-sdk/webhooks
 */
export { type WebhookEvent, type WebhookEventOf, WebhookEventType } from './event.js';
export {
  createWebhookHandler,
  type WebhookHandler,
  type WebhookHandlerOptions,
  type WebhookListeners,
} from './handler.js';
export { toNodeHandler } from './node.js';
export type { DeliveryStore } from './once.js';
export { type SignedDelivery, type SignOptions, signWebhook } from './sign.js';
export { type VerifyOptions, verifyWebhook, WebhookVerificationError } from './verify.js';
