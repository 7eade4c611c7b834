import type { RateLimit } from './limiter.js';
import { RequestLog } from './request-log.js';

// Bounds memory.
const REMEMBERED_REQUESTS = 10_000;
// A pause that follows this many times its length of calm costs little, and is taken for a stray.
const CALM_WAITS = 10;
// Finding the limit again costs a round of 429s, so a cap lasts long enough to make those a small share.
const LASTS_WINDOWS = 32;
const LASTS_AT_MOST_MS = 600_000;
// Requests travel unevenly, so two that start a window apart could arrive within one.
const MARGIN = { share: 1 / 20, mostMs: 250 };

/** A 429 for a request that began at `sentAt`. `limit` is from `X-Rate-Limit-Limit`, which names no window. */
interface Refusal {
  sentAt: number;
  waitMs: number;
  limit: number | undefined;
}

/**
 * A temporary cap, from a run of 429s. Say that 100 requests start from second 0 to 0.4, and the next is refused
 * with a wait of 60 s. The cap is 100 in 60 s.
 *
 * The limit may be the stated one. It may also be what got through just now, if another program uses some of it, or
 * the most that has got through, if each workspace has its own. The fastest of the three is taken: a cap that is
 * too high draws a 429, which corrects it, and nothing corrects one that is too low.
 */
export class LearntCap {
  /** When each request began, apart from those that were refused. */
  readonly starts = new RequestLog(REMEMBERED_REQUESTS);
  /** The first 429 of the present pause. It is judged afterwards, when the other replies are in. */
  refusal: Refusal | undefined;
  /** How many more may be in flight: after a pause, a third of what got through before it. Each success adds one. */
  room = Number.POSITIVE_INFINITY;
  #cap: (RateLimit & { lapsesAt: number }) | undefined;
  #pauseEnd = Number.NEGATIVE_INFINITY;
  /** Pauses in a row with nothing let through between them. */
  #fruitless = 0;
  /** When this run of 429s began, and the most that has got through before one of its pauses. */
  #run = { since: 0, most: 0 };

  /** How long until the cap has room. Ask only when there is no pause. */
  waitMs(now: number): number {
    if (this.refusal) this.#learn(this.refusal);
    this.refusal = undefined;
    if (!this.#cap || now >= this.#cap.lapsesAt) return 0;
    return Math.min(this.starts.waitMs(this.#cap, 0, now), this.#cap.lapsesAt - now);
  }

  #learn({ sentAt, waitMs, limit: stated = 0 }: Refusal): void {
    const { starts } = this;
    const calmMs = sentAt - Math.max(this.#pauseEnd, this.#cap?.lapsesAt ?? -Infinity);
    const sinceLastPause = starts.countAfter(this.#pauseEnd);
    const recent = starts.countAfter(starts.timeOfLatest(1) - waitMs);
    // Counted from the request's start, so that a slow reply does not stretch the window.
    this.#pauseEnd = sentAt + waitMs;
    this.#fruitless = sinceLastPause > 0 ? 0 : this.#fruitless + 1;
    // The first pause of a run slows nothing afterwards, so a stray 429 costs only its wait.
    if (calmMs > CALM_WAITS * waitMs) {
      this.#run = { since: sentAt, most: recent };
      return;
    }
    this.room = Math.ceil(sinceLastPause / 3) || 1;
    // A wait that was rounded down causes one fruitless pause. More are an outage, which says nothing of the limit.
    if (this.#fruitless > 1 || recent === 0) return;

    this.#run.most = Math.max(this.#run.most, recent);
    // A bucket may be far smaller than the stated limit, which is then never reached.
    const isOutOfReach =
      starts.countAfter(-Infinity) < stated && sentAt - this.#run.since > CALM_WAITS * waitMs;
    const { limit, windowMs } = [isOutOfReach ? 0 : stated, recent, this.#run.most]
      .map((each) => ({ limit: each, windowMs: this.#windowMs(each, waitMs) }))
      .reduce((best, each) => (each.limit / each.windowMs > best.limit / best.windowMs ? each : best));
    const marginMs = Math.min(windowMs * MARGIN.share, MARGIN.mostMs);
    const lapsesAt = this.#pauseEnd + Math.min(windowMs * LASTS_WINDOWS, LASTS_AT_MOST_MS);
    this.#cap = { limit, windowMs: windowMs + marginMs, lapsesAt };
  }

  /** From the start of the `limit`th latest request to the pause's end, less what rounding the wait up has added. */
  #windowMs(limit: number, waitMs: number): number {
    // Before the run, the client may have been idle.
    const start = Math.max(this.starts.timeOfLatest(limit), this.#run.since);
    return Math.max(waitMs, Math.floor((this.#pauseEnd - start) / 1000) * 1000);
  }
}
