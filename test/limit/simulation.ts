import { afterEach, beforeEach } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { simulatedClock } from './clock.js';
import { simulatedService } from './simulated-service.js';

export { getMany } from './simulated-service.js';

let clock: ReturnType<typeof simulatedClock>;

export function useSimulatedClock() {
  beforeEach(() => {
    clock = simulatedClock();
  });
  afterEach(() => clock.restore());
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A client of a simulated service. `run` runs the clock until some work ends, and gives the seconds since this call. */
export function simulated(limiter, { limit, latencyMs, slowestMs, rounding, ...options } = {}) {
  const start = performance.now();
  const seconds = () => (performance.now() - start) / 1000;
  const service = simulatedService(limiter, { limit, latencyMs, slowestMs, rounding });
  const events = [];
  const client = new SecurityApiClient({
    ...service.options,
    onEvent: (event) => events.push(event),
    ...options,
  });
  const run = (work) => clock.run(work).then(seconds);
  const pauses = () => events.filter(({ type }) => type === 'rate_limit_pause');
  return { ...service, client, run, seconds, pauses, timers: clock.timers };
}
