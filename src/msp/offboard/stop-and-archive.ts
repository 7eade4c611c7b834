import { isSecurityApiError } from '../../errors/is-error.js';
import type { SecurityApiClient, SecurityApiError, Workspace } from '../../index.js';
import type { CustomerRecords } from './read-records.js';

/** Gives the service's error, if there was one. An abort still rejects. */
const errorOf = (write: Promise<void>): Promise<SecurityApiError | undefined> =>
  write.then(
    () => undefined,
    (error: unknown) => (isSecurityApiError(error) ? error : Promise.reject(error)),
  );

const isRefusal = (error: SecurityApiError | undefined): boolean => error?.code === 'bad_request';

function wasLastSeenStopped({ workspace, usage }: CustomerRecords): boolean {
  const [newest] = usage
    .filter(({ workspaceId }) => workspaceId === workspace.id)
    .sort((a, b) => b.time - a.time);
  return newest?.subscriptionType?.toLowerCase() === 'freeze';
}

/** A workspace has no status field. That its channel no longer lists it is the one documented sign of an archive. */
async function isUnlisted(
  customer: SecurityApiClient,
  { id, parentWorkspaceId }: Workspace,
  signal: AbortSignal | undefined,
): Promise<boolean> {
  if (!parentWorkspaceId) return false;
  const listing = customer.forWorkspace(parentWorkspaceId).workspaces.search({}, { signal }).toArray();
  return listing.then(
    (listed) => listed.every((workspace) => workspace.id !== id),
    () => false,
  );
}

/**
 * Resolves once the workspace is known to be archived. Whether a subscription runs shows only in usage, which lags.
 * But the service archives only an inactive workspace, so its answer to the archive settles any doubt about the stop.
 */
export async function stopAndArchive(
  customer: SecurityApiClient,
  records: CustomerRecords,
  signal: AbortSignal | undefined,
): Promise<void> {
  const { workspace } = records;
  // A write that is on its way is left to finish, so that its outcome is known.
  const options = { stopSignal: signal };

  async function archive(): Promise<SecurityApiError | undefined> {
    const error = await errorOf(customer.workspaces.archive({ confirm: workspace.id }, options));
    if (!error || error.outcome === 'not_applied') return error;
    return (await isUnlisted(customer, workspace, signal)) ? undefined : error;
  }

  if (wasLastSeenStopped(records)) {
    const error = await archive();
    if (!error) return;
    if (!isRefusal(error)) throw error;
  }

  // A refusal may only mean that an earlier run stopped it.
  const stopError = await errorOf(customer.subscriptions.stop(options));
  if (stopError?.outcome === 'not_applied' && !isRefusal(stopError)) throw stopError;

  const archiveError = await archive();
  if (!archiveError) return;
  if (!stopError || !isRefusal(archiveError)) throw archiveError;
  stopError.message += ` Then ${archiveError.message}`;
  throw stopError;
}
