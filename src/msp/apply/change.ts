import type { Message } from '../../errors/words.js';
import type { CallOptions } from '../../index.js';
import type { Attempt } from './attempt.js';

/**
 * What became of one change, in every job.
 *
 * - `planned`: a dry run would send it.
 * - `done`, `already_done`: it holds, by this run or without it.
 * - `failed`, `still_protected`: it was not made.
 * - `unconfirmed`: the service accepted it, and does not show it yet.
 * - `uncertain`: the reply was lost, so it may have been made.
 * - `refused`: sending it was not safe.
 * - `not_attempted`: the run stopped first, or a change that it needs does not hold.
 */
export type ChangeStatus =
  | 'planned'
  | 'done'
  | 'already_done'
  | 'failed'
  | 'still_protected'
  | 'unconfirmed'
  | 'uncertain'
  | 'refused'
  | 'not_attempted';

/** Whether what was asked for is known to hold. */
export const holds = ({ status }: { status: string }): boolean =>
  status === 'done' || status === 'already_done';

/** The test behind every `ok`: it holds, or a dry run would send it. */
export const isOk = (result: { status: string }): boolean => holds(result) || result.status === 'planned';

/** Pass these to every call that makes the change. They show the job what each call did, and stop unsent ones. */
export interface BulkCallOptions extends Pick<CallOptions, 'stopSignal' | 'onEnd'> {}

export interface Looking {
  /** For `sharedReading`: a reading must have begun at this `performance.now()` or later. At 0, any will do. */
  since: number;
  signal: AbortSignal;
  /** The attempt that counts, which after a send is this run's. */
  attempt: Attempt | undefined;
}

/** With `unknown` the service does not say, so the change is sent, and its reply stands. */
export type Look = 'holds' | 'due' | 'unknown' | { refused: Message } | { uncertain: Message };

/** What a reply said, if that is more than "accepted". */
export interface Sent {
  status?: 'failed' | 'still_protected' | 'unconfirmed' | 'uncertain' | 'not_attempted';
  error?: unknown;
  /** Kept with the attempt, such as the id of what was created. */
  note?: string;
}

/** One write, described. */
export interface Change {
  /** The same in every run that would send this write. It is stored. */
  readonly key: string;
  /** Stored with each attempt, in a job that mixes actions. */
  readonly action?: string | undefined;
  /** Lower stages are sent first, whatever comes of them. The default is 0. */
  readonly stage?: number | undefined;
  /** The keys of changes, earlier in the list, that must hold first. */
  readonly after?: readonly string[] | undefined;
  /** Sending it twice does what sending it once does, so an uncertain one is sent again unasked. */
  readonly isRepeatable: boolean;
  /** Changes with the same batch are sent through it, and not through `send`. */
  readonly batch?: Batch | undefined;
  /** Says which attempt counts, given the journal's latest. By default that one does. */
  recall?(latest: Attempt | undefined): Attempt | undefined;
  /** Absent where the service shows nothing, as for a restart. */
  readonly look?: ((looking: Looking) => Promise<Look>) | undefined;
  // biome-ignore lint/suspicious/noConfusingVoidType: most have nothing to say
  send(options: BulkCallOptions): Promise<Sent | void>;
}

/** Sends several changes at once. The parts of one batch go one after another. */
export interface Batch<Item extends Change = Change> {
  size: number;
  /** Gives what became of each, in order. If it throws, that is what became of all. */
  send(changes: Item[], options: BulkCallOptions): Promise<(Sent | undefined)[]>;
}

export interface ChangeResult<Item extends Change> {
  change: Item;
  status: ChangeStatus;
  /** Why it does not hold. */
  error?: unknown;
}

export interface ChangeReport<Item extends Change> {
  ok: boolean;
  /** In the order of the changes. */
  results: ChangeResult<Item>[];
  /** What stopped the run. */
  error?: unknown;
}
