import type { CallOptions, SecurityApiClient, Workspace } from '../../index.js';
import type { WorkspaceRecord } from '../../msp/index.js';
import type { FilterFlags } from '../flags/records.js';
import type { ActionKind } from '../records/kinds.js';
import { listIn } from '../records/list-in.js';
import type { Session } from '../session.js';
import { itemKey } from './action.js';

/** What the lists of some workspaces hold. */
export interface Lists<Item> {
  /** By `itemKey`. A key can have several, since the service may hold one address twice. */
  records: Map<string, WorkspaceRecord<Item>[]>;
  /** The ids of the workspaces whose list was read to its end. */
  read: Set<string>;
  /** The ids of those that failed, which is reported. */
  unread: Set<string>;
}

/** Reads one kind of record in the workspaces of `scope`, or in all if it names none. */
export async function readLists<Item>(
  session: Session,
  scope: { workspaces?: Workspace[] },
  kind: ActionKind<Item>,
  flags: FilterFlags,
): Promise<Lists<Item>> {
  const lists: Lists<Item> = { records: new Map(), read: new Set(), unread: new Set() };
  async function* list(client: SecurityApiClient, options: CallOptions): AsyncGenerator<Item> {
    yield* kind.list(client, flags, options);
    lists.read.add(String(client.workspace));
  }
  for await (const listed of listIn(session, scope, list, lists.unread)) {
    const key = itemKey(kind, listed);
    lists.records.set(key, [...(lists.records.get(key) ?? []), listed]);
  }
  return lists;
}
