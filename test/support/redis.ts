// Child processes import this too, so it does not use vitest.
import { randomUUID } from 'node:crypto';

export { startRedis } from './redis-server.js';

export const REDIS_CLIENTS = ['ioredis', 'node-redis'];

/** The suite's shared server, as a URL or the path of a socket. Children inherit it. Never stop or flush it. */
export function redisAddress() {
  const address = process.env.TEST_REDIS_ADDRESS;
  if (!address) throw new Error('This test needs Redis. Run it with: npm run test:redis');
  return address;
}

/** The shared server may be someone's own, so every key that a test writes holds one of these. */
export const uniquePrefix = () => `${process.env.TEST_REDIS_RUN}:${randomUUID()}:`;

/** A connected client of either kind, which reconnects by itself. `options` go to its constructor. */
export async function connectRedis(kind = 'ioredis', address = redisAddress(), options = {}) {
  const ignore = () => {};
  if (kind.startsWith('ioredis')) {
    // ioredis-5 is 5.8, the last to leave `keyPrefix` off a command in upper case.
    const { Redis } = await (kind === 'ioredis-5' ? import('ioredis-5') : import('ioredis'));
    const redis = new Redis(address, { lazyConnect: true, ...options }).on('error', ignore);
    await redis.connect().catch((error) => {
      redis.disconnect();
      throw error;
    });
    return { redis, close: () => redis.disconnect() };
  }
  const { createClient } = await import('redis');
  const where = address.startsWith('/') ? { socket: { path: address } } : { url: address };
  const redis = createClient({ ...where, ...options }).on('error', ignore);
  await redis.connect();
  return { redis, close: () => redis.destroy() };
}
