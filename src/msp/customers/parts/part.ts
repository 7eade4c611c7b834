// Each part of a customer (settings, bundles and so on) has a function that plans it, and one that describes its
// change to the engine. This file holds what they have in common.
import { type Message, withWords } from '../../../errors/words.js';
import type { SecurityApiClient, Workspace } from '../../../index.js';
import type { Change, Look } from '../../apply/change.js';
import type { CustomerChange, CustomerNote } from '../customer-plan.js';
import type { History } from '../history.js';
import type { Subject } from '../subjects.js';
import type { Tree } from '../tree.js';
import type { ChannelsUpFrom } from './channel-admins.js';

/** A customer that exists. */
export interface Live {
  /** A client of the customer's own workspace. */
  client: SecurityApiClient;
  id: string;
  history: History | undefined;
  options: { signal: AbortSignal | undefined };
  /** Reads its record, since a search can lag. A plan does so at most once. */
  workspace: () => Promise<Workspace>;
}

/** What the customers of one plan share. */
export interface PlanRun {
  tree: Tree;
  /** Every customer in the list, by domain, also one that this plan leaves out. */
  stated: Map<string, Subject>;
  /** The domains of those that it covers. */
  planned: Set<string>;
  channelsUpFrom: ChannelsUpFrom;
  /** Has the service check a name, so that a slip stops a customer before anything is made for it. */
  checkBundle: (name: string) => Promise<unknown>;
  history: History | undefined;
  otherBundles?: 'keep' | 'remove' | undefined;
  recreate: string[];
  inviteInheritedAdmins: boolean;
  retryUncertain: boolean;
}

/** One customer that is being planned. A part that throws keeps the customer out of the plan. */
export interface Planning extends Subject, PlanRun {
  /** Absent for a customer that the plan creates. */
  live: Live | undefined;
  changes: CustomerChange[];
  note(kind: 'drift' | 'unknown' | 'warnings', message: Message, more?: Partial<CustomerNote>): void;
}

export type Write = Required<Pick<Change, 'look' | 'send'>>;

export const changedSince = (what: string): Look => ({
  refused: `${what}, which is not what the plan saw. Plan again.`,
});

/** A change that would bill, and that nobody clearly asked for. */
export class Refusal extends Error {
  constructor(
    readonly action: NonNullable<CustomerNote['refused']>,
    message: Message,
  ) {
    super(String(message));
    withWords(this, message);
  }
}
