import * as z from 'zod';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { CustomerIndex } from '../../names/customer-index.js';
import { SPELLINGS } from '../../names/spellings.js';
import { DAY_MS } from '../../platform/time.js';
import type { Store } from '../../state/store.js';
import { type Attempt, mayHold } from '../apply/attempt.js';
import { Journal } from '../apply/journal.js';
import { readStored } from '../job/read-stored.js';
import { RememberedNames } from '../usage/remembered-names.js';
import { readNote1 } from './notes-1.js';
import { readOnce } from './read-once.js';

/** Snapshots are a day apart and may come a day late, so the newest is always within this time. */
export const USAGE_WINDOW_MS = 3 * DAY_MS;

export const wasAccepted = (attempt: Attempt | undefined): boolean =>
  attempt?.status === 'done' || attempt?.status === 'unconfirmed';

/** A run sent it too lately for usage to be sure to show it. It was made, or may have been. */
export const wasSentLately = (attempt: Attempt | undefined): attempt is Attempt =>
  mayHold(attempt) && attempt.status !== 'already_done' && Date.now() - attempt.startedAt < USAGE_WINDOW_MS;

/** A tenant's baselines and offboardings share one journal. */
export const journalOf = (client: SecurityApiClient): { name: string; leaseMs: number } => ({
  // Stored data is found under this.
  name: `customers:${encodeURIComponent(client.baseUrl)}:${encodeURIComponent(client.workspace ?? '')}`,
  // How long a killed run keeps the next one waiting.
  leaseMs: 5000,
});

// Stored data, which never expires. `savedTo` is where the copy from before the stop is.
const Offboarding = z.object({
  version: z.literal(1),
  workspaceId: z.string(),
  savedTo: z.string().optional(),
});

/** What the store knows of a tenant's customers, and the service does not show. */
export function readHistory(operation: string, client: SecurityApiClient, store: Store) {
  const { name } = journalOf(client);
  const names = new RememberedNames(store, client, undefined);
  const readJournal = readOnce(() => new Journal({ operation, store, name }).read());
  const readNames = readOnce(async () => new CustomerIndex((workspace) => workspace, await names.all()));
  const keyOf = (domain: string): string => `${name}:offboarded:${SPELLINGS.looseDomain(domain)}`;

  /** The latest attempt at the change with this key, such as `start_subscription:ID`. */
  const latest = async (key: string): Promise<Attempt | undefined> =>
    (await readJournal(name)).latest.get(key) ?? readNote1(store, name, key);
  const offboardingOf = (domain: string) =>
    readStored(store, keyOf(domain), { operation, schema: Offboarding, version: 1, otherCure: 'delete it' });
  return {
    latest,
    offboardingOf,
    names,
    /** The workspace that once had this domain. The service lists no archived ones. */
    formerIdOf: async (domain: string): Promise<string | undefined> =>
      (await offboardingOf(domain))?.workspaceId ??
      (await latest(`create_workspace:${domain}`))?.note ??
      (await readNames(name)).withDomain(domain)[0]?.id,
    /** Stores what billing and baselines need once the service no longer shows the customer. */
    async noteOffboarding(workspace: Workspace, savedTo: string | undefined): Promise<void> {
      const { id, domain } = workspace;
      await names.remember([workspace]);
      await store.set(keyOf(domain || id), { version: 1, workspaceId: id, ...(savedTo && { savedTo }) });
    },
  };
}
export type History = ReturnType<typeof readHistory>;
