// Migration. Through ioredis before 5.9, release 0.1.0 wrote its entries without the client's `keyPrefix`.
import { commandSender, keyPrefixOf, type RedisClient, type SendCommand, scan } from './redis-client.js';

/** Stored data. Under the prefix, it says that the entries have been copied. */
export const COPIED_KEY = 'workspace-security-sdk:unprefixed-entries-copied';

// A later entry has a `writeId` here, so one without a prefix belongs to a client that has none.
const OLD_ENTRY = '{"version":1,"value":';

// The key is an argument, so ioredis adds no prefix. One that is no text, or that this user may not read, is not ours.
const READ = `
local text = redis.pcall('GET', ARGV[1])
if type(text) == 'string' then return { text, tostring(redis.call('PTTL', ARGV[1])) } end`;

/**
 * Copies those entries under the prefix, once. The originals stay, since a client with another prefix, or with none,
 * may have written them too, and would repeat its jobs without them.
 */
export async function copyUnprefixedEntries(redis: RedisClient, send: SendCommand): Promise<void> {
  const isCopied = async (): Promise<boolean> => (await send('GET', COPIED_KEY)) !== null;
  if (!('call' in redis && keyPrefixOf(redis)) || (await isCopied())) return;

  const nodes = (redis as { nodes?(role: 'master'): RedisClient[] }).nodes?.('master');
  for (const sendToNode of nodes?.map((node) => commandSender('redisStore', node)) ?? [send]) {
    for await (const key of scan(sendToNode, 'workspace-security-sdk:')) {
      const [text, ttlMs] = ((await sendToNode('EVAL', READ, '0', key)) ?? []) as string[];
      if (!text?.startsWith(OLD_ENTRY)) continue;
      // A process that finished first may have deleted an entry since, which must not come back.
      if (await isCopied()) return;
      await send(
        'SET',
        key,
        text,
        ...(ttlMs === '-1' ? [] : ['PX', String(Math.max(1, Number(ttlMs)))]),
        'NX',
      );
    }
  }
  await send('SET', COPIED_KEY, '{"version":1}');
}
