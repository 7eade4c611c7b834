import { onAbort } from '../async/abort.js';
import type { ApiRequest } from '../http/stage.js';
import { Blame } from './blame.js';
import type { Lane } from './lane.js';
import { Ledger } from './ledger.js';
import type { Member, RateLimit, Share } from './limiter.js';
import { Refusals, type Refused } from './refusals.js';
import { Rota } from './rota.js';
import { mustPoll, poll, startTimer } from './timers.js';
import type { Turn } from './turn.js';

interface GateSettings {
  maxConcurrency: number;
  maxRateLimitWaitMs: number;
  rateLimit?: RateLimit | undefined;
}

/** Decides when a request may start: a free slot, its workspace's turn, no pause, and room in the cap and the pace. */
export class Gate {
  readonly #maxConcurrency: number;
  readonly #rota = new Rota(() => this.#admit());
  readonly #ledger: Ledger;
  readonly #blame: Blame;
  readonly #refusals: Refusals;
  readonly #share: Share | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isAboutToAdmit = false;

  constructor(settings: GateSettings, join?: (member: Member) => Share) {
    this.#maxConcurrency = settings.maxConcurrency;
    this.#ledger = new Ledger(settings.rateLimit, settings.maxRateLimitWaitMs);
    this.#blame = new Blame(this.#ledger);
    this.#refusals = new Refusals(this.#ledger, this.#rota, this.#blame);
    this.#share = join?.({
      budget: this.#ledger.all,
      cap: settings.rateLimit,
      firstWaiting: () => this.#rota.first?.request,
      wanted: () => this.#rota.countReady(this.#freeSlots),
      wake: () => this.#admit(),
      pause: (waitMs) => this.#refusals.adopt(waitMs),
      narrowPace: () => this.#blame.narrowPace(),
    });
  }

  /** Takes a turn, to be given back with `leave`. */
  enter(request: ApiRequest): Turn | Promise<Turn> {
    const { signal } = request;
    signal?.throwIfAborted();
    const lane = this.#ledger.laneOf(request.workspace);
    const now = performance.now();
    if (this.#blame.narrowPace(lane)) this.#stopTimer();
    const isUncontended = !this.#share && !this.#rota.first && !lane.next && lane.inFlight === 0;
    if (isUncontended && this.#freeSlots > 0 && lane.waitMs(now) === 0 && this.#waitMs(lane, now) === 0)
      return this.#ledger.start(lane, now, undefined);

    const waiting = new Promise<Turn>((resolve, reject) => {
      const ending =
        <Result>(settle: (result: Result) => void) =>
        (result: Result): void => {
          dequeue();
          unsubscribe();
          settle(result);
          if (!this.#rota.first) this.#stopTimer();
        };
      const fail = ending(reject);
      const dequeue = this.#rota.add(lane, { request, start: ending(resolve), fail });
      const unsubscribe = onAbort(signal, () => fail(signal?.reason));
      void this.#admitSoon();
    });
    if (!mustPoll()) return waiting;
    return poll(waiting, () => {
      this.#rota.reconsider(lane);
      this.#admit();
    });
  }

  leave(turn: Turn, wasAccepted: boolean): void {
    const dates = this.#ledger.end(turn, performance.now(), wasAccepted);
    if (turn.ticket) this.#share?.settle(turn.ticket, dates);
    this.#rota.reconsider(turn.lane);
    this.#admit();
  }

  /** What is left of a pause that began after the turn was given. */
  pausedMs({ lane }: Turn): number {
    return Math.max(lane.pause.until, this.#ledger.all.pause.until) - performance.now();
  }

  /** The service answered 429. */
  refused(
    turn: Turn,
    callStartedAt: number,
    askedMs: number | undefined,
    limit: number | undefined,
  ): Refused {
    const refused = this.#refusals.note(turn, callStartedAt, askedMs, limit);
    // A workspace that is refused again may be broken, and must not stop the other processes again and again.
    const isFirstTime = turn.number <= (turn.lane.refusals?.lastSent ?? 0);
    if (!refused.workspaceOnly && isFirstTime) this.#share?.publishPause();
    return refused;
  }

  get #freeSlots(): number {
    return this.#maxConcurrency - this.#ledger.all.inFlight;
  }

  #waitMs(lane: Lane, now: number): number {
    this.#blame.narrowPace(lane);
    return this.#ledger.capWaitMs(now) || (this.#share ?? this.#ledger.all).waitMs(now);
  }

  /** Lets calls that are made together queue first, so that the first workspace does not take every slot. */
  async #admitSoon(): Promise<void> {
    if (this.#isAboutToAdmit || this.#timer) return;
    this.#isAboutToAdmit = true;
    await undefined;
    this.#isAboutToAdmit = false;
    this.#admit();
  }

  #admit(): void {
    this.#stopTimer();
    while (this.#freeSlots > 0 && this.#rota.first) {
      const now = performance.now();
      const lane = this.#rota.next(now);
      if (!lane) return;
      const waitMs = this.#waitMs(lane, now);
      // Asking can emit an event, and its listener can abort the call.
      if (!lane.next) continue;
      if (waitMs > 0) {
        this.#timer = startTimer(waitMs, () => this.#admit());
        return;
      }
      this.#rota.toBack(lane);
      lane.next.start(this.#ledger.start(lane, now, this.#share?.takeTicket()));
    }
  }

  #stopTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
