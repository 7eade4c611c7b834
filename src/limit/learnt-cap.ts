import type { RateLimit } from './limiter.js';
import { RequestLog } from './request-log.js';

// Bounds memory. A higher limit than this is not learnt.
const REMEMBERED_REQUESTS = 10_000;
// 429s that are further apart than this have nothing to do with each other.
const MEMORY_MS = 300_000;
// Finding the limit again costs a round of 429s, so a cap lasts long enough to make those a small share.
const LASTS_WINDOWS = 32;
// A cap that is too low draws no 429 to correct it, so it must not last for hours.
const LASTS_AT_MOST_MS = 600_000;
// Requests travel unevenly, so two that start a window apart could arrive within one.
const MARGIN_MS = 50;

/** A 429 for a request that began at `sentAt`. `limit` is from `X-Rate-Limit-Limit`, which names no window. */
interface Refusal {
  workspace: string | undefined;
  sentAt: number;
  waitMs: number;
  limit: number | undefined;
}

/**
 * A temporary cap, from a 429. Say that 100 requests start from second 0 to 0.4, and the next is refused with a
 * limit of 100 and a wait of 60 s. The cap is 100 in 60 s.
 */
export class LearntCap {
  /** When each request began, apart from those that were refused. */
  readonly starts = new RequestLog(REMEMBERED_REQUESTS);
  /** The first 429 of the present pause. It is judged afterwards, when the other replies are in. */
  refusal: Refusal | undefined;
  /** How many more requests may be in flight. After a pause it is one, and each success adds one. */
  room = Number.POSITIVE_INFINITY;
  #cap: (RateLimit & { lapsesAt: number; taughtBy: Refusal['workspace'] }) | undefined;
  #lastPauseEnd = Number.NEGATIVE_INFINITY;
  /** The most that got through in one window, if that shows the stated limit to be one for each workspace. */
  #mostAccepted = 0;

  /** How long until the cap has room. Ask only when there is no pause. */
  waitMs(now: number): number {
    if (this.refusal) this.#learn(this.refusal);
    this.refusal = undefined;
    if (!this.#cap || now >= this.#cap.lapsesAt) return 0;
    return Math.min(this.starts.waitMs(this.#cap, 0, now), this.#cap.lapsesAt - now);
  }

  /** This workspace's 429s have turned out to be its own. */
  forget(workspace: Refusal['workspace']): void {
    if (this.#cap?.taughtBy === workspace) this.#cap = undefined;
  }

  #learn({ workspace, sentAt, waitMs, limit: stated }: Refusal): void {
    // The first pause slows nothing afterwards, so a stray 429 costs only its wait.
    const isFirst = sentAt > Math.max(this.#lastPauseEnd, this.#cap?.lapsesAt ?? -Infinity) + MEMORY_MS;
    // Counted from the request's start, so that a slow reply does not stretch the window.
    this.#lastPauseEnd = sentAt + waitMs;
    this.#cap = undefined;
    if (isFirst) this.#mostAccepted = 0;
    else this.room = 1;
    if (!stated) return;

    const limit = this.#limitForAll(stated, waitMs);
    const windowMs = this.#windowMs(limit, waitMs);
    if (isFirst || !Number.isFinite(windowMs)) return;
    this.room = Math.floor(limit / stated);
    const lapsesAt = this.#lastPauseEnd + Math.min(windowMs * LASTS_WINDOWS, LASTS_AT_MOST_MS);
    this.#cap = { limit, windowMs: windowMs + MARGIN_MS, lapsesAt, taughtBy: workspace };
  }

  /** From the start of the `limit`th latest request to the pause's end, less what rounding the wait up has added. */
  #windowMs(limit: number, waitMs: number): number {
    return Math.max(waitMs, Math.floor((this.#lastPauseEnd - this.starts.timeOfLatest(limit)) / 1000) * 1000);
  }

  /** The stated limit, unless twice as many got through in one window: then it is a limit for each workspace. */
  #limitForAll(stated: number, waitMs: number): number {
    const accepted = this.starts.countAfter(this.starts.timeOfLatest(1) - this.#windowMs(stated, waitMs));
    // Just twice may be chance, on both sides of a fixed window's start, so only more than that is remembered.
    if (accepted > 2 * stated) this.#mostAccepted = Math.max(this.#mostAccepted, accepted);
    return this.#mostAccepted || (accepted === 2 * stated ? accepted : stated);
  }
}
