import { isIP } from 'node:net';
import type { ConnectionOptions, SecureContext } from 'node:tls';
import { within } from '../async/abort.js';
import { keysOf, LIST_KEYS, type ListableStore } from '../state/store.js';
import type { RedisClient, Store } from '../stores/index.js';
import { BadInput } from './errors.js';
import { type GlobalFlags, REDIS_VARIABLE } from './flags/global.js';
import type { Env } from './host.js';

const COMMAND_TIMEOUT_MS = 10_000;
// ioredis would wait for ever for a server that is loading its data.
const READY_TIMEOUT_MS = 60_000;
const HAS_PASSWORD = /@|password=/;
const ENCODE_PASSWORD =
  'In the URL, a password needs percent-encoding: %23 for #, %2F for /, %3F for ? and %25 for %.';

interface Connected {
  redis: RedisClient;
  /** Why this server is a bad place for records. Print them before a run that relies on any. */
  warnings: string[];
  close(): void;
}

/** The URL or socket of the server to use, if any. A flag wins over the variable. No message quotes it. */
export function redisUrl({ redis, stateDir }: GlobalFlags, env: Env): string | undefined {
  const text = redis ?? (stateDir ? undefined : env[REDIS_VARIABLE]?.trim());
  if (!text) return undefined;
  if (!text.startsWith('/') && !isRedisUrl(text)) {
    const fault = `${redis ? '--redis' : REDIS_VARIABLE} must be a URL such as redis://localhost:6379.`;
    throw new BadInput(text.includes('@') ? `${fault} ${ENCODE_PASSWORD}` : fault);
  }
  if (redis && HAS_PASSWORD.test(redis))
    throw new BadInput(`Others can see a password in --redis. Put the URL in ${REDIS_VARIABLE} instead.`);
  return text;
}

function isRedisUrl(text: string): boolean {
  try {
    const { username, password, pathname, searchParams, hash } = new URL(text);
    decodeURIComponent(username + password);
    // A bare #, / or ? in a password ends the host early, and leaves the @ after it.
    const afterHost = [pathname, ...searchParams.keys(), hash].join();
    return /^rediss?:\/\/./.test(text) && !afterHost.includes('@');
  } catch {
    return false;
  }
}

/** Connects with ioredis, which the user installs. */
export async function connectRedis(
  url: string,
  signal?: AbortSignal,
  authorities?: SecureContext,
): Promise<Connected> {
  const ioredis = await import('ioredis').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new BadInput('Redis needs ioredis, installed beside this package. Run: npm install ioredis');
  });
  // The export `Redis` is missing before 5.2.5.
  const Redis = ioredis.default.default;
  const redis = new Redis(url, {
    lazyConnect: true,
    commandTimeout: COMMAND_TIMEOUT_MS,
    ...tlsOptions(url, authorities),
  });
  // The event has the cause, where the rejection says only that the connection closed.
  let cause: NodeJS.ErrnoException | undefined;
  redis.on('error', (error) => {
    cause ??= error;
  });
  const late = (): never => {
    throw new Error(`not ready after ${READY_TIMEOUT_MS / 1000} s`);
  };
  await within(READY_TIMEOUT_MS, redis.connect(), late, signal).catch((error) => {
    cause ??= error;
  });
  if (!cause) {
    // A server that keeps INFO from this user has said nothing to warn of.
    const warnings = await redis.info().then(warningsIn, () => []);
    return { redis, warnings, close: () => redis.disconnect() };
  }
  redis.disconnect();
  signal?.throwIfAborted();
  // Of a reply the first word alone, such as WRONGPASS, because Redis can quote a command that holds the password.
  const reason =
    cause.code ?? (cause.name === 'ReplyError' ? cause.message.replace(/ .*/s, '') : cause.message);
  const cure = /^(WRONGPASS|NOAUTH)$/.test(reason)
    ? `Check the user and password. ${ENCODE_PASSWORD}`
    : 'Check the URL, and that the server runs.';
  throw new Error(`Cannot connect to Redis (${reason}). ${cure}`);
}

/** ioredis sends no server name by itself, and a hosted Redis may need it to pick the server. An address is no name. */
function tlsOptions(url: string, secureContext: SecureContext | undefined): { tls?: ConnectionOptions } {
  if (!url.startsWith('rediss:')) return {};
  const { hostname } = new URL(url);
  return {
    tls: { secureContext, servername: isIP(hostname.replace(/^\[|\]$/g, '')) ? undefined : hostname },
  };
}

function warningsIn(info: string): string[] {
  const field = (name: string): string | undefined => info.match(new RegExp(`^${name}:(\\S+)`, 'm'))?.[1];
  const policy = field('maxmemory_policy') ?? 'noeviction';
  const harm = 'and a later run would repeat what they record';
  return [
    field('aof_enabled') === '0' &&
      `Redis does not persist each write, so a restart can lose records, ${harm}. Set appendonly yes on the server.`,
    policy !== 'noeviction' &&
      `Redis may evict keys (${policy}), ${harm}. Set maxmemory-policy noeviction on the server.`,
    field('cluster_enabled') === '1' &&
      'This Redis is part of a cluster, and the command needs a single node that holds every key.',
  ].filter((warning) => warning !== false);
}

export const withPrefix = (store: Store, prefix: string): ListableStore => ({
  get: (key) => store.get(prefix + key),
  set: (key, value, ttlMs) => store.set(prefix + key, value, ttlMs),
  delete: (key) => store.delete(prefix + key),
  setIfAbsent: (key, value, ttlMs) => store.setIfAbsent(prefix + key, value, ttlMs),
  async *[LIST_KEYS](start) {
    for await (const key of keysOf(store, prefix + start)) yield key.slice(prefix.length);
  },
});
