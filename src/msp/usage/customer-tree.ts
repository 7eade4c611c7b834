import type { SecurityApiClient, UsageItem, Workspace } from '../../index.js';
import { isChannel } from '../../schema/workspace-type.js';
import { workspaceOf } from '../job/options.js';
import { survey } from '../workspaces/survey.js';

/** Whom a report is about. */
export interface CustomerTree {
  /** Channel ids, by depth from the root. */
  levels: string[][];
  customers: Workspace[];
  /** Every workspace below the root, by id. */
  listed: Map<string, Workspace>;
  /** The channels that could not be searched, by id. */
  unreadable: Map<string, unknown>;
  /** Whether a snapshot is of a customer that no channel lists. */
  isUnlisted(item: UsageItem): boolean;
  /** Whether an unlisted customer may be under an unreadable channel, and so not archived. */
  mayBeHidden(customer: Workspace): boolean;
}

export async function customerTree(
  client: SecurityApiClient,
  signal: AbortSignal | undefined,
): Promise<CustomerTree> {
  const rootId = workspaceOf(client, 'usageReport');
  const { entries, unreadable } = await survey(client, rootId, signal);
  // Given one customer's own client, the report is of that customer.
  const root = entries.length === 0 ? await client.workspaces.get({ signal }) : undefined;
  const customers = root && !isChannel(root) ? [root] : [];
  const levels = customers.length > 0 ? [] : [[rootId]];
  const listed = new Map<string, Workspace>();
  for (const { workspace, parentId, depth } of entries) {
    const placed = { ...workspace, parentWorkspaceId: parentId };
    listed.set(placed.id, placed);
    if (isChannel(placed)) {
      levels[depth] ??= [];
      levels[depth].push(placed.id);
    } else customers.push(placed);
  }
  return {
    levels: levels.filter(Boolean),
    customers,
    listed,
    unreadable,
    isUnlisted: ({ workspaceId: id, workspaceType }) =>
      id !== rootId && !listed.has(id) && workspaceType?.toLowerCase() !== 'channel',
    mayBeHidden: ({ parentWorkspaceId: id }) =>
      unreadable.size > 0 && id !== rootId && (unreadable.has(id ?? '') || !listed.has(id ?? '')),
  };
}
