import { within } from '../async/abort.js';
import { TimeoutError } from '../errors/classes.js';
import { clip } from '../schema/validation.js';
import type { Store } from '../state/store.js';
import { checkKey, checkLifetime, formatEntry, parseEntry } from './entry.js';
import { commandSender, prefixedKey, type RedisClient } from './redis-client.js';

const NAME = 'redisStore';

// Both clients queue commands while Redis is away, and an unattended job must not wait for ever.
const REPLY_TIMEOUT_MS = 10_000;

/** A store in Redis or Valkey, for processes on many machines. You connect and close the client. */
export function redisStore(redis: RedisClient): Store {
  const sendCommand = commandSender(NAME, redis);

  function send(command: string, key: string, ...args: string[]): Promise<unknown> {
    const late = (): never => {
      throw new TimeoutError(
        `${NAME}: no reply to ${command} within ${REPLY_TIMEOUT_MS / 1000} s. Check that Redis is up and can be reached.`,
      );
    };
    const reply = sendCommand(command, prefixedKey(redis, checkKey(NAME, key)), ...args);
    return within(REPLY_TIMEOUT_MS, reply, late, undefined);
  }

  function write(key: string, value: unknown, ttlMs: number | undefined, ...flags: string[]) {
    const lifetime = checkLifetime(NAME, ttlMs);
    const expiry = lifetime ? ['PX', String(lifetime)] : [];
    return send('SET', key, formatEntry(NAME, { value }), ...expiry, ...flags);
  }

  return {
    async get(key) {
      const reply = await send('GET', key);
      if (reply === null) return undefined;
      return parseEntry(`${NAME}: the key ${clip(key)}`, String(reply)).value;
    },
    async set(key, value, ttlMs) {
      await write(key, value, ttlMs);
    },
    async delete(key) {
      await send('DEL', key);
    },
    async setIfAbsent(key, value, ttlMs) {
      return (await write(key, value, ttlMs, 'NX')) !== null;
    },
  };
}
