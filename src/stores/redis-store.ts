import { within } from '../async/abort.js';
import { TimeoutError } from '../errors/classes.js';
import { clip } from '../schema/validation.js';
import { LIST_KEYS, type ListableStore, type Store } from '../state/store.js';
import { checkKey, checkLifetime, formatEntry, parseEntry } from './entry.js';
import { commandSender, keyPrefixOf, prefixedKey, type RedisClient } from './redis-client.js';

const NAME = 'redisStore';

// Both clients queue commands while Redis is away, and an unattended job must not wait for ever.
const REPLY_TIMEOUT_MS = 10_000;

/** A store in Redis or Valkey, for processes on many machines. You connect and close the client. */
export function redisStore(redis: RedisClient): Store {
  const sendCommand = commandSender(NAME, redis);

  function sendInTime(command: string, ...args: string[]): Promise<unknown> {
    const late = (): never => {
      throw new TimeoutError(
        `${NAME}: no reply to ${command} within ${REPLY_TIMEOUT_MS / 1000} s. Check that Redis is up and can be reached.`,
      );
    };
    return within(REPLY_TIMEOUT_MS, sendCommand(command, ...args), late, undefined);
  }

  const send = (command: string, key: string, ...args: string[]): Promise<unknown> =>
    sendInTime(command, prefixedKey(redis, checkKey(NAME, key)), ...args);

  function write(key: string, value: unknown, ttlMs: number | undefined, ...flags: string[]) {
    const lifetime = checkLifetime(NAME, ttlMs);
    const expiry = lifetime ? ['PX', String(lifetime)] : [];
    return send('SET', key, formatEntry(NAME, { value }), ...expiry, ...flags);
  }

  const store: ListableStore = {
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
    async *[LIST_KEYS](prefix) {
      const clientPrefix = keyPrefixOf(redis);
      const pattern = `${(clientPrefix + prefix).replace(/[\\*?[\]]/g, '\\$&')}*`;
      const keys = new Set<string>();
      let cursor = '0';
      do {
        const reply = await sendInTime('SCAN', cursor, 'MATCH', pattern, 'COUNT', '1000');
        const [next, found] = reply as [string, string[]];
        for (const key of found) keys.add(key.slice(clientPrefix.length));
        cursor = next;
      } while (cursor !== '0');
      yield* keys;
    },
  };
  return store;
}
