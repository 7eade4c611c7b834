import { messageOf } from '../../errors/message-of.js';
import type { CallOptions } from '../../index.js';
import { stopsTheJob } from '../job/options.js';
import { pollUntil } from '../job/poll.js';
import type { Uncertain, WriteStatus } from '../job/status.js';
import type { CustomerChange } from './customer-plan.js';
import { CLAIM_MINUTES, type Journal } from './journal.js';
import type { Verdict } from './parts/part.js';

/** What became of one change. */
export interface CustomerChangeResult {
  change: CustomerChange;
  /**
   * - `done`: this run made the change.
   * - `already_done`: it held already, so nothing was sent.
   * - `refused`: sending it was not safe, as when its "before" no longer holds.
   * - `failed`: it was not made.
   * - `uncertain`: it may have been made, but the service does not show it.
   * - `not_attempted`: a change before it went wrong, or the run was stopped.
   */
  status: WriteStatus | Uncertain | 'refused';
  /** The customer's workspace, also one that was just created. */
  workspaceId?: string;
  /** Why, unless it is `done` or `already_done`. */
  message?: string;
  /** What was thrown, if anything was. */
  error?: unknown;
}

export type Ending = Omit<CustomerChangeResult, 'change' | 'workspaceId'>;

export interface Patience {
  journal: Journal;
  settleMs: number;
  signal?: AbortSignal | undefined;
}

const FIRST_WAIT_MS = 50;

const CLAIMED = `Another apply is sending this, or sent it without learning the outcome. Apply again in ${CLAIM_MINUTES} minutes.`;

/**
 * Claims a change, looks, writes if it is due, and waits until the service shows it. The claim comes before the
 * look and stays unless the outcome is known, so whoever holds it next sees what the last holder did.
 */
export async function applyChange(
  name: string,
  look: () => Promise<Verdict>,
  patience: Patience,
): Promise<Ending> {
  const { journal, signal } = patience;
  let mustRelease = false;
  try {
    signal?.throwIfAborted();
    mustRelease = await journal.claim(name);
    const verdict = await look();
    if (verdict.status !== 'due') return verdict;
    if (!mustRelease) return { status: 'uncertain', message: CLAIMED };

    const fault = await send(verdict, signal);
    mustRelease = await comesToShow(look, patience);
    if (mustRelease || (signal?.aborted && !fault)) return { status: 'done' };
    const sent = fault ? messageOf(fault.error) : 'The service accepted it.';
    return {
      status: 'uncertain',
      message: `${sent} The change does not show yet: plan again later.`,
      ...fault,
    };
  } catch (error) {
    return { status: signal?.aborted ? 'not_attempted' : 'failed', message: messageOf(error), error };
  } finally {
    if (mustRelease) await journal.release(name);
  }
}

/** Throws if the write is sure to have changed nothing. Any other error is given back, for a look to settle. */
async function send(
  { write, ifNotApplied }: Extract<Verdict, { status: 'due' }>,
  stopSignal: AbortSignal | undefined,
): Promise<{ error: unknown } | undefined> {
  let mayBeApplied = false;
  const onEnd: CallOptions['onEnd'] = ({ outcome }) => {
    mayBeApplied = outcome !== 'not_applied';
  };
  try {
    await write({ stopSignal, onEnd });
    return undefined;
  } catch (error) {
    if (mayBeApplied) return { error };
    await ifNotApplied?.();
    throw error;
  }
}

function comesToShow(look: () => Promise<Verdict>, { settleMs, signal }: Patience): Promise<boolean> {
  const shows = (): Promise<boolean> =>
    look().then(
      ({ status }) => status === 'already_done',
      (error: unknown) => stopsTheJob(error, signal) && Promise.reject(error),
    );
  return pollUntil(shows, { timeoutMs: settleMs, firstWaitMs: FIRST_WAIT_MS, signal }).catch(() => false);
}
