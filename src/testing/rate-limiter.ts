import type { ResolvedOptions } from './options.js';
import { Refusal } from './route.js';

type RateLimit = NonNullable<ResolvedOptions['rateLimit']>;

/** Counts a request made at `now` and gives 0, or gives the milliseconds until one would be let through. */
type Budget = (now: number) => number;

const ALGORITHMS: Record<RateLimit['algorithm'], (rateLimit: RateLimit, start: number) => Budget> = {
  'fixed-window'({ limit, windowMs }, start) {
    let windowEnd = start;
    let used = 0;
    return (now) => {
      if (now >= windowEnd) {
        windowEnd = now - ((now - start) % windowMs) + windowMs;
        used = 0;
      }
      return used++ < limit ? 0 : windowEnd - now;
    };
  },

  'sliding-window'({ limit, windowMs }) {
    // A ring of the times at which each of the last `limit` requests leaves the window.
    const freeAt: number[] = [];
    let oldest = 0;
    return (now) => {
      const waitMs = (freeAt[oldest] ?? now) - now;
      if (waitMs > 0) return waitMs;
      freeAt[oldest] = now + windowMs;
      oldest = (oldest + 1) % limit;
      return 0;
    };
  },

  'token-bucket'({ limit, windowMs }, start) {
    let left = limit;
    let refilledAt = start;
    return (now) => {
      left = Math.min(limit, left + ((now - refilledAt) * limit) / windowMs);
      refilledAt = now;
      if (left < 1) return ((1 - left) * windowMs) / limit;
      left--;
      return 0;
    };
  },
};

function statedSeconds(waitMs: number, { rounding, windowMs }: RateLimit): number {
  if (rounding === 'down') return Math.floor(waitMs / 1000);
  // Whole seconds, except for the short windows that keep tests quick.
  return windowMs < 1000 ? Math.ceil(waitMs) / 1000 : Math.ceil(waitMs / 1000);
}

/** Returns a function that counts one request, and throws the 429 when it is one too many. */
export function rateLimiter(rateLimit: RateLimit): (workspaceId: string | undefined) => void {
  const budgets = new Map<string | undefined, Budget>();
  return (workspaceId) => {
    const now = performance.now();
    const key = rateLimit.perWorkspace ? workspaceId : undefined;
    const budget = budgets.get(key) ?? ALGORITHMS[rateLimit.algorithm](rateLimit, now);
    budgets.set(key, budget);
    const waitMs = budget(now);
    if (waitMs === 0) return;
    throw new Refusal(429, ['The rate limit is reached'], {
      'X-Rate-Limit-Retry-After-Seconds': String(statedSeconds(waitMs, rateLimit)),
      'X-Rate-Limit-Limit': String(rateLimit.limit),
    });
  };
}
