import type { Workspace } from '../index.js';
import { readById } from '../msp/workspaces/read-by-id.js';
import { labelOf, nameOf } from '../names/customer-index.js';
import { findCustomers, findOne } from './find-customers.js';
import type { ScopeFlags } from './flags/shared.js';
import type { Session } from './session.js';
import { WorkspaceIndex } from './workspace-index.js';

export { labelOf, nameOf };

/** How a record says whose it is. */
export const ownerOf = (workspace: Workspace): { customer: string; workspaceId: string } => ({
  customer: nameOf(workspace),
  workspaceId: workspace.id,
});

/** The workspaces that the flags choose, as a job's options. With none of the flags, that is your own. */
export async function scopeOf(
  session: Session,
  flags: ScopeFlags & { apply?: boolean },
): Promise<{ workspaces?: Workspace[] }> {
  const { customer, all, below } = flags;
  const { client, signal, messages, lookups } = session;
  const findIn = (index: WorkspaceIndex, values: string[]): Workspace[] =>
    findCustomers(index, values, messages, { willWrite: flags.apply, lookups });

  if (below) {
    const [channel] =
      (await readIds(session, [below])) ?? findOne(await WorkspaceIndex.read(session), below, lookups);
    if (!channel) return { workspaces: [] };
    const index = await WorkspaceIndex.below(session, channel);
    if (customer) return { workspaces: findIn(index, customer) };
    index.reportUnsearched(messages);
    if (index.all().length === 0) messages.tell(`${labelOf(channel)} has no customers.`);
    return { workspaces: index.all() };
  }
  if (all) return {};
  if (!customer) return { workspaces: [await client.workspaces.get({ signal })] };
  const ids = [...new Set(customer.flatMap((value) => value.split(/[,\s]+/)))];
  return {
    workspaces: (await readIds(session, ids)) ?? findIn(await WorkspaceIndex.read(session), customer),
  };
}

/** The workspaces that a file names by id. One that cannot be found is a failure, and stops no other. */
export async function workspacesWithIds(session: Session, ids: string[]): Promise<Workspace[]> {
  const readAlone = await readIds(session, ids);
  if (readAlone) return readAlone;
  const index = await WorkspaceIndex.read(session);
  const unknown = ids.filter((id) => !index.withId(id));
  if (unknown.length > 0) {
    index.reportUnsearched(session.messages);
    session.messages.fail(
      `No customer was found with the workspaceId ${unknown.join(' or ')}, so its rows were skipped. The command customers lists the ids.`,
    );
  }
  return ids.flatMap((id) => index.withId(id) ?? []);
}

/** Each costs a request or more, so for a longer list a search is quicker. */
const MAX_IDS_READ_ALONE = 10;

/** The workspaces with these ids, unless one of them is not an id. */
async function readIds(
  { client, signal, lookups }: Session,
  ids: string[],
): Promise<Workspace[] | undefined> {
  if (ids.length > MAX_IDS_READ_ALONE) return undefined;
  const workspaces: Workspace[] = [];
  for (const id of ids) {
    const workspace = await readById(client, id, signal);
    if (!workspace) return undefined;
    workspaces.push(workspace);
    lookups?.noteFound(id);
  }
  return workspaces;
}
