// Each part of a customer (settings, bundles and so on) has a function that plans it, and one that describes its
// change to the engine. This file holds what they have in common.
import { type Message, Words, withWords } from '../../../errors/words.js';
import type { SecurityApiClient, Workspace } from '../../../index.js';
import type { Change, Look } from '../../apply/change.js';
import type { CustomerChange, CustomerNote, CustomerRef } from '../customer-plan.js';
import type { DesiredCustomer } from '../desired-state.js';
import type { History } from '../history.js';

/** A customer that exists. */
export interface Live {
  /** A client of the customer's own workspace. */
  client: SecurityApiClient;
  id: string;
  history: History;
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

export const noteOf = (message: Message): Note =>
  message instanceof Words ? { message: String(message), messageParts: [...message.parts] } : { message };

/** Drift in which something that is stated does not hold. */
export const unmet = (message: string): Note => ({ message, unmet: true });

export interface Findings {
  changes?: CustomerChange[];
  drift?: Note[];
  unknown?: Note[];
  /** One that is `about` a channel above is listed under that channel. */
  warnings?: (Note & { about?: CustomerRef })[];
}

export type Write = Required<Pick<Change, 'look' | 'send'>>;

export const changedSince = (what: string): Look => ({
  refused: `${what}, which is not what the plan saw. Plan again.`,
});

/** What keeps one customer from being planned. */
export class CustomerProblem extends Error {}

/** A change that would bill, and that nobody clearly asked for. */
export class Refusal extends CustomerProblem {
  constructor(
    readonly action: NonNullable<CustomerNote['refused']>,
    message: Message,
  ) {
    super(String(message));
    withWords(this, message);
  }
}
