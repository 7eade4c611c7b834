import { sleep } from '../../async/abort.js';
import { backoffMs } from '../../async/backoff.js';

const MAX_WAIT_MS = 5000;

interface PollOptions {
  /** The last look is taken when this time is up. */
  timeoutMs: number;
  /** Later waits double. */
  firstWaitMs: number;
  signal: AbortSignal | undefined;
}

/** Looks until the service shows a change, since its reads can lag behind its writes. Says whether it did. */
export async function pollUntil(
  shows: () => Promise<boolean>,
  { timeoutMs, firstWaitMs, signal }: PollOptions,
): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  for (let step = 0; !(await shows()); step++) {
    const leftMs = deadline - performance.now();
    if (leftMs <= 0) return false;
    await sleep(Math.min(leftMs, backoffMs(step, firstWaitMs, MAX_WAIT_MS)), signal);
  }
  return true;
}
