// The one place that answers "may this be sent again?".
import pRetry, { type Options, type RetryContext } from 'p-retry';
import { sleep } from '../async/abort.js';
import { backoffMs } from '../async/backoff.js';
import { Fault } from './fault.js';
import type { Stage } from './stage.js';

// A 503 may ask for a wait, but an unattended script should not vanish for hours on its word.
const MAX_ASKED_WAIT_MS = 60_000;
// Five doublings: 8 s at the default delay.
const MAX_DELAY_GROWTH = 32;

// Every option is spelt out, because p-retry filling in its own defaults costs 10 µs a call on Node 20.
const OPTIONS: Options = {
  // It would stop at its limit even for a failure that consumes no retry, so `shouldRetry` holds the limit.
  retries: Number.POSITIVE_INFINITY,
  shouldRetry: undefined,
  // A pause and a new token have limits of their own.
  shouldConsumeRetry: ({ error }) => !(error instanceof Fault && error.retryIsFree),
  // Its own wait knows no Retry-After.
  minTimeout: 0,
  maxTimeout: 0,
  factor: 1,
  maxRetryTime: Number.POSITIVE_INFINITY,
  randomize: false,
  onFailedAttempt: () => {},
};

export const retry =
  (defaults: { maxRetries: number; retryDelayMs: number }): Stage =>
  async (request, next) => {
    const { repeatable, signal, history, emit, maxRetries = defaults.maxRetries } = request;
    const { retryDelayMs } = defaults;

    async function shouldRetry({ error, retriesConsumed }: RetryContext): Promise<boolean> {
      if (!(error instanceof Fault)) return false;
      const { retryIsFree, transient, code } = error;
      const isSafe = repeatable || history.outcome === 'not_applied';
      if (!isSafe || !(retryIsFree || (transient && retriesConsumed < maxRetries))) return false;

      const { status, traceId, retryAfterMs = 0 } = error.details;
      const backoff = backoffMs(retriesConsumed, retryDelayMs, retryDelayMs * MAX_DELAY_GROWTH);
      const waitMs = retryIsFree
        ? retryAfterMs
        : Math.max(backoff, Math.min(retryAfterMs, MAX_ASKED_WAIT_MS));
      emit?.({ type: 'retry', attempt: history.attempts, reason: code, waitMs, status, traceId });
      // A pause is waited out in the queue.
      if (!retryIsFree) await sleep(waitMs, signal);
      history.queuedAt = performance.now();
      return true;
    }

    try {
      // p-retry does not get the signal: it would discard a success that came just before the abort.
      return await pRetry(() => next(request), { ...OPTIONS, shouldRetry });
    } catch (error) {
      // p-retry also replaces a reason that is not an Error.
      if (!(error instanceof Fault)) signal?.throwIfAborted();
      throw error;
    }
  };
