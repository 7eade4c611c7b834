import type { ResolvedOptions } from './options.js';
import { Refusal } from './route.js';

/** Returns a function that counts one request, and throws the 429 when it is one too many. */
export function rateLimiter({
  limit,
  windowMs,
  algorithm,
}: NonNullable<ResolvedOptions['rateLimit']>): () => void {
  let left = limit;
  let refilledAt: number | undefined;
  return () => {
    const now = performance.now();
    refilledAt ??= now;
    const elapsed = now - refilledAt;
    if (algorithm === 'token-bucket') {
      left = Math.min(limit, left + (elapsed * limit) / windowMs);
      refilledAt = now;
    } else if (elapsed >= windowMs) {
      left = limit;
      refilledAt = now - (elapsed % windowMs);
    }
    if (left >= 1) {
      left--;
      return;
    }
    const waitMs =
      algorithm === 'token-bucket' ? ((1 - left) * windowMs) / limit : refilledAt + windowMs - now;
    // Whole seconds, except for the short windows that keep tests quick.
    const seconds = windowMs < 1000 ? Math.ceil(waitMs) / 1000 : Math.ceil(waitMs / 1000);
    throw new Refusal(429, ['The rate limit is reached'], {
      'X-Rate-Limit-Retry-After-Seconds': String(seconds),
      'X-Rate-Limit-Limit': String(limit),
    });
  };
}
