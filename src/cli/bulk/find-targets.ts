import type { CallOptions, SecurityApiClient } from '../../index.js';
import type { WorkspaceRecord } from '../../msp/index.js';
import { BadInput } from '../errors.js';
import type { GlobalFlags } from '../flags/global.js';
import type { ActionFlags, FilterFlags } from '../flags/records.js';
import type { ScopeFlags } from '../flags/shared.js';
import { listIn } from '../records/list-in.js';
import { Selection } from '../records/selection.js';
import { scopeOf } from '../scope.js';
import type { Session } from '../session.js';
import { type Action, idOf, itemKey } from './action.js';
import { type Named, readFrom } from './from-file.js';

export type TargetFlags = ScopeFlags & FilterFlags & ActionFlags & Pick<GlobalFlags, 'envFile'>;

export interface Targets<Item> {
  targets: WorkspaceRecord<Item>[];
  /** The records that were named, and are in no list. */
  missing: Named[];
  /** The ids of the workspaces whose list was read to its end, and of those that failed. */
  read: Set<string>;
  unread: Set<string>;
  /** The key of every record in those lists, chosen or not. */
  listed: Set<string>;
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
  if (!flags.from && !flags.customer && !flags.all && !flags.below)
    throw new BadInput(`Say whose ${kind.name}, with --customer or --all, or name them in --from.`);
  const found: Targets<Item> = {
    targets: [],
    missing: [],
    read: new Set(),
    unread: new Set(),
    listed: new Set(),
  };
  const fromFile = flags.from
    ? await readFrom(session, flags.from, kind.idField, flags.envFile?.[0])
    : undefined;
  if (fromFile?.length === 0) return found;

  const scope = await scopeOf(
    session,
    fromFile ? { customer: [...new Set(fromFile.map(({ workspaceId }) => workspaceId))] } : flags,
  );
  const { workspaces = [] } = scope;
  if (action.create && !fromFile && workspaces.length !== 1)
    throw new BadInput('A user is added to one customer. Name it with one --customer.');
  const named: Named[] = fromFile ?? ids.map((id) => ({ id }));
  const keyOf = ({ workspaceId = '', id }: Named): string => `${workspaceId}/${idOf(kind, id)}`;
  const unseen = new Map(named.map((each) => [keyOf(each), each]));
  const wanted = new Set(unseen.keys());
  const selection = new Selection(kind.filters(flags));

  async function* list(client: SecurityApiClient, options: CallOptions): AsyncGenerator<Item> {
    yield* kind.list(client, flags, options);
    found.read.add(String(client.workspace));
  }
  for await (const target of listIn(session, scope, list, found.unread)) {
    found.listed.add(itemKey(kind, target));
    const key = keyOf({
      workspaceId: fromFile && target.workspace.id,
      id: String(target.record[kind.idField]),
    });
    unseen.delete(key);
    if ((wanted.size === 0 || wanted.has(key)) && selection.takes(target.record)) found.targets.push(target);
  }
  selection.report(session.messages, flags.apply === true);

  for (const each of unseen.values()) {
    const workspace =
      workspaces.find(({ id }) => id === each.workspaceId) ??
      (workspaces.length === 1 ? workspaces[0] : undefined);
    if (workspace && found.unread.has(workspace.id)) continue;
    if (workspace && action.create) found.targets.push({ workspace, record: action.create(each.id) });
    else found.missing.push(each);
  }
  // The service may hold one address twice, in two letter cases.
  found.targets = [...new Map(found.targets.map((target) => [itemKey(kind, target), target])).values()];
  return found;
}
