import type { Workspace } from '../../index.js';
import type { WorkspaceRecord } from '../../msp/index.js';
import { BadInput } from '../errors.js';
import type { GlobalFlags } from '../flags/global.js';
import type { ActionFlags, FilterFlags } from '../flags/records.js';
import type { ScopeFlags } from '../flags/shared.js';
import { Selection } from '../records/selection.js';
import { scopeOf, workspacesWithIds } from '../scope.js';
import type { Session } from '../session.js';
import { type Action, itemKey, keyOfId } from './action.js';
import { readFrom } from './from-file.js';
import { type Lists, readLists } from './read-lists.js';

export type TargetFlags = ScopeFlags & FilterFlags & ActionFlags & Pick<GlobalFlags, 'envFile'>;

/** A record that the user named. Without a workspace, it may be in any that the flags choose. */
export interface NamedRecord {
  id: string;
  workspace?: Workspace | undefined;
}

/** Where the user asked to act, and on which records, if they are named. */
interface Choice {
  scope: { workspaces?: Workspace[] };
  named: NamedRecord[] | undefined;
}

export interface Targets<Item> {
  /** The chosen records that may need the action. */
  due: WorkspaceRecord<Item>[];
  /** Those whose list shows that they do not. */
  alreadySo: WorkspaceRecord<Item>[];
  /** The records that were named, and are in no list. */
  missing: NamedRecord[];
  lists: Lists<Item>;
}

/** The records that the flags and `ids` choose. Each list is read to its end first, because an action can shift its pages. */
export async function findTargets<Item>(
  session: Session,
  flags: TargetFlags,
  action: Action<Item>,
  ids: string[],
): Promise<Targets<Item>> {
  const { kind } = action;
  if (flags.from && ids.length > 0)
    throw new BadInput(`Name the ${kind.name} either on the command line or in --from.`);
  const { scope, named } = flags.from
    ? await choiceInFile(session, flags.from, kind.idField, flags.envFile?.[0])
    : await choiceOnLine(session, flags, action, ids);
  const lists = await readLists(session, scope, kind, flags);
  const { found, missing } = named
    ? lookUp(named, lists, action)
    : { found: [...lists.records.values()].flat(), missing: [] };

  const selection = new Selection(kind.filters(flags));
  const chosen = found.filter(({ record }) => selection.takes(record));
  selection.report(session.messages, flags.apply === true);

  // Each key is acted on once. It is due if any of its records is.
  const byKey = (targets: WorkspaceRecord<Item>[]) =>
    new Map(targets.map((target) => [itemKey(kind, target), target]));
  const due = byKey(chosen.filter(({ record }) => !action.holds?.(record)));
  const alreadySo = byKey(chosen.filter((target) => !due.has(itemKey(kind, target))));
  return { due: [...due.values()], alreadySo: [...alreadySo.values()], missing, lists };
}

async function choiceOnLine<Item>(
  session: Session,
  flags: TargetFlags,
  { kind, create }: Action<Item>,
  ids: string[],
): Promise<Choice> {
  if (!flags.customer && !flags.all && !flags.below)
    throw new BadInput(`Say whose ${kind.name}, with --customer or --all, or name them in --from.`);
  const scope = await scopeOf(session, flags);
  const workspace = scope.workspaces?.length === 1 ? scope.workspaces[0] : undefined;
  if (create && !workspace)
    throw new BadInput('A user is added to one customer. Name it with one --customer.');
  return { scope, named: ids.length > 0 ? ids.map((id) => ({ id, workspace })) : undefined };
}

async function choiceInFile(
  session: Session,
  file: string,
  idField: string,
  envFile: string | undefined,
): Promise<Choice> {
  const rows = await readFrom(session, file, idField, envFile);
  const workspaces = await workspacesWithIds(session, [...new Set(rows.map((row) => row.workspaceId))]);
  const byId = new Map(workspaces.map((workspace) => [workspace.id, workspace]));
  const named = rows.map(({ id, workspaceId }) => ({ id, workspace: byId.get(workspaceId) }));
  // A workspace that does not exist has been reported.
  return { scope: { workspaces }, named: named.filter(({ workspace }) => workspace) };
}

/** Finds each named record in the lists, or makes it if the action adds records. */
function lookUp<Item>(
  named: NamedRecord[],
  { records, read, unread }: Lists<Item>,
  { kind, create }: Action<Item>,
): { found: WorkspaceRecord<Item>[]; missing: NamedRecord[] } {
  const found: WorkspaceRecord<Item>[] = [];
  const missing: NamedRecord[] = [];
  for (const { id, workspace } of named) {
    const workspaceIds = workspace ? [workspace.id] : [...read];
    const listed = workspaceIds.flatMap((workspaceId) => records.get(keyOfId(kind, workspaceId, id)) ?? []);
    found.push(...listed);
    // A list that failed says nothing of what it lacks.
    if (listed.length > 0 || (workspace && unread.has(workspace.id))) continue;
    if (workspace && create) found.push({ workspace, record: create(id) });
    else missing.push({ id, workspace });
  }
  return { found, missing };
}
