import type { Workspace } from '../index.js';
import { labelOf, nameOf } from '../names/customer-index.js';
import { readById } from '../names/read-by-id.js';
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

/** A job's options. With no `workspaces`, it takes all. */
export interface Scope {
  workspaces?: Workspace[];
  includeSelf?: boolean;
}

/** The workspaces that the flags choose. With none of the flags, that is your own. `includeSelf` adds yours to `--all`. */
export async function scopeOf(
  session: Session,
  flags: ScopeFlags & { apply?: boolean },
  { includeSelf }: { includeSelf?: boolean } = {},
): Promise<Scope> {
  const skipped = await skippedIds(session, flags);
  let workspaces = await chosenByName(session, flags);
  if (!workspaces) {
    if (skipped.size === 0) return includeSelf ? { includeSelf } : {};
    const index = await WorkspaceIndex.read(session);
    index.reportUnsearched(session);
    workspaces = index.all().slice(includeSelf ? 0 : 1);
  }
  return { workspaces: workspaces.filter(({ id }) => !skipped.has(id)) };
}

/** The customers of `--skip-customer`. A value that fits nobody is refused, since the one that it meant would be touched. */
export async function skippedIds(
  session: Session,
  { skipCustomer }: Pick<ScopeFlags, 'skipCustomer'>,
): Promise<Set<string>> {
  return new Set(skipCustomer && (await named(session, skipCustomer, true)).map(({ id }) => id));
}

/** `undefined` stands for `--all`. */
async function chosenByName(
  session: Session,
  flags: ScopeFlags & { apply?: boolean },
): Promise<Workspace[] | undefined> {
  const { customer, all, below, apply } = flags;
  const { client, signal, messages, lookups } = session;
  if (below) {
    const [channel] =
      (await readIds(session, [below])) ?? findOne(await WorkspaceIndex.read(session), below, lookups);
    if (!channel) return [];
    const index = await WorkspaceIndex.below(session, channel);
    if (customer) return findCustomers(index, customer, messages, { willWrite: apply, lookups });
    index.reportUnsearched(session);
    if (index.all().length === 0) messages.tell(`${labelOf(channel)} has no customers.`);
    return index.all();
  }
  if (customer) return named(session, customer, apply);
  return all ? undefined : [await client.workspaces.get({ signal })];
}

async function named(
  session: Session,
  values: string[],
  willWrite: boolean | undefined,
): Promise<Workspace[]> {
  const { messages, lookups } = session;
  const ids = [...new Set(values.flatMap((value) => value.split(/[,\s]+/)))];
  return (
    (await readIds(session, ids)) ??
    findCustomers(await WorkspaceIndex.read(session), values, messages, { willWrite, lookups })
  );
}

/** The workspaces that a file names by id. One that cannot be found is a failure, and stops no other. */
export async function workspacesWithIds(session: Session, ids: string[]): Promise<Workspace[]> {
  const readAlone = await readIds(session, ids);
  if (readAlone) return readAlone;
  const index = await WorkspaceIndex.read(session);
  const unknown = ids.filter((id) => !index.withId(id));
  if (unknown.length > 0) {
    index.reportUnsearched(session);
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
