import type { SecurityApiClient, Workspace } from '../../index.js';

/** Ids are opaque. This only saves a request for text that is plainly a name or a domain. */
const MAY_BE_ID = /^[\w-]+$/;

/**
 * The workspace with this id, if its parents lead up to the client's own: one request for each level.
 * `undefined` settles nothing, so search the tree next. That also reports a fault that lasts.
 */
export async function readById(
  client: SecurityApiClient,
  id: string,
  signal: AbortSignal | undefined,
): Promise<Workspace | undefined> {
  if (!MAY_BE_ID.test(id)) return undefined;
  const read = new Map<string, Workspace>();
  try {
    for (let next: Workspace['parentWorkspaceId'] = id; next && !read.has(next); ) {
      const workspace: Workspace = await client.forWorkspace(next).workspaces.get({ signal });
      if (workspace.id !== next) return undefined;
      read.set(next, workspace);
      // The credentials may reach further than the client's workspace, so an answer alone proves nothing.
      if (next === client.workspace || workspace.parentWorkspaceId === client.workspace) return read.get(id);
      next = workspace.parentWorkspaceId;
    }
  } catch {
    // How the service answers for an id that it does not know is undocumented.
    signal?.throwIfAborted();
  }
  return undefined;
}
