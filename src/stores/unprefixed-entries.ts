import { keyPrefixOf, type RedisClient, type SendCommand } from './redis-client.js';

// Stored data. A later entry has a `writeId` here, so one without a prefix belongs to a client that has none.
const OLD_ENTRY = '{"version":1,"value":';

// The key is another program's, or outside what this Redis user may read.
const NOT_OURS = /\b(WRONGTYPE|NOPERM)\b/;

/** The entries that 0.1.0 wrote through ioredis before 5.9, which left out the client's `keyPrefix`. */
interface UnprefixedEntries {
  get(key: string): Promise<string | undefined>;
  delete(key: string): Promise<void>;
}

/** Gives `undefined` for a client that cannot have written any. */
export function unprefixedEntries(redis: RedisClient, send: SendCommand): UnprefixedEntries | undefined {
  const keyPrefix = keyPrefixOf(redis);
  if (!('call' in redis && keyPrefix)) return undefined;
  const { options } = redis as { options?: object };

  // ioredis has no way to leave the prefix out of one command. It reads the option before `send` returns.
  function sendUnprefixed(command: string, key: string): Promise<unknown> {
    Object.assign(options as object, { keyPrefix: '' });
    const reply = send(command, key);
    Object.assign(options as object, { keyPrefix });
    return reply;
  }

  async function get(key: string): Promise<string | undefined> {
    const reply = await sendUnprefixed('GET', key).catch((error: unknown) => {
      if (!NOT_OURS.test(String(error))) throw error;
    });
    return typeof reply === 'string' && reply.startsWith(OLD_ENTRY) ? reply : undefined;
  }

  return {
    get,
    async delete(key) {
      if (await get(key)) await sendUnprefixed('DEL', key);
    },
  };
}
