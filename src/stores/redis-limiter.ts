import type { Limiter, OpenableLimiter, SharedRecord } from '../limit/limiter.js';
import { commandSender, prefixedKey, type RedisClient } from './redis-client.js';
import { BOOK, PAUSE, SETTLE } from './redis-limiter-scripts.js';

/**
 * For the client option `limiter`. Clients with the same base URL and client id share their `rateLimit` and their
 * 429 pauses. While Redis is away, each keeps its own. You connect and close `redis`.
 */
export function redisLimiter(redis: RedisClient): Limiter {
  const send = commandSender('redisLimiter', redis);

  function recordOf(name: string): SharedRecord {
    // The braces keep the keys on one node of a cluster.
    const keys = ['state', 'sent'].map((part) =>
      prefixedKey(redis, `workspace-security-sdk:limit:{${name}}:${part}`),
    );
    // Whole scripts, not their hashes: a retry after a restart would put commands out of order.
    const run = (script: string, ask: object): Promise<unknown> =>
      send('EVAL', script, String(keys.length), ...keys, JSON.stringify(ask));
    return {
      book: async (tickets, cap) => JSON.parse(String(await run(BOOK, { tickets, cap }))),
      settle: (ticket, wasUsed) => run(SETTLE, { ticket, wasUsed }),
      pause: (waitMs) => run(PAUSE, { waitMs }),
    };
  }

  const limiter: OpenableLimiter = {
    kind: 'workspace-security-sdk limiter',
    open: recordOf,
  };
  return limiter;
}
