import { holds } from '../job/status.js';
import { type CustomerChangeResult, type SettleOptions, waitUntilShown } from './apply-change.js';
import type { WorkspaceTree } from './tree.js';
import type { TreeReadings } from './tree-readings.js';

/**
 * Waits until the tree lists every workspace that was created, and makes the create of any other `uncertain`.
 * Until it is listed, no other job finds a customer, and a plan without the store would create it again.
 */
export async function awaitListing(
  results: CustomerChangeResult[],
  trees: TreeReadings,
  options: SettleOptions,
): Promise<void> {
  let unlisted = results.filter((result) => result.change.action === 'create_workspace' && holds(result));
  const listsAll = ({ index }: WorkspaceTree): boolean => {
    unlisted = unlisted.filter(({ workspaceId = '' }) => !index.withId(workspaceId));
    return unlisted.length === 0;
  };
  if (unlisted.length === 0 || options.signal?.aborted) return;
  await waitUntilShown(async () => listsAll(await trees.recent()) || listsAll(await trees.fresh()), options);
  if (options.signal?.aborted) return;
  for (const result of unlisted) {
    result.status = 'uncertain';
    result.message = `It was created as ${result.workspaceId}, but no search shows it yet. Plan again later.`;
  }
}
