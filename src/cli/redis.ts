import type { RedisClient, Store } from '../stores/index.js';
import { BadInput } from './errors.js';
import { type GlobalFlags, REDIS_VARIABLE } from './flags/global.js';
import type { Env } from './host.js';

const COMMAND_TIMEOUT_MS = 10_000;
const HAS_PASSWORD = /@|password=/;

interface Connected {
  redis: RedisClient;
  close(): void;
}

/** The URL or socket of the server to use, if any. A flag wins over the variable. No message quotes it. */
export function redisUrl({ redis, stateDir }: GlobalFlags, env: Env): string | undefined {
  const text = redis ?? (stateDir ? undefined : env[REDIS_VARIABLE]?.trim());
  if (!text) return undefined;
  const isUrl = /^rediss?:\/\/./.test(text) && URL.canParse(text);
  if (!isUrl && !text.startsWith('/'))
    throw new BadInput(`${redis ? '--redis' : REDIS_VARIABLE} must be a URL such as redis://localhost:6379.`);
  if (redis && HAS_PASSWORD.test(redis))
    throw new BadInput(`Others can see a password in --redis. Put the URL in ${REDIS_VARIABLE} instead.`);
  return text;
}

/** Connects with ioredis, which the user installs. */
export async function connectRedis(url: string): Promise<Connected> {
  const { Redis } = await import('ioredis').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new BadInput('Redis needs ioredis, installed beside this package. Run: npm install ioredis');
  });
  const redis = new Redis(url, { lazyConnect: true, commandTimeout: COMMAND_TIMEOUT_MS });
  // The event has the cause, where the rejection says only that the connection closed.
  let cause: NodeJS.ErrnoException | undefined;
  redis.on('error', (error) => {
    cause ??= error;
  });
  await redis.connect().catch((error) => {
    cause ??= error;
  });
  if (!cause) return { redis, close: () => redis.disconnect() };
  redis.disconnect();
  // The first word alone, such as WRONGPASS, because Redis can quote a command that holds the password.
  const reason = cause.code ?? cause.message.split(' ')[0];
  throw new Error(`Cannot connect to Redis (${reason}). Check the URL, and that the server runs.`);
}

export const withPrefix = (store: Store, prefix: string): Store => ({
  get: (key) => store.get(prefix + key),
  set: (key, value, ttlMs) => store.set(prefix + key, value, ttlMs),
  delete: (key) => store.delete(prefix + key),
  setIfAbsent: (key, value, ttlMs) => store.setIfAbsent(prefix + key, value, ttlMs),
});
