import { isSecurityApiError } from '../../errors/is-error.js';
import type { SecurityApiClient } from '../../index.js';
import { type ApplySettings, applyChanges } from '../apply/apply-changes.js';
import type { Change, ChangeResult } from '../apply/change.js';
import { journalOf, wasAccepted } from '../customers/history.js';
import { readIfPresent } from '../customers/tree.js';

type Settings = Pick<ApplySettings, 'operation' | 'store' | 'signal' | 'settleMs'>;

const ONE_AT_A_TIME = { concurrency: 1, maxOutageMs: 0, dryRun: false, retryUncertain: false };

const isBadRequest = (error: unknown): boolean => isSecurityApiError(error) && error.code === 'bad_request';

/**
 * Whether a subscription runs shows only in usage, which lags. But the service archives only an inactive workspace, so
 * the archive settles any doubt about the stop.
 */
export async function stopAndArchive(
  client: SecurityApiClient,
  { id, parentId, isStopped }: { id: string; parentId: string; isStopped: boolean },
  settings: Settings,
): Promise<ChangeResult<Change>> {
  const customer = client.forWorkspace(id);
  // The console can restart and restore a workspace, so no earlier attempt keeps these from being sent.
  const everyTime = { isRepeatable: true, recall: () => undefined };
  const stop: Change = {
    ...everyTime,
    key: `stop_subscription:${id}`,
    send: (options) => customer.subscriptions.stop(options),
  };
  const archive: Change = {
    ...everyTime,
    key: `archive_workspace:${id}`,
    // A workspace has no status field. That its channel no longer lists it is the one documented sign of an archive.
    async look({ attempt, signal }) {
      if (!attempt) return 'due';
      const listed = await client.forWorkspace(parentId).workspaces.search({}, { signal }).toArray();
      if (listed.some((workspace) => workspace.id === id)) return 'due';
      // A search can drop a workspace for other reasons, so after a lost reply its own record must be gone too.
      return wasAccepted(attempt) || !(await readIfPresent(client, id, signal)) ? 'holds' : 'due';
    },
    send: (options) => customer.workspaces.archive({ confirm: id }, options),
  };
  async function send(change: Change): Promise<ChangeResult<Change>> {
    const { results } = await applyChanges([change], {
      ...ONE_AT_A_TIME,
      ...settings,
      ...journalOf(client),
    });
    return results[0] as ChangeResult<Change>;
  }

  if (isStopped) {
    const archived = await send(archive);
    if (!isBadRequest(archived.error)) return archived;
  }
  const stopped = await send(stop);
  // A refusal may only mean that an earlier run stopped it.
  if (stopped.status === 'failed' && !isBadRequest(stopped.error)) return stopped;
  const archived = await send(archive);
  return stopped.error && isBadRequest(archived.error) ? stopped : archived;
}
