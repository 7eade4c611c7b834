import { within } from '../async/abort.js';
import type { RateLimit, SharedRecord } from './limiter.js';

// Far more than a healthy Redis needs, and all that a hung one costs.
const ANSWER_WITHIN_MS = 1000;
// After this process itself was blocked, timers run before replies are read. This lets a reply be read.
const GRACE_MS = 50;
// Checks pile up in the Redis client's queue while it is away, so they are not made for every call.
const CHECK_EVERY_MS = 2000;
// Less than this is the end of a pause that was waited out here already, which Redis heard of a little later.
const NEW_PAUSE_MS = 250;

interface Listener {
  onAnswer(): void;
  onPause(waitMs: number): void;
  onUnavailable(message: string): void;
}

/** Gets a ticket from the shared record for each request. While the record is unavailable, none is needed. */
export class SharedLimit {
  /** Booked and not yet used. */
  tickets: string[] = [];
  #isAsking = false;
  #isUnavailable = false;
  #askAgainAt = 0;

  constructor(
    readonly record: SharedRecord,
    readonly cap: RateLimit | undefined,
    readonly listener: Listener,
  ) {}

  /** Gives 0 if a request may start. `wanted` is how many could. */
  waitMs(wanted: number, now: number): number {
    if (this.tickets.length > 0) return 0;
    if (!this.#isAsking && now >= this.#askAgainAt) void this.#ask(this.#isUnavailable ? 0 : wanted);
    if (this.#isUnavailable) return 0;
    return this.#isAsking ? ANSWER_WITHIN_MS : this.#askAgainAt - now;
  }

  /** Nobody waits for a write. If it fails, the next booking fails too, and reports it. */
  write(send: (record: SharedRecord) => Promise<unknown>): void {
    if (!this.#isUnavailable) send(this.record).catch(() => {});
  }

  async #ask(count: number): Promise<void> {
    this.#isAsking = true;
    try {
      const tickets = Array.from({ length: count }, () => crypto.randomUUID());
      const booking = this.record.book(tickets, this.cap);
      const answerWithin = (ms: number) => within(ms, booking, () => undefined, undefined);
      const answer = (await answerWithin(ANSWER_WITHIN_MS)) ?? (await answerWithin(GRACE_MS));
      if (!answer) throw new Error(`no answer within ${ANSWER_WITHIN_MS / 1000} s.`);
      this.#isUnavailable = false;
      this.tickets = tickets.slice(0, answer.booked);
      if (answer.isPaused && answer.waitMs >= NEW_PAUSE_MS) this.listener.onPause(Math.ceil(answer.waitMs));
      else this.#askAgainAt = performance.now() + answer.waitMs;
    } catch (error) {
      const message = `The limiter is unavailable, so this client keeps its own limits until it is back: ${(error as Error).message}`;
      if (!this.#isUnavailable) this.listener.onUnavailable(message);
      this.#isUnavailable = true;
      this.#askAgainAt = performance.now() + CHECK_EVERY_MS;
    }
    this.#isAsking = false;
    this.listener.onAnswer();
    // A ticket is for now, so those that no call took are given back.
    for (const ticket of this.tickets.splice(0)) this.write((record) => record.settle(ticket, false));
  }
}
