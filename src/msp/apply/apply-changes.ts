import type { Store } from '../../state/store.js';
import type { Change, ChangeReport } from './change.js';
import { ChangeRun } from './change-run.js';
import { Journal } from './journal.js';
import { DEFAULT_LEASE_MS, type RunSettings } from './options.js';

export interface ApplySettings<Item extends Change> extends RunSettings {
  /** Runs with the same store and name share a journal. With no store, nothing keeps a change from being sent twice. */
  store: Store | undefined;
  name: string;
  /** Hears what is still due, if anything is, before anything is sent or stored. What it throws is passed on. */
  confirm?: ((due: Item[]) => unknown) | undefined;
}

type Changes<Item> = readonly Item[] | ((stopped: AbortSignal) => AsyncIterable<Item>);

/** Makes each change at most once. It rejects only if `confirm` does: every other failure is in the report. */
export async function applyChanges<Item extends Change>(
  changes: Changes<Item>,
  settings: ApplySettings<Item>,
): Promise<ChangeReport<Item>> {
  const { operation, store, name, dryRun, confirm, leaseMs = DEFAULT_LEASE_MS } = settings;
  if (confirm && !dryRun) {
    const due = plannedIn(await applyChanges(changes, asPreview(settings)));
    if (due.length > 0) await confirm(due);
  }
  const journal = store && new Journal({ operation, store, name });
  try {
    const lease = dryRun ? void (await journal?.read()) : await journal?.join(leaseMs);
    return await new ChangeRun(settings, journal, lease).apply(changes);
  } catch (error) {
    return notAttempted(typeof changes === 'function' ? [] : changes, error);
  }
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
