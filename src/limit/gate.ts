import { onAbort, sleep } from '../async/abort.js';
import { ON_CAP_WAIT, type WatchCap } from '../async/watch-cap.js';
import { RateLimitError } from '../errors/classes.js';
import type { CallEvent, Emit } from '../http/events.js';
import { Fault } from '../http/fault.js';
import type { ApiRequest } from '../http/stage.js';
import { LearntCap } from './learnt-cap.js';
import type { RateLimit, SharedRecord } from './limiter.js';
import { type PauseResult, Pauses } from './pauses.js';
import { RequestLog } from './request-log.js';
import { SharedLimit } from './shared-limit.js';
import { type Slot, WaitingCalls } from './waiting-calls.js';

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

/** Decides when a request may start: a free slot, its workspace's turn, no pause, and room in each cap. */
export class Gate {
  readonly #waiting = new WaitingCalls();
  readonly #learnt = new LearntCap();
  readonly #pauses: Pauses;
  /** For the stated cap: when each request ended, since only that shows it has arrived. Refused ones count too. */
  readonly #sent: RequestLog;
  readonly #shared: SharedLimit | undefined;
  #inFlight = 0;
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
        onUnavailable: (message) =>
          this.#tellNextCall((attempt) => ({ type: 'limiter_unavailable', attempt, message })),
      });
  }

  /** Waits until the request may start. Call `leave` when it has ended. */
  async enter(request: ApiRequest): Promise<Slot> {
    const { signal } = request;
    signal?.throwIfAborted();
    let isWaiting = true;
    const started = new Promise<Slot>((resolve, reject) => {
      const end = (): void => {
        isWaiting = false;
        dequeue();
        unsubscribe();
        if (this.#waiting.size === 0) clearTimeout(this.#timer);
      };
      const start = (slot: Slot): void => {
        end();
        resolve(slot);
      };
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
    return started;
  }

  leave(request: ApiRequest, { ticket }: Slot, wasAccepted: boolean): void {
    this.#inFlight--;
    this.#sent.add(performance.now());
    if (ticket) this.#shared?.write((record) => record.settle(ticket, true));
    this.#learnt.room += wasAccepted ? 2 : 1;
    if (wasAccepted) this.#pauses.accept(request.workspace);
    this.#admit();
  }

  /** The service answered 429. The call may try again after a pause, unless it has waited enough. */
  refuse(request: ApiRequest, { sentAt }: Slot, fault: Fault): void {
    const { workspace, history, emit } = request;
    const { statedLimit: limit, details } = fault;
    const result = this.#pauses.refuse(workspace, sentAt, details.retryAfterMs, performance.now());
    const { waitMs, beganPause, workspaceOnly, isRepeat, isTooLongFor } = result;
    this.#learnt.starts.remove(sentAt);
    if (!workspaceOnly && waitMs <= this.settings.maxRateLimitWaitMs) {
      this.#learnt.refusal ??= { sentAt, waitMs, limit: limit && Math.floor(limit) };
      // A workspace that is refused again may be broken, and must not stop the other processes each time.
      if (!isRepeat) this.#shared?.write((record) => record.pause(waitMs));
    }
    details.retryAfterMs = waitMs;
    if (isTooLongFor(request)) fault.message = this.#failWaiting(result).message;
    else fault.retryIsFree = true;
    const pause = { attempt: history.attempts, waitMs, limit, traceId: details.traceId };
    if (beganPause) emit?.({ type: 'rate_limit_pause', ...pause, ...(workspaceOnly && { workspaceOnly }) });
  }

  #admit(): void {
    clearTimeout(this.#timer);
    let waitMs = 0;
    while (waitMs === 0 && this.#waiting.size > 0 && this.#inFlight < this.settings.maxConcurrency)
      waitMs = this.#startNext(performance.now());
    if (waitMs > 0 && !mustPoll()) this.#timer = setTimeout(() => this.#admit(), Math.ceil(waitMs));
  }

  /** Starts one request and gives 0, or gives how long to wait. */
  #startNext(now: number): number {
    const { rateLimit, maxConcurrency } = this.settings;
    const inFlight = this.#inFlight;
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
      this.#inFlight++;
      this.#learnt.starts.add(now);
      this.#learnt.room--;
      start({ sentAt: now, ticket: this.#shared?.tickets.shift() });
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
    const pause = { waitMs, limit: undefined, traceId: undefined };
    if (result.beganPause) this.#tellNextCall((attempt) => ({ type: 'rate_limit_pause', attempt, ...pause }));
  }

  /** An event belongs to a call, and news from the shared limit concerns the one that would go next. */
  #tellNextCall(eventFor: (attempt: number) => CallEvent): void {
    const [call] = this.#waiting.next();
    call?.request.emit?.(eventFor(call.request.history.attempts + 1));
  }
}
