import type { Limiter, OpenableLimiter, SharedRecord } from '../limit/limiter.js';
import { commandSender, prefixedKey, type RedisClient } from './redis-client.js';
import { BOOK, PAUSE, SETTLE } from './redis-limiter-scripts.js';

/**
 * For the client option `limiter`. Clients with the same base URL and client id share their `rateLimit` and their
 * 429 pauses. A learnt cap, a pause for one workspace and `maxConcurrency` are not shared. You
 * connect and close `redis`.
 *
 * - Each client holds everyone's requests to its own `rateLimit`. One with none follows the latest that another
 *   stated, until a window and a minute after that one's last request.
 * - A shared pause that is longer than a client's `maxRateLimitWaitMs` fails its calls at once.
 * - Processes do not take turns: when room is scarce, a host that is nearer to Redis gets more of it.
 * - Times come from Redis's clock. If it is set back, calls wait one `windowMs` more at most.
 * - While Redis is away, or holds a later release's format, each client keeps its own limits. It tries Redis again
 *   every two seconds while it makes calls.
 * - A request costs about two short scripts. The two keys start with `workspace-security-sdk:limit:`, hold no
 *   secret, and expire about an hour after their last use.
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
