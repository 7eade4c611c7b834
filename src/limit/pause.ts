import { backoffMs } from '../async/backoff.js';

// When the service names no wait.
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
// When it names a tiny one again and again, so that a wait of 0 is no busy loop.
const FIRST_LEAST_MS = 20;
const LONGEST_LEAST_MS = 1000;

/** A wait after a 429, and how long such waits have gone on with nothing getting through. */
export class Pause {
  until = Number.NEGATIVE_INFINITY;
  #inARow = 0;
  #stalledMs = 0;

  constructor(readonly maxWaitMs: number) {}

  /** How long to wait after a 429 that asked for `askedMs`. */
  lengthFor(askedMs: number | undefined, now: number): number {
    const step = Math.max(0, now < this.until ? this.#inARow - 1 : this.#inARow);
    return askedMs === undefined
      ? backoffMs(step, FIRST_BACKOFF_MS, LONGEST_BACKOFF_MS)
      : Math.max(askedMs, backoffMs(step, FIRST_LEAST_MS, LONGEST_LEAST_MS));
  }

  /** Returns whether this began a pause. One that nobody may sit out is not kept, so a wild header disables nothing. */
  extend(waitMs: number, sentAt: number, now: number): boolean {
    if (waitMs > this.maxWaitMs || now + waitMs <= this.until) return false;
    const isNew = now >= this.until;
    if (isNew) this.#inARow++;
    this.#stalledMs += now + waitMs - Math.max(sentAt, this.until);
    this.until = now + waitMs;
    return isNew;
  }

  gotThrough(): void {
    this.#inARow = 0;
    this.#stalledMs = 0;
  }

  /** Whether a call that began at `startedAt` may wait for `waitMs` more. */
  allows(startedAt: number, waitMs: number, now: number): boolean {
    const stalledSoFarMs = Math.max(0, this.#stalledMs - Math.max(0, this.until - now));
    return Math.min(stalledSoFarMs, now - startedAt) + waitMs <= this.maxWaitMs;
  }
}
