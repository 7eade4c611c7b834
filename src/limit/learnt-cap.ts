import type { RateLimit } from './limiter.js';
import { RequestLog } from './request-log.js';

// Bounds memory. A higher limit than this is not learnt.
const REMEMBERED_REQUESTS = 10_000;
// 429s that are further apart than this have nothing to do with each other.
const MEMORY_MS = 300_000;
// Finding the limit again costs a round of 429s, so a cap lasts long enough to make those a small share.
const LASTS_WINDOWS = 32;
const LASTS_REQUESTS = 200;
// A cap that is far too low, such as 1 a minute, must not last for hours.
const LASTS_AT_MOST_MS = 600_000;

/** A 429 that came `at` a time. `limit` is from `X-Rate-Limit-Limit`, which does not name its window. */
interface Refusal {
  workspace: string | undefined;
  at: number;
  waitMs: number;
  limit: number | undefined;
}

/**
 * A temporary cap, from what was accepted between two pauses. Say that 100 requests are accepted from second 0
 * to 0.4, and then a 429 states a limit of 100 and a wait of 60 s. The cap is 100 in 60 s.
 */
export class LearntCap {
  readonly accepted = new RequestLog(REMEMBERED_REQUESTS);
  /** The 429 of the present pause. It is judged afterwards, when the other replies are in. */
  refusal: Refusal | undefined;
  #cap: (RateLimit & { lapsesAt: number; taughtBy: Refusal['workspace'] }) | undefined;
  #lastPauseEnd = Number.NEGATIVE_INFINITY;

  /** How long until the cap has room. Ask only when there is no pause. */
  waitMs(inFlight: number, now: number): number {
    if (this.refusal) this.#learn(this.refusal);
    this.refusal = undefined;
    if (!this.#cap || now >= this.#cap.lapsesAt) return 0;
    return Math.min(this.accepted.waitMs(this.#cap, inFlight, now), this.#cap.lapsesAt - now);
  }

  /** This workspace's 429s have turned out to be its own. */
  forget(workspace: Refusal['workspace']): void {
    if (this.#cap?.taughtBy === workspace) this.#cap = undefined;
  }

  #learn({ workspace, at, waitMs, limit: stated }: Refusal): void {
    // The first pause teaches nothing, so a stray 429 costs only its wait.
    const isFirst = at > Math.max(this.#lastPauseEnd, this.#cap?.lapsesAt ?? -Infinity) + MEMORY_MS;
    const sinceLastPause = this.accepted.countSince(this.#lastPauseEnd);
    const stretchMs = Math.max(waitMs, this.#cap?.windowMs ?? 0);
    const recent = Math.min(sinceLastPause, this.accepted.countSince(at - stretchMs));
    const pauseEnd = at + waitMs;
    this.#lastPauseEnd = pauseEnd;
    if (isFirst) this.#cap = undefined;
    // If twice the stated limit got through in one window, it is not a limit on all workspaces together.
    const limit = stated && stated <= sinceLastPause && recent < 2 * stated ? stated : recent;
    if (isFirst || limit === 0) return;

    const seconds = Math.floor((pauseEnd - this.accepted.timeOfLatest(limit)) / 1000);
    const windowMs = Math.max(waitMs, seconds * 1000);
    const lastsMs = Math.min(windowMs * Math.max(LASTS_WINDOWS, LASTS_REQUESTS / limit), LASTS_AT_MOST_MS);
    this.#cap = { limit, windowMs, lapsesAt: pauseEnd + lastsMs, taughtBy: workspace };
  }
}
