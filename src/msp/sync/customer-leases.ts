import { withEither } from '../../async/abort.js';
import type { SecurityApiClient } from '../../index.js';
import { type Lease, waitForLease } from '../../state/lease.js';
import type { Store } from '../../state/store.js';

/** How long a killed run keeps the next one waiting. */
const LEASE_MS = 10_000;

/**
 * Keeps other syncs off `workspaces` during `work`. It gets a signal that also aborts if a lease is lost, and for
 * each workspace that another run has kept, the error to report.
 */
export async function withCustomerLeases<Value>(
  { baseUrl }: SecurityApiClient,
  workspaces: string[],
  { store, dryRun, signal }: { store?: Store | undefined; dryRun: boolean; signal?: AbortSignal | undefined },
  work: (signal: AbortSignal | undefined, busy: Map<string, Error>) => Promise<Value>,
): Promise<Value> {
  const busy = new Map<string, Error>();
  if (!store || dryRun) return work(signal, busy);
  const stop = new AbortController();
  const leases: Lease[] = [];
  try {
    // In one order, so that two runs do not each hold what the other waits for.
    for (const workspace of workspaces.toSorted()) {
      const key = `user-sync:${encodeURIComponent(baseUrl)}:${encodeURIComponent(workspace)}:lease`;
      const lease = await waitForLease(store, key, LEASE_MS, { signal });
      lease?.signal.addEventListener('abort', () => stop.abort(lease.signal.reason));
      const message = `Another run is syncing the users of ${workspace}. Run again when it has ended.`;
      if (lease) leases.push(lease);
      else busy.set(workspace, new Error(message));
    }
    return await withEither(stop.signal, signal ?? stop.signal, (either) => work(either, busy));
  } finally {
    await Promise.all(leases.map((lease) => lease.release()));
  }
}
