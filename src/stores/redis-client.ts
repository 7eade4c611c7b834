import * as z from 'zod';
import { ConnectionError } from '../errors/classes.js';
import { checkSetting } from '../schema/check.js';
import { clip, hasMethods } from '../schema/validation.js';

/** Your own client: ioredis, which has `call`, or node-redis's `createClient()`, which has `sendCommand`. */
export type RedisClient =
  | { call(command: string, ...args: string[]): Promise<unknown> }
  | { sendCommand(args: string[]): Promise<unknown>; readonly options?: object | undefined };

/** Sends one command. It waits as long as the client does, which can be for ever. */
export type SendCommand = (command: string, ...args: string[]) => Promise<unknown>;

// These two take other arguments before the command.
const isClusterOrSentinel = (redis: unknown): boolean =>
  hasMethods(redis, 'getSlotMaster') || hasMethods(redis, 'getSentinelNode');

const Client = z.custom<RedisClient>(
  (redis) => hasMethods(redis, 'call') || (hasMethods(redis, 'sendCommand') && !isClusterOrSentinel(redis)),
  "must be an ioredis client, or one from node-redis's createClient(). For a cluster or Sentinel, use ioredis",
);

/** `owner` is the public function that was given the client, for messages. */
export function commandSender(owner: string, redis: RedisClient): SendCommand {
  const client = checkSetting(owner, Client, redis, 'the client');
  return async (command, ...args) => {
    try {
      // ioredis has a `sendCommand` too, of another kind. Before 5.9 it prefixes only lower-case commands.
      return await ('call' in client
        ? client.call(command.toLowerCase(), ...args)
        : client.sendCommand([command, ...args]));
    } catch (error) {
      // Not kept as the cause: ioredis attaches the command, and Redis can quote it, token and all.
      const reason = String(error).replace(/, with args .*/s, '');
      const cure =
        /\b(MOVED|CLUSTERDOWN)\b/.test(reason) && !('isCluster' in client && client.isCluster)
          ? "This server is part of a cluster. The command needs a single Redis node, and a program needs ioredis's Cluster client."
          : 'Check that the client is connected, and that Redis takes writes.';
      throw new ConnectionError(`${owner}: ${command} failed (${clip(reason)}). ${cure}`);
    }
  };
}

/** Pass every key through this: ioredis adds its `keyPrefix` to a raw command, and node-redis does not. */
export const prefixedKey = (redis: RedisClient, key: string): string =>
  'call' in redis ? key : keyPrefixOf(redis) + key;

export function keyPrefixOf(redis: RedisClient): string {
  const { options } = redis as { options?: { keyPrefix?: unknown } };
  return String(options?.keyPrefix ?? '');
}

/** The keys that start with `prefix`, to which no client adds its own. Redis may give one more than once. */
export async function* scan(send: SendCommand, prefix: string): AsyncGenerator<string> {
  const pattern = `${prefix.replace(/[\\*?[\]]/g, '\\$&')}*`;
  let cursor = '0';
  do {
    const [next, keys] = (await send('SCAN', cursor, 'MATCH', pattern, 'COUNT', '1000')) as [
      string,
      string[],
    ];
    yield* keys;
    cursor = next;
  } while (cursor !== '0');
}
