// Each part of a customer (settings, bundles and so on) has a function that plans it, and one that looks at it
// again just before a change. This file holds what they have in common.
import type { CallOptions, SecurityApiClient, Workspace } from '../../../index.js';
import type { CustomerChange, CustomerNote, CustomerRef } from '../customer-plan.js';
import type { DesiredCustomer } from '../desired-state.js';
import type { Fact, Journal } from '../journal.js';

/** A customer that exists. */
export interface Live {
  /** A client of the customer's own workspace. */
  client: SecurityApiClient;
  id: string;
  journal: Journal;
  retryUncertain: boolean;
  options: { signal: AbortSignal | undefined };
}

export interface Planning {
  ref: CustomerRef;
  wanted: DesiredCustomer;
  /** Absent for a customer that the plan creates. `workspace` reads its record at most once. */
  live: (Live & { workspace: () => Promise<Workspace> }) | undefined;
}

/** A note on the customer that is being planned. */
export type Note = Omit<CustomerNote, keyof CustomerRef>;

export interface Findings {
  changes?: CustomerChange[];
  drift?: Note[];
  unknown?: Note[];
  /** One that is `about` a channel above is listed under that channel. */
  warnings?: (Note & { about?: CustomerRef })[];
}

/** Drift in which something that is stated does not hold. */
export const unmet = (message: string): Note => ({ message, unmet: true });

export interface Applying extends Live {
  /** This run created it, so whatever the service gave it counts as its "before". */
  isNew: boolean;
}

export interface DueWrite {
  status: 'due';
  write: (options: CallOptions) => Promise<unknown>;
  /** A second write would change nothing more, so one with an unknown outcome does not hold it back. */
  isRepeatable?: boolean;
  /** Noted before the write is sent, so that a run which is killed leaves word of it. */
  fact?: [Fact, string];
  /** What to add to the service's refusal. */
  adviceIfRefused?: string;
}

/** What a fresh look says about a change. */
export type Verdict =
  | { status: 'already_done'; message?: string }
  | { status: 'refused' | 'uncertain'; message: string }
  | DueWrite;

export const ALREADY_DONE: Verdict = { status: 'already_done' };

export const changedSince = (what: string): Verdict => ({
  status: 'refused',
  message: `${what}, which is not what the plan saw. Plan again.`,
});

/** What keeps one customer from being planned. */
export class CustomerProblem extends Error {}
