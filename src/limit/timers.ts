import { sleep } from '../async/abort.js';

// Longer delays overflow a timer. Waking early only asks again.
const LONGEST_TIMER_MS = 60_000;
const POLL_MS = 10;

/**
 * On workerd a timer belongs to the incoming request that set it and ends with it, and a request that waits
 * with no timer of its own is cancelled as hung. So there the gate sets none, and each waiting call polls.
 */
export const mustPoll = (): boolean => globalThis.navigator?.userAgent === 'Cloudflare-Workers';

export const startTimer = (ms: number, wake: () => void): ReturnType<typeof setTimeout> | undefined =>
  mustPoll() ? undefined : setTimeout(wake, Math.min(Math.ceil(ms), LONGEST_TIMER_MS));

/** Calls `wake` again and again until `waiting` settles. */
export async function poll<Value>(waiting: Promise<Value>, wake: () => void): Promise<Value> {
  let isSettled = false;
  void Promise.allSettled([waiting]).then(() => {
    isSettled = true;
  });
  while (!isSettled) {
    wake();
    await sleep(POLL_MS, undefined);
  }
  return waiting;
}
