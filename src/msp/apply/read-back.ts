import pMap from 'p-map';
import { sleep } from '../../async/abort.js';
import { backoffMs } from '../../async/backoff.js';
import type { Breaker } from '../job/breaker.js';
import { stopsTheJob } from '../job/options.js';
import { DEFAULT_SETTLE_MS, type RunSettings } from './options.js';
import { notShown } from './reasons.js';
import type { Sender, Step } from './sender.js';

const FIRST_WAIT_MS = 100;
const MAX_WAIT_MS = 5000;

/**
 * Gives the service's lists the last word, since a 200 may have changed nothing, and a lost reply may have worked.
 * It looks until each change shows, or `settleMs` is up.
 */
export async function readBack(
  steps: Step[],
  { settleMs = DEFAULT_SETTLE_MS, concurrency }: RunSettings,
  breaker: Breaker,
  sender: Sender,
): Promise<void> {
  const { signal } = breaker;
  const open = new Set(steps);
  const failures = new Map<Step, unknown>();

  async function lookAgain(step: Step, since: number): Promise<void> {
    if (signal.aborted) return;
    const { change, status, error, isHeldBack, earlier } = step;
    const latest = sender.journal?.latest.get(change.key);
    try {
      failures.delete(step);
      const look = await change.look?.({ since, signal, attempt: isHeldBack ? earlier : latest });
      if (look !== 'unknown' && look !== 'holds') return;
      open.delete(step);
      // Where the service does not say, the reply stands.
      if (look === 'unknown' && (status !== 'unconfirmed' || error)) return;
      Object.assign(step, { status: isHeldBack ? 'already_done' : 'done', error: undefined });
      sender.recordThatItHolds(change, latest);
    } catch (failure) {
      if (stopsTheJob(failure, signal)) breaker.stop(failure);
      failures.set(step, failure);
    }
  }

  await sender.journal?.written();
  const giveUpAt = performance.now() + settleMs;
  for (let round = 0; !signal.aborted; round++) {
    const since = performance.now();
    await pMap([...open], (step) => lookAgain(step, since), { concurrency });
    const leftMs = giveUpAt - performance.now();
    // The next run can simply send a repeatable change again.
    if (leftMs <= 0 || [...open].every(({ status, change }) => status === 'uncertain' && change.isRepeatable))
      break;
    await sleep(Math.min(leftMs, backoffMs(round, FIRST_WAIT_MS, MAX_WAIT_MS)), signal).catch(() => {});
  }
  const error = notShown();
  for (const step of open) step.error ??= failures.get(step) ?? error;
}
