import type { Store } from '../../state/store.js';
import type { Change, ChangeReport } from './change.js';
import { ChangeRun } from './change-run.js';
import { Journal } from './journal.js';
import { DEFAULT_LEASE_MS, type RunSettings } from './options.js';

export interface ApplySettings extends RunSettings {
  /** Runs with the same store and name share a journal. With no store, nothing keeps a change from being sent twice. */
  store: Store | undefined;
  name: string;
}

/** Makes each change at most once. It never rejects: every failure is in the report. */
export async function applyChanges<Item extends Change>(
  changes: readonly Item[],
  settings: ApplySettings,
): Promise<ChangeReport<Item>> {
  const { operation, store, name, dryRun, leaseMs = DEFAULT_LEASE_MS } = settings;
  const journal = store && new Journal({ operation, store, name });
  try {
    await (dryRun ? journal?.read() : journal?.join(leaseMs));
  } catch (error) {
    return notAttempted(changes, error);
  }
  return new ChangeRun(changes, settings, journal).apply();
}

export const asPreview = <Settings extends RunSettings>(settings: Settings): Settings => ({
  ...settings,
  dryRun: true,
  onProgress: undefined,
});

export const plannedIn = <Item extends Change>({ results }: ChangeReport<Item>): Item[] =>
  results.filter(({ status }) => status === 'planned').map(({ change }) => change);

export const notAttempted = <Item extends Change>(
  changes: readonly Item[],
  error: unknown,
): ChangeReport<Item> => ({
  ok: false,
  results: changes.map((change) => ({ change, status: 'not_attempted', error })),
  error,
});
