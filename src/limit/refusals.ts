import { RateLimitError } from '../errors/classes.js';
import { Fault } from '../http/fault.js';
import type { Blame } from './blame.js';
import type { Lane } from './lane.js';
import type { Ledger } from './ledger.js';
import type { Pause } from './pause.js';
import type { Rota } from './rota.js';
import type { Turn } from './turn.js';

/** What came of a 429. */
export interface Refused {
  waitMs: number;
  workspaceOnly: boolean;
  beganPause: boolean;
  /** Present if the call may not wait that long. */
  tooLong: Fault | undefined;
}

/** Turns 429s into pauses, and fails the waiting calls that `maxRateLimitWaitMs` no longer allows. */
export class Refusals {
  readonly #ledger: Ledger;
  readonly #rota: Rota;
  readonly #blame: Blame;
  /** The last request to pause the whole client. */
  #last: Turn | undefined;

  constructor(ledger: Ledger, rota: Rota, blame: Blame) {
    this.#ledger = ledger;
    this.#rota = rota;
    this.#blame = blame;
  }

  note(turn: Turn, callStartedAt: number, askedMs: number | undefined, limit: number | undefined): Refused {
    const now = performance.now();
    const { lane, number, startedAt } = turn;
    const { all } = this.#ledger;
    const at = this.#ledger.countedAt(turn, now);
    const budget = this.#blame.assign(turn, { at, waitMs: all.pause.lengthFor(askedMs, now), limit });
    const { pause } = budget;
    const waitMs = pause.lengthFor(askedMs, now);

    const beganPause = pause.extend(waitMs, startedAt, now);
    if (waitMs <= pause.maxWaitMs) budget.refuse(number, { at, waitMs, limit });
    if (budget === all) {
      // The workspace keeps its own count of the time, which others getting through does not reset.
      lane.pause.extend(waitMs, startedAt, now);
      // One broken workspace must not fail the others' calls, so it takes two in a row.
      if (this.#last && this.#last.lane !== lane && this.#last.number > all.lastAccepted)
        this.#failExhausted(pause, waitMs, now);
      this.#last = turn;
    }
    this.#failExhausted(lane.pause, waitMs, now, [lane]);

    const mayWait = [pause, lane.pause].every((each) => each.allows(callStartedAt, waitMs, now));
    return {
      waitMs,
      workspaceOnly: budget === lane,
      beganPause,
      tooLong: mayWait ? undefined : this.#tooLong(waitMs),
    };
  }

  /** Another process met a 429. Returns whether that began a pause here. */
  adopt(waitMs: number): boolean {
    const now = performance.now();
    const { pause } = this.#ledger.all;
    const beganPause = pause.extend(waitMs, now, now);
    this.#failExhausted(pause, waitMs, now);
    return beganPause;
  }

  #failExhausted(pause: Pause, waitMs: number, now: number, lanes?: Lane[]): void {
    if (pause.allows(Number.NEGATIVE_INFINITY, waitMs, now)) return;
    const fault = this.#tooLong(waitMs);
    for (const { request, fail } of (lanes ?? this.#rota.lanes).flatMap((lane) => lane.waiters)) {
      if (!pause.allows(request.history.startedAt, waitMs, now)) fail(fault);
    }
  }

  #tooLong(retryAfterMs: number): Fault {
    const message = `the service answered 429, and waiting ${retryAfterMs / 1000} s more would pass maxRateLimitWaitMs (${this.#ledger.all.pause.maxWaitMs}). Try later, or raise it.`;
    return new Fault(RateLimitError, message, { status: 429, retryAfterMs });
  }
}
