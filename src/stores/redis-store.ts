import { within } from '../async/abort.js';
import { TimeoutError } from '../errors/classes.js';
import { clip } from '../schema/validation.js';
import { LIST_KEYS, type ListableStore, type Store } from '../state/store.js';
import { checkKey, checkLifetime, formatEntry, parseEntry } from './entry.js';
import {
  commandSender,
  keyPrefixOf,
  prefixedKey,
  type RedisClient,
  type SendCommand,
  scan,
} from './redis-client.js';
import { COPIED_KEY, copyUnprefixedEntries } from './unprefixed-entries.js';

const NAME = 'redisStore';

// Both clients queue commands while Redis is away, and an unattended job must not wait for ever.
const REPLY_TIMEOUT_MS = 10_000;

// After the server's clock was set back, an entry would outlive its lifetime by as much. So that starts again.
const LIMIT_LIFETIME = `
if redis.call('PTTL', KEYS[1]) > tonumber(ARGV[1]) and redis.call('GET', KEYS[1]) == ARGV[2] then
  redis.call('PEXPIRE', KEYS[1], ARGV[1])
end`;

/**
 * A store in Redis or Valkey, for processes on many machines. You connect and close the client, and its `keyPrefix`
 * applies. A program that uses only this store loads no Node module through `/stores`.
 *
 * Its methods reject with `ConnectionError` if Redis refuses a command or the client is closed, and with
 * `TimeoutError` after 10 s with no reply, though the client may still send the command later. With ioredis, a
 * connection that drops and comes back within that time costs nothing.
 */
export function redisStore(redis: RedisClient): Store {
  const sendNow = withTimeout(commandSender(NAME, redis));
  let migration: Promise<void> | undefined;
  const send: SendCommand = async (...command) => {
    migration ??= copyUnprefixedEntries(redis, sendNow).catch((error: unknown) => {
      migration = undefined;
      throw error;
    });
    await migration;
    return sendNow(...command);
  };
  const redisKey = (key: string): string => prefixedKey(redis, checkKey(NAME, key));

  function argumentsOfSet(
    key: string,
    value: unknown,
    ttlMs: number | undefined,
  ): [string, string, ...string[]] {
    const lifetime = checkLifetime(NAME, ttlMs);
    const text = formatEntry(NAME, { writeId: crypto.randomUUID(), ttlMs: lifetime, value });
    return [redisKey(key), text, ...(lifetime ? ['PX', String(lifetime)] : [])];
  }

  const store: ListableStore = {
    async get(key) {
      const reply = await send('GET', redisKey(key));
      if (reply === null) return undefined;
      const { value, ttlMs } = parseEntry(`${NAME}: the key ${clip(key)}`, String(reply));
      // Not awaited, since only a later read depends on it.
      if (ttlMs)
        send('EVAL', LIMIT_LIFETIME, '1', redisKey(key), String(ttlMs), String(reply)).catch(() => {});
      return value;
    },
    async set(key, value, ttlMs) {
      await send('SET', ...argumentsOfSet(key, value, ttlMs));
    },
    async delete(key) {
      await send('DEL', redisKey(key));
    },
    async setIfAbsent(key, value, ttlMs) {
      const [name, text, ...expiry] = argumentsOfSet(key, value, ttlMs);
      if ((await send('SET', name, text, ...expiry, 'NX')) !== null) return true;
      // After a dropped connection ioredis sends the command again, and it meets its own write. `writeId` shows that.
      return String(await send('GET', name)) === text;
    },
    async *[LIST_KEYS](prefix) {
      const clientPrefix = keyPrefixOf(redis);
      const keys = new Set<string>();
      for await (const key of scan(send, clientPrefix + prefix)) keys.add(key.slice(clientPrefix.length));
      keys.delete(COPIED_KEY);
      yield* keys;
    },
  };
  return store;
}

const withTimeout =
  (send: SendCommand): SendCommand =>
  (command, ...args) => {
    const late = (): never => {
      throw new TimeoutError(
        `${NAME}: no reply to ${command} within ${REPLY_TIMEOUT_MS / 1000} s. Check that Redis is up and can be reached.`,
      );
    };
    return within(REPLY_TIMEOUT_MS, send(command, ...args), late, undefined);
  };
