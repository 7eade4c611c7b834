import { ConfigurationError } from '../errors/classes.js';

/** The service's time: it expires tokens and trials, and dates usage. It follows the real clock until it is set. */
export class MockClock {
  #stoppedAt: number | undefined;
  #offsetMs = 0;

  /** Epoch milliseconds. */
  now(): number {
    return (this.#stoppedAt ?? Date.now()) + this.#offsetMs;
  }

  /** Stops the clock at a time. */
  set(time: Date | number | string): void {
    this.#stoppedAt = finite(
      new Date(time).getTime(),
      'clock.set() needs a Date, an ISO date or epoch milliseconds.',
    );
    this.#offsetMs = 0;
  }

  advance(ms: number): void {
    this.#offsetMs += finite(ms, 'clock.advance() needs a number of milliseconds.');
  }
}

function finite(value: number, complaint: string): number {
  if (!Number.isFinite(value)) throw new ConfigurationError(complaint);
  return Math.round(value);
}
