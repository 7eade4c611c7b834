import { onAbort, sleep } from '../async/abort.js';
import { ON_CAP_WAIT, type WatchCap } from '../async/watch-cap.js';
import { RateLimitError } from '../errors/classes.js';
import type { Emit } from '../http/events.js';
import { Fault } from '../http/fault.js';
import type { ApiRequest } from '../http/stage.js';
import { LearntCap } from './learnt-cap.js';
import type { RateLimit, SharedRecord } from './limiter.js';
import { type PauseResult, Pauses } from './pauses.js';
import { RequestLog } from './request-log.js';
import { SharedLimit } from './shared-limit.js';
import { WaitingCalls } from './waiting-calls.js';

// On workerd a timer ends with the incoming request that set it, and a request that waits with no timer of its
// own is cancelled as hung. So there the gate sets none, and each waiting call polls.
const mustPoll = (): boolean => globalThis.navigator?.userAgent === 'Cloudflare-Workers';
const POLL_MS = 10;
// Not a time: the end of a request lets the next one in.
const UNTIL_A_REPLY = -1;

interface GateSettings {
  maxConcurrency: number;
  maxRateLimitWaitMs: number;
  rateLimit?: RateLimit | undefined;
  onEvent?: (Emit & WatchCap) | undefined;
}

interface Attempt {
  sentAt: number;
  ticket: string | undefined;
  /** Set by a 429. `tooLong` is there if the call may not wait. */
  refusal?: { waitMs: number; tooLong: Fault | undefined };
}

/** Decides when a request may start: a free slot, its workspace's turn, no pause, and room in each cap. */
export class Gate {
  readonly #waiting = new WaitingCalls();
  readonly #inFlight = new Map<ApiRequest, Attempt>();
  readonly #learnt = new LearntCap();
  readonly #pauses: Pauses;
  /** For the stated cap: when each request ended, since only that shows it has arrived. Refused ones count too. */
  readonly #sent: RequestLog;
  readonly #shared: SharedLimit | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly settings: GateSettings,
    record?: SharedRecord,
  ) {
    this.#pauses = new Pauses(settings.maxRateLimitWaitMs);
    this.#sent = new RequestLog(settings.rateLimit?.limit ?? 1);
    this.#shared =
      record &&
      new SharedLimit(record, settings.rateLimit, {
        onAnswer: () => this.#admit(),
        onPause: (waitMs) => this.#adoptPause(waitMs),
        onUnavailable: (reason) => this.#reportUnavailable(reason),
      });
  }

  /** Waits until the request may start. Call `leave` when it has ended. */
  async enter(request: ApiRequest): Promise<Attempt> {
    const { signal } = request;
    signal?.throwIfAborted();
    let isWaiting = true;
    const started = new Promise<void>((resolve, reject) => {
      const end = (): void => {
        isWaiting = false;
        dequeue();
        unsubscribe();
        if (this.#waiting.size === 0) clearTimeout(this.#timer);
      };
      const start = (): void => resolve(end());
      const fail = (reason: unknown): void => {
        end();
        reject(reason);
      };
      const dequeue = this.#waiting.add({ request, start, fail });
      const unsubscribe = onAbort(signal, () => fail(signal?.reason));
    });
    started.catch(() => {});
    // Calls that are made together queue first, so that the first workspace does not take every slot.
    await undefined;
    for (this.#admit(); isWaiting && mustPoll(); this.#admit()) await sleep(POLL_MS, undefined);
    await started;
    return this.#inFlight.get(request) as Attempt;
  }

  leave(request: ApiRequest, wasAccepted: boolean): void {
    const { ticket } = this.#inFlight.get(request) as Attempt;
    this.#inFlight.delete(request);
    this.#sent.add(performance.now());
    if (ticket) this.#shared?.write((record) => record.settle(ticket, true));
    this.#learnt.room += wasAccepted ? 2 : 1;
    if (wasAccepted) this.#pauses.accept(request.workspace);
    this.#admit();
  }

  pausedMs({ workspace }: ApiRequest, now = performance.now()): number {
    return Math.max(this.#pauses.everyoneMs(now), this.#pauses.workspaceMs(workspace, now));
  }

  /** The service answered 429, with the wait and the limit that it stated. */
  refuse(request: ApiRequest, askedMs: number | undefined, limit: number | undefined): PauseResult {
    const attempt = this.#inFlight.get(request) as Attempt;
    const { sentAt } = attempt;
    const { workspace } = request;
    const result = this.#pauses.refuse(workspace, sentAt, askedMs, performance.now());
    const { waitMs, workspaceOnly, isRepeat, isTooLongFor } = result;
    this.#learnt.starts.remove(sentAt);
    if (workspaceOnly) this.#learnt.forget(workspace);
    else if (waitMs <= this.settings.maxRateLimitWaitMs) {
      this.#learnt.refusal ??= { workspace, sentAt, waitMs, limit: limit && Math.floor(limit) };
      // A workspace that is refused again may be broken, and must not stop the other processes each time.
      if (!isRepeat) this.#shared?.write((record) => record.pause(waitMs));
    }
    attempt.refusal = { waitMs, tooLong: isTooLongFor(request) ? this.#failWaiting(result) : undefined };
    return result;
  }

  #admit(): void {
    clearTimeout(this.#timer);
    let waitMs = 0;
    while (waitMs === 0 && this.#waiting.size > 0 && this.#inFlight.size < this.settings.maxConcurrency)
      waitMs = this.#startNext(performance.now());
    if (waitMs > 0 && !mustPoll()) this.#timer = setTimeout(() => this.#admit(), Math.ceil(waitMs));
  }

  /** Starts one request and gives 0, or gives how long to wait. */
  #startNext(now: number): number {
    const { rateLimit, maxConcurrency } = this.settings;
    const inFlight = this.#inFlight.size;
    const pausedMs = this.#pauses.everyoneMs(now);
    if (pausedMs > 0) return pausedMs;
    const capMs = (rateLimit && this.#sent.waitMs(rateLimit, inFlight, now)) || this.#learnt.waitMs(now);
    if (capMs > 0) return this.#reportCapWait(capMs);
    if (this.#learnt.room === 0) return UNTIL_A_REPLY;

    let soonestMs = Number.POSITIVE_INFINITY;
    for (const { request, start } of this.#waiting.next()) {
      soonestMs = Math.min(soonestMs, this.#pauses.workspaceMs(request.workspace, now));
      if (soonestMs > 0) continue;
      const sharedMs = this.#shared?.waitMs(Math.min(this.#waiting.size, maxConcurrency - inFlight), now);
      if (sharedMs) return this.#reportCapWait(sharedMs);
      this.#inFlight.set(request, { sentAt: now, ticket: this.#shared?.tickets.shift() });
      this.#learnt.starts.add(now);
      this.#learnt.room--;
      start();
      return 0;
    }
    return soonestMs;
  }

  #reportCapWait(waitMs: number): number {
    this.settings.onEvent?.[ON_CAP_WAIT]?.(waitMs);
    return waitMs;
  }

  /** Fails the waiting calls that may not wait that long, and returns the fault. */
  #failWaiting({ waitMs, isTooLongFor }: PauseResult): Fault {
    const message = `the service answered 429, and waiting ${waitMs / 1000} s more would pass maxRateLimitWaitMs (${this.settings.maxRateLimitWaitMs}). Try later, or raise it.`;
    const fault = new Fault(RateLimitError, message, { status: 429, retryAfterMs: waitMs });
    for (const { request, fail } of this.#waiting.all()) if (isTooLongFor(request)) fail(fault);
    return fault;
  }

  #adoptPause(waitMs: number): void {
    const result = this.#pauses.adopt(waitMs, performance.now());
    this.#failWaiting(result);
    const [call] = this.#waiting.next();
    if (!call || !result.beganPause) return;
    const attempt = call.request.history.attempts + 1;
    call.request.emit?.({ type: 'rate_limit_pause', attempt, waitMs, limit: undefined, traceId: undefined });
  }

  #reportUnavailable(reason: string): void {
    const [call] = this.#waiting.next();
    if (!call) return;
    const attempt = call.request.history.attempts + 1;
    const message = `The limiter is unavailable, so this client keeps its own limits until it is back: ${reason}`;
    call.request.emit?.({ type: 'limiter_unavailable', attempt, message });
  }
}
