import { notify } from '../../async/listener.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { nameOf } from '../../names/customer-index.js';
import { checkInput } from '../../schema/check.js';
import { waitForLease } from '../../state/lease.js';
import { ifDamaged } from '../../state/unreadable-entry.js';
import { workspaceOf } from '../job/options.js';
import { readStored } from '../job/read-stored.js';
import { runTargets } from '../workspaces/map-workspaces.js';
import { findTargets, type WorkspaceFailure } from '../workspaces/targets.js';
import { Checkpoint, emptyCheckpoint, toStored } from './checkpoint.js';
import { checkDestination } from './destination.js';
import { exportList } from './export-list.js';
import { keyOf } from './fingerprints.js';
import { CheckpointV1, migrate } from './migrate.js';
import { DEFAULT_NAME, ExportOptions, type ExportSettings } from './options.js';
import { type OpenList, PAGE_SIZE } from './read-ends.js';

/** What a run did in one workspace. */
export interface ExportResult extends Omit<WorkspaceFailure, 'error'> {
  /** `skipped` if another run still held the workspace after a wait. `not_attempted` if the run was stopped first. */
  status: 'done' | 'skipped' | 'failed' | 'not_attempted';
  /** How many records `write` took, also before a failure. */
  exported: number;
  /** The checkpoint could not be used, so the export started over, and old records came again. */
  lostPlace: boolean;
  error?: unknown;
}

/** What `exportNew` did. */
export interface ExportReport {
  /** Every workspace is `done`. */
  ok: boolean;
  exported: number;
  results: ExportResult[];
}

type RunSoFar = Pick<ExportResult, 'exported' | 'lostPlace'>;

const Stored = Checkpoint.or(CheckpointV1);
const FORMAT = { operation: 'exportNew', schema: Stored, version: 2, otherCure: 'delete it' };

// Stored data is found under this.
const storeKey = (...parts: string[]): string => `workspace-security-sdk:export:${JSON.stringify(parts)}`;

/**
 * Hands `write` the audit records, or the new and changed tickets, that earlier runs did not, for the client's
 * workspace and all below it. An audit record that lands among old ones comes within a day. Only a crash repeats
 * records, and then with the same keys. One workspace's failure stops no other, so check `ok`.
 */
export async function exportNew<List extends 'auditLogs' | 'tickets'>(
  client: SecurityApiClient,
  options: ExportOptions<List>,
): Promise<ExportReport> {
  const settings = checkInput('exportNew', ExportOptions, options);
  const { list, signal } = settings;
  const self = { id: workspaceOf(client, 'exportNew') };
  const { workspaces = [self, { workspace: { ...self }, unlisted: true }] } = settings;
  const targets = await findTargets(client, 'exportNew', { ...settings, workspaces, includeSelf: false });
  const keyFor = (id: string, kind: string): string => storeKey(DEFAULT_NAME, client.baseUrl, id, list, kind);
  const checkpoints = [self, ...targets.runnable].map(({ id }) => keyFor(id, 'checkpoint'));
  const claimDestination = await checkDestination(keyFor(self.id, 'destination'), checkpoints, settings);
  const run = { ...settings, claimDestination };

  const runs = new Map<Workspace, RunSoFar>();
  function exportOne(workspace: Workspace): Promise<'done' | 'skipped'> {
    const soFar = { exported: 0, lostPlace: false };
    runs.set(workspace, soFar);
    return exportWorkspace(client.forWorkspace(workspace.id), workspace, run, soFar);
  }
  const { succeeded, failed, notAttempted } = await runTargets(targets, exportOne, settings);

  const isStop = (error: unknown): boolean => signal?.aborted === true && error === signal.reason;
  const results = [
    ...succeeded.map(({ workspace, value }) => ({ workspace, status: value })),
    ...failed.map((each) => ({ ...each, status: isStop(each.error) ? 'not_attempted' : 'failed' }) as const),
    ...notAttempted.map((each) => ({ ...each, status: 'not_attempted' as const })),
  ].map((result) => ({ exported: 0, lostPlace: false, ...runs.get(result.workspace), ...result }));
  const exported = results.reduce((sum, result) => sum + result.exported, 0);
  return { ok: results.every(({ status }) => status === 'done'), exported, results };
}

async function exportWorkspace(
  client: SecurityApiClient,
  workspace: Workspace,
  run: ExportSettings & { claimDestination(): Promise<void> },
  soFar: RunSoFar,
): Promise<'done' | 'skipped'> {
  const { list, name = DEFAULT_NAME, store, full, preview, leaseMs, signal } = run;
  const [workspaceId, isTickets] = [workspace.id, list === 'tickets'];
  const source = [client.baseUrl, workspaceId, list];
  const key = storeKey(name, ...source, 'checkpoint');
  const waiting = { signal, onWait: () => notify(run.onWait, workspace) };
  const lease = !preview && (await waitForLease(store, storeKey(name, ...source, 'lease'), leaseMs, waiting));
  if (!lease && !preview) return 'skipped';

  const open: OpenList = (pageSize = PAGE_SIZE.max) =>
    isTickets
      ? client.tickets.list({ pageSize }, { signal })
      : client.auditLogs.search({ pageSize }, { signal });

  async function beforeChange(): Promise<void> {
    await run.claimDestination();
    if (lease && !lease.isHeld()) throw lease.signal.reason;
  }

  try {
    const stored = await readStored(store, key, FORMAT).catch(ifDamaged(null));
    const usable = stored?.version === 1 ? migrate(stored, await open().toArray(), isTickets) : stored;
    soFar.lostPlace = stored !== undefined && !usable;
    const checkpoint = usable ?? emptyCheckpoint();
    await exportList(checkpoint, {
      isTickets,
      full,
      open,
      async write(records) {
        // One that was given by its id has no name yet. A failure to read it must not hold up the records.
        const read = (): Promise<Workspace> => client.workspaces.get({ signal }).catch(() => workspace);
        if (nameOf(workspace) === workspaceId) checkpoint.customer ??= nameOf(await read());
        const customer = checkpoint.customer ?? nameOf(workspace);
        const lines = records.map(async ({ record, serial, change }) => {
          const key = await keyOf(source, record, serial);
          return { customer, workspaceId, key, ...(change && { change }), record };
        });
        const batch = await Promise.all(lines);
        signal?.throwIfAborted();
        await beforeChange();
        await run.write(batch);
        soFar.exported += records.length;
      },
      async save() {
        if (preview) return;
        await beforeChange();
        await store.set(key, toStored(checkpoint));
      },
    });
    // Also with nothing new, since another run may have taken the records.
    await run.claimDestination();
    return 'done';
  } finally {
    if (lease) await lease.release();
  }
}
