import { BadRequestError } from '../../errors/classes.js';
import { messageOf } from '../../errors/message-of.js';
import { stopsTheJob } from '../job/options.js';
import { pollUntil } from '../job/poll.js';
import { holds, type WriteStatus } from '../job/status.js';
import type { CustomerChange } from './customer-plan.js';
import { CLAIM_MINUTES, type Hold, type Journal } from './journal.js';
import type { DueWrite, Verdict } from './parts/part.js';
import { type Sending, sendWrite } from './send-write.js';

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
  status: WriteStatus | 'uncertain' | 'refused';
  /** The customer's workspace, also one that was just created. */
  workspaceId?: string;
  /** Why it does not hold, or that it holds through a channel above. */
  message?: string;
  /** Under `dryRun`: it is `not_attempted`, and a real apply would send it. */
  due?: true;
  /** The change on one line, as the plan prints it. */
  summary?: string;
  /** What was thrown, if anything was. */
  error?: unknown;
}

export type Ending = Omit<CustomerChangeResult, 'change' | 'workspaceId' | 'summary'>;

export const DUE: Ending = { status: 'not_attempted', due: true };

export const wentWrong = (ending: Ending): boolean => !holds(ending) && !ending.due;

export interface SettleOptions {
  settleMs: number;
  signal?: AbortSignal | undefined;
}

export interface SendOptions extends SettleOptions {
  journal: Journal;
  retryUncertain: boolean;
}

const FIRST_WAIT_MS = 50;

const BUSY = 'Another apply is working on this change. Run again when it has ended.';
const NOT_SHOWN = 'The service accepted the change, but does not show it yet. Plan again later.';
const RETRY = 'If the console does not show it either, run again with retryUncertain.';
const CLAIMED = `An earlier apply sent this without learning the outcome, and the service does not show it. It is held back for up to ${CLAIM_MINUTES} minutes. ${RETRY}`;

/** Looks, writes if it is due, and waits until the service shows it. One apply at a time does so for one `name`. */
export async function applyChange(
  name: string,
  look: () => Promise<Verdict>,
  options: SendOptions,
): Promise<Ending> {
  const { journal, signal } = options;
  let lease: Hold | undefined;
  try {
    signal?.throwIfAborted();
    lease = await journal.lease(name, signal);
    const wasClaimed = await journal.isClaimed(name);
    const verdict = await look();
    if (!lease?.isHeld()) return verdict.status === 'due' ? { status: 'uncertain', message: BUSY } : verdict;

    let ending: Ending;
    if (verdict.status !== 'due') ending = verdict;
    else if (wasClaimed && !maySendAgain(verdict, options)) ending = await awaitEarlierWrite(look, options);
    else ending = await sendAndConfirm(verdict, { name, lease, wasClaimed }, look, options);
    if (holds(ending) && (wasClaimed || verdict.status === 'due')) await journal.dropClaim(name);
    return ending;
  } catch (error) {
    return notMade(error, signal);
  } finally {
    await lease?.release();
  }
}

/** What `applyChange` would do, from a look alone. */
export async function previewChange(
  name: string,
  look: () => Promise<Verdict>,
  options: SendOptions,
): Promise<Ending> {
  try {
    const verdict = await look();
    if (verdict.status !== 'due') return verdict;
    const isHeldBack = !maySendAgain(verdict, options) && (await options.journal.isClaimed(name));
    return isHeldBack ? { status: 'uncertain', message: CLAIMED } : DUE;
  } catch (error) {
    return notMade(error, options.signal);
  }
}

const maySendAgain = ({ isRepeatable }: DueWrite, { retryUncertain }: SendOptions): boolean =>
  isRepeatable || retryUncertain;

const notMade = (error: unknown, signal: AbortSignal | undefined, advice = ''): Ending => ({
  status: signal?.aborted ? 'not_attempted' : 'failed',
  message: `${messageOf(error)} ${advice}`.trim(),
  error,
});

async function awaitEarlierWrite(look: () => Promise<Verdict>, options: SettleOptions): Promise<Ending> {
  return (await waitUntilShown(isMade(look), options))
    ? { status: 'already_done' }
    : { status: 'uncertain', message: CLAIMED };
}

async function sendAndConfirm(
  due: DueWrite,
  sending: Sending,
  look: () => Promise<Verdict>,
  options: SendOptions,
): Promise<Ending> {
  const { signal } = options;
  const failure = await sendWrite(due, sending, options);
  if (failure && !failure.mayBeApplied)
    return notMade(
      failure.error,
      signal,
      failure.error instanceof BadRequestError ? due.adviceIfRefused : '',
    );
  if ((await waitUntilShown(isMade(look), options)) || (signal?.aborted && !failure))
    return { status: 'done' };
  if (!failure) return { status: 'uncertain', message: NOT_SHOWN };
  const message = `${messageOf(failure.error)} The service does not show the change. ${RETRY}`;
  return { status: 'uncertain', message, error: failure.error };
}

const isMade = (look: () => Promise<Verdict>) => async (): Promise<boolean> =>
  (await look()).status === 'already_done';

/** A look that fails counts as one that shows nothing. */
export function waitUntilShown(
  shows: () => Promise<boolean>,
  { settleMs, signal }: SettleOptions,
): Promise<boolean> {
  const attempt = (): Promise<boolean> =>
    shows().catch((error: unknown) => stopsTheJob(error, signal) && Promise.reject(error));
  return pollUntil(attempt, { timeoutMs: settleMs, firstWaitMs: FIRST_WAIT_MS, signal }).catch(() => false);
}
