/** What this needs of a client. */
interface Reader<Workspace> {
  workspace: string | undefined;
  forWorkspace(id: string): {
    workspaces: { get(options: { signal: AbortSignal | undefined }): Promise<Workspace> };
  };
}

/** Ids are opaque. This only saves a request for text that is plainly a name or a domain. */
const MAY_BE_ID = /^[\w-]+$/;

/**
 * The workspace with this id, if its parents lead up to the client's own: one request for each level.
 * `undefined` settles nothing, so search the tree next. That also reports a fault that lasts.
 */
export async function readById<
  Workspace extends { id: string; parentWorkspaceId?: string | null | undefined },
>(client: Reader<Workspace>, id: string, signal: AbortSignal | undefined): Promise<Workspace | undefined> {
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
