import { notify } from '../../async/listener.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { type Lease, waitForLease } from '../../state/lease.js';
import { ifDamaged } from '../../state/unreadable-entry.js';
import { workspaceOf } from '../job/options.js';
import { holds } from '../job/status.js';
import { mapWorkspaces } from '../workspaces/map-workspaces.js';
import { checkpointAfterDamage, readCheckpoint } from './checkpoint.js';
import { exportKey } from './keys.js';
import type { OpenList } from './log-pages.js';
import { type ExportedLists, ExportOptions, type ExportSettings } from './options.js';
import { type Outlet, WorkspaceExport } from './workspace-export.js';

/** What a run did in one workspace. */
export interface ExportResult {
  workspace: Workspace;
  /** `skipped` if another run still held the workspace after a wait. `not_attempted` if the run was stopped before it. */
  status: 'done' | 'skipped' | 'failed' | 'not_attempted';
  /** How many records `write` took, also before a failure. */
  exported: number;
  /**
   * The checkpoint was damaged, or no longer fits the list, so the export started over. Old records may repeat. It
   * stops fitting when all that was exported has expired, a record appears or goes between old ones, the service
   * ignores `pageSize` or shuffles more than about 16 records of one moment, or a list that changed repeats itself or
   * has more than 165 identical records in a row.
   */
  lostPlace: boolean;
  error?: unknown;
  /** The workspaces under this channel could not be listed. Passing the entry back in `workspaces` lists and runs them. */
  unlisted?: true;
}

/** What `exportNew` did. */
export interface ExportReport {
  /** Every workspace is `done`. */
  ok: boolean;
  exported: number;
  results: ExportResult[];
}

type RunSoFar = Pick<ExportResult, 'exported' | 'lostPlace'>;

/**
 * Hands `write` the audit records or tickets that are new since the last run, for the client's workspace and all
 * below it. A batch is repeated, with the same keys, if a run stops before its checkpoint is saved. One workspace's
 * failure stops no other, so check `ok`. Changes to old tickets are seen only with `full`.
 *
 * A workspace with nothing new costs 1 or 2 requests, and up to 4 more for each 400 new records. A first run costs 1
 * for each 400 records or so, twice that where records repeat, and resumes where it was stopped. These hold a few
 * pages in memory. `full` and starting over cost 1 for each 500 records, hold a hash of each, and do not resume.
 * Checkpoints are kept apart by `name`, base URL, workspace and list, so one store can serve several tenants.
 */
export async function exportNew<List extends keyof ExportedLists>(
  client: SecurityApiClient,
  options: ExportOptions<List>,
): Promise<ExportReport> {
  const settings = checkInput('exportNew', ExportOptions, options);
  const { concurrency, signal, onProgress, maxOutageMs } = settings;
  const self = { id: workspaceOf(client, 'exportNew') };
  const workspaces = settings.workspaces ?? [self, { workspace: self, unlisted: true }];

  const runs = new Map<Workspace, RunSoFar>();
  const { succeeded, failed, notAttempted } = await mapWorkspaces(
    client,
    (scoped, workspace) => {
      const soFar = { exported: 0, lostPlace: false };
      runs.set(workspace, soFar);
      return exportWorkspace(scoped, workspace, settings, soFar);
    },
    { workspaces, concurrency, signal, onProgress, maxOutageMs },
  );

  const results = [
    ...succeeded.map(({ workspace, value }) => ({ workspace, status: value })),
    ...failed.map((failure) => ({ ...failure, status: 'failed' as const })),
    ...notAttempted.map((failure) => ({ ...failure, status: 'not_attempted' as const })),
  ].map((result) => ({
    exported: 0,
    lostPlace: false,
    ...(!('unlisted' in result) && runs.get(result.workspace)),
    ...result,
  }));
  const exported = results.reduce((sum, result) => sum + result.exported, 0);
  return { ok: results.every(holds), exported, results };
}

async function exportWorkspace(
  client: SecurityApiClient,
  workspace: Workspace,
  settings: ExportSettings,
  soFar: RunSoFar,
): Promise<'done' | 'skipped'> {
  const { list, name, store, write, full, signal } = settings;
  const workspaceId = workspace.id;
  const source = [client.baseUrl, workspaceId, list];
  const storeKey = (kind: string): string =>
    `workspace-security-sdk:export:${JSON.stringify([name, ...source, kind])}`;
  const lease = await leaseOn(workspace, storeKey('lease'), settings);
  if (!lease) return 'skipped';
  const assertHeld = (): void => {
    if (!lease.isHeld()) throw lease.signal.reason;
  };

  const open: OpenList = (pageSize) =>
    list === 'tickets'
      ? client.tickets.list({ pageSize }, { signal })
      : client.auditLogs.search({ pageSize }, { signal });
  const outlet: Outlet = {
    async write(records) {
      const batch = await Promise.all(
        records.map(async (each) => ({
          workspaceId,
          key: await exportKey(source, each),
          record: each.record,
        })),
      );
      signal?.throwIfAborted();
      assertHeld();
      await write(batch);
      soFar.exported += records.length;
    },
    save(checkpoint) {
      assertHeld();
      return store.set(storeKey('checkpoint'), checkpoint);
    },
    onStartOver() {
      soFar.lostPlace = true;
    },
  };

  try {
    const stored = await readCheckpoint(store, storeKey('checkpoint')).catch(ifDamaged('damaged' as const));
    if (stored === 'damaged') outlet.onStartOver();
    const job = new WorkspaceExport(open, outlet, stored === 'damaged' ? checkpointAfterDamage() : stored);
    await (full ? job.exportAll() : job.exportNew());
    return 'done';
  } finally {
    await lease.release();
  }
}

/** Waits for another run to finish with a workspace, or for the lease of one that was killed to expire. */
function leaseOn(
  workspace: Workspace,
  key: string,
  { store, leaseMs, signal, onWait }: ExportSettings,
): Promise<Lease | undefined> {
  const lease = waitForLease(store, key, leaseMs, {
    signal,
    onWait() {
      const ended = Promise.allSettled([lease]).then(() => {});
      notify(() => onWait?.(workspace, ended), undefined);
    },
  });
  return lease;
}
