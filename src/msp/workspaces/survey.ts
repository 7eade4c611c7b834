import pMap from 'p-map';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { isChannel } from '../../schema/workspace-type.js';
import { DEFAULT_CONCURRENCY, stopsTheJob } from '../job/options.js';

/** A workspace and its place in the tree. */
export interface WalkedWorkspace {
  workspace: Workspace;
  parentId: string;
  /** 1 for a child of the client's workspace. */
  depth: number;
}

interface Survey {
  /** Each parent comes before its children. */
  entries: WalkedWorkspace[];
  /** The channels that could not be searched, by id. */
  unreadable: Map<string, unknown>;
}

/**
 * Searches every channel under `rootId`, since a search may or may not reach past direct children.
 * It rejects if the root cannot be searched, and on bad credentials or an abort.
 */
export async function survey(
  client: SecurityApiClient,
  rootId: string,
  signal: AbortSignal | undefined,
): Promise<Survey> {
  const found = new Map<string, { workspace: Workspace; listedBy: string; listLength: number }>();
  const unreadable = new Map<string, unknown>();

  const search = (id: string): Promise<Workspace[]> =>
    client
      .forWorkspace(id)
      .workspaces.search({}, { signal })
      .toArray()
      .catch((error: unknown) => {
        if (id === rootId || stopsTheJob(error, signal)) throw error;
        unreadable.set(id, error);
        return [];
      });

  for (let level = [rootId]; level.length > 0; ) {
    const searches = await pMap(level, async (id) => ({ id, list: await search(id) }), {
      concurrency: DEFAULT_CONCURRENCY,
    });
    level = [];
    for (const { id, list } of searches) {
      for (const workspace of list) {
        if (workspace.id === rootId || workspace.id === id) continue;
        const known = found.get(workspace.id);
        // With neither a type nor children, only a search can tell whether it is a channel.
        if (!known && (isChannel(workspace) || !(workspace.type || workspace.children)))
          level.push(workspace.id);
        // Of the channels that list a workspace, the nearest lists the fewest.
        if (!known || list.length < known.listLength)
          found.set(workspace.id, { workspace, listedBy: id, listLength: list.length });
      }
    }
  }

  const childrenOf = new Map<string, Workspace[]>();
  for (const { workspace, listedBy } of found.values()) {
    const stated = workspace.parentWorkspaceId ?? '';
    const parentId = stated === rootId || found.has(stated) ? stated : listedBy;
    const siblings = childrenOf.get(parentId) ?? [];
    siblings.push(workspace);
    childrenOf.set(parentId, siblings);
  }

  const entries = new Map<string, WalkedWorkspace>();
  const place = (workspace: Workspace, parentId: string, depth: number): void => {
    if (entries.has(workspace.id)) return;
    entries.set(workspace.id, { workspace, parentId, depth });
    for (const child of childrenOf.get(workspace.id) ?? []) place(child, workspace.id, depth + 1);
  };
  for (const child of childrenOf.get(rootId) ?? []) place(child, rootId, 1);
  // Only workspaces whose stated parents form a circle are left, and they are customers all the same.
  for (const { workspace, listedBy } of found.values())
    place(workspace, listedBy, (entries.get(listedBy)?.depth ?? 0) + 1);
  return { entries: [...entries.values()], unreadable };
}
