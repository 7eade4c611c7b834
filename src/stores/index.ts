/**
 * State that processes share: in a folder on one machine, or in Redis for many.
 *
 * @module workspace-security-sdk/stores
 */
export type { Store } from '../state/store.js';
export { fileStore } from './file-store.js';
export type { RedisClient } from './redis-client.js';
export { redisLimiter } from './redis-limiter.js';
export { redisStore } from './redis-store.js';
