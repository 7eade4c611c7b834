// The service lists no archived customers, so only the store can tell a former customer from a new one.
import * as z from 'zod';
import { type Message, option, words } from '../../errors/words.js';
import type { SecurityApiClient } from '../../index.js';
import { CustomerIndex } from '../../names/customer-index.js';
import { SPELLINGS } from '../../names/spellings.js';
import { DAY_MS } from '../../platform/time.js';
import type { Store } from '../../state/store.js';
import { readStored } from '../job/read-stored.js';
import { RememberedNames } from '../usage/remembered-names.js';
import { type History, journalOf } from './history.js';
import { readOnce } from './read-once.js';
import type { Tree } from './tree.js';

// Stored data. It is written before a subscription is stopped, and never expires.
const Offboarding = z.object({
  version: z.literal(1),
  workspaceId: z.string(),
  /** Where the copy from before the stop is. */
  savedTo: z.string().optional(),
});
export interface Offboarding extends z.infer<typeof Offboarding> {}

const FORMAT = { operation: 'offboardCustomer', schema: Offboarding, version: 1, otherCure: 'delete it' };

export const offboardingKey = (client: SecurityApiClient, domain: string): string =>
  `${journalOf(client).name}:offboarded:${SPELLINGS.looseDomain(domain)}`;

export const readOffboarding = (
  client: SecurityApiClient,
  store: Store,
  domain: string,
): Promise<Offboarding | undefined> => readStored(store, offboardingKey(client, domain), FORMAT);

export const notRecreated = (domain: string, formerId: string): Message =>
  words`It had the workspace ${formerId}, which was archived or is no longer listed. Take it out of the file, or to create and bill it again, plan with ${option('recreate', domain)}.`;

/** A year of usage is hundreds of pages. These days find nearly everyone who was a customer in it. */
const DAYS_AGO = [0, 30, 90, 180, 365];

/** Gives a function that finds the workspace which once had a domain that the tree lacks. */
export function formerIdFinder(
  client: SecurityApiClient,
  store: Store,
  tree: Tree,
  history: History,
  signal: AbortSignal | undefined,
): (domain: string) => Promise<string | undefined> {
  // One that was archived in the console still has its usage, and billing remembers its domain.
  const readUnlisted = readOnce(async () => {
    const lists = DAYS_AGO.map((days) => {
      const end = Date.now() - days * DAY_MS;
      return client.usage.list({ start: end - 2 * DAY_MS, end }, { signal }).toArray();
    });
    const ids = new Set((await Promise.all(lists)).flat().map(({ workspaceId }) => workspaceId));
    const unlisted = [...ids].filter((id) => !tree.index.withId(id)).map((id) => ({ id }));
    const named = await new RememberedNames(store, client, signal).recall(unlisted);
    return new CustomerIndex((workspace) => workspace, named);
  });
  return async (domain) =>
    (await readOffboarding(client, store, domain))?.workspaceId ??
    (await history(`create_workspace:${domain}`))?.note ??
    (await readUnlisted(tree.rootId)).withDomain(domain)[0]?.id;
}
