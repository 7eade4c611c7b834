import type { SecurityApiClient } from '../../index.js';
import { DAY_MS } from '../../platform/time.js';
import type { Store } from '../../state/store.js';
import { type Attempt, mayHold } from '../apply/attempt.js';
import { Journal } from '../apply/journal.js';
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
export const journalOf = ({
  baseUrl,
  workspace = '',
}: SecurityApiClient): { name: string; leaseMs: number } => ({
  // Stored data is found under this.
  name: `customers:${encodeURIComponent(baseUrl)}:${encodeURIComponent(workspace)}`,
  // How long a killed run keeps the next one waiting.
  leaseMs: 5000,
});

/** Gives the latest attempt at the change with this key, such as `start_subscription:ID`. */
export type History = (key: string) => Promise<Attempt | undefined>;

/** The journal is read at the first question. */
export function readHistory(operation: string, client: SecurityApiClient, store: Store | undefined): History {
  if (!store) return async () => undefined;
  const journal = readOnce((name) => new Journal({ operation, store, name }).read());
  const { name } = journalOf(client);
  return async (key) => (await journal(name)).latest.get(key) ?? readNote1(store, name, key);
}
