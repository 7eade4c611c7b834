import type { RateLimit } from './limiter.js';

/** The times of the latest requests, oldest first. */
export class RequestLog {
  readonly #times: number[] = [];

  constructor(readonly capacity: number) {}

  add(now: number): void {
    if (this.#times.push(now) > 2 * this.capacity) this.#times.splice(0, this.capacity);
  }

  /** The time of the `count`th latest, which is infinitely long ago if there are fewer. */
  timeOfLatest(count: number): number {
    return this.#times[this.#times.length - count] ?? Number.NEGATIVE_INFINITY;
  }

  remove(time: number): void {
    const index = this.#times.lastIndexOf(time);
    if (index >= 0) this.#times.splice(index, 1);
  }

  countAfter(time: number): number {
    return this.#times.length - 1 - this.#times.findLastIndex((each) => each <= time);
  }

  /** How long until the cap has room. A request in flight may arrive at any moment, so it takes room too. */
  waitMs({ limit, windowMs }: RateLimit, inFlight: number, now: number): number {
    if (inFlight >= limit) return windowMs;
    return Math.max(0, this.timeOfLatest(limit - inFlight) + windowMs - now);
  }
}
