import type { ResolvedOptions } from './options.js';
import { Refusal } from './route.js';

/** Returns a function that counts one request in fixed windows, and throws the 429 when it is one too many. */
export function rateLimiter({ limit, windowMs }: NonNullable<ResolvedOptions['rateLimit']>): () => void {
  let windowEnd = 0;
  let used = 0;
  return () => {
    const now = performance.now();
    if (now >= windowEnd) [windowEnd, used] = [now + windowMs, 0];
    if (used++ < limit) return;
    // Whole seconds, except for the short windows that keep tests quick.
    const seconds = windowMs < 1000 ? Math.ceil(windowEnd - now) / 1000 : Math.ceil((windowEnd - now) / 1000);
    throw new Refusal(429, ['The rate limit is reached'], {
      'X-Rate-Limit-Retry-After-Seconds': String(seconds),
      'X-Rate-Limit-Limit': String(limit),
    });
  };
}
