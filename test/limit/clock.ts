import { setImmediate as everythingReadyHasRun } from 'node:timers/promises';

/** Simulated time, so that a limit by the minute costs no minutes and a figure does not depend on the machine. */
export function simulatedClock() {
  const real = { setTimeout, clearTimeout };
  const realNow = performance.now;
  const timers = new Set();
  const realWork = new Set();
  let now = 0;
  performance.now = () => now;
  globalThis.clearTimeout = (timer) => timers.delete(timer) || real.clearTimeout(timer);
  globalThis.setTimeout = (fire, ms = 0) => {
    const timer = { fire, at: now + Math.max(1, ms) };
    timers.add(timer);
    return timer;
  };

  return {
    timers,
    /** Time stands still until this settles. For real input and output. */
    hold(work) {
      const held = work.finally(() => realWork.delete(held));
      realWork.add(held);
      return held;
    },
    /** Runs the clock until `work` ends, and gives the seconds since the clock began. */
    async run(work) {
      let hasEnded = false;
      void Promise.allSettled([work]).then(() => {
        hasEnded = true;
      });
      for (await everythingReadyHasRun(); !hasEnded; await everythingReadyHasRun()) {
        if (realWork.size > 0) {
          await Promise.allSettled(realWork);
          continue;
        }
        if (timers.size === 0) throw new Error('The work waits for something that will never happen.');
        const next = [...timers].reduce((soonest, timer) => (timer.at < soonest.at ? timer : soonest));
        timers.delete(next);
        now = next.at;
        next.fire();
      }
      await work;
      return now / 1000;
    },
    restore() {
      Object.assign(globalThis, real);
      performance.now = realNow;
    },
  };
}
