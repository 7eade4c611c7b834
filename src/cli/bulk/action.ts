import type { SecurityApiClient } from '../../index.js';
import type { BulkCallOptions, WorkspaceRecord } from '../../msp/index.js';
import type { ActionKind } from '../records/kinds.js';

/** One thing that a command does to many records. */
export interface Action<Item> {
  kind: ActionKind<Item>;
  /** Stored data is found under these. Values of one action undo each other, as `enable` and `disable` do. */
  id: [action: string, value: string, detail?: string];
  send(client: SecurityApiClient, item: Item, options: BulkCallOptions): Promise<unknown>;
  /** What it does, such as "restart", if a terminal should ask first. */
  harm?: string | undefined;
  /**
   * For an action whose effect shows in the list: whether this record shows it, or `undefined` if it cannot tell.
   * `item` is `undefined` for a record that has left the list.
   */
  holds?(item: Item | undefined): boolean | undefined;
  /** Whether sending it twice does what sending it once does. If so, an uncertain one is sent again unasked. */
  isRepeatable?(item: Item): boolean;
  /** Makes a record that was named and is not listed. Without this, such a record is a failure. */
  create?(id: string): Item;
}

/** The service answered with success, and its reply does not show the change. */
export class Declined extends Error {
  constructor(
    readonly status: string,
    message: string,
  ) {
    super(message);
  }
}

/** What tells records apart. Stored data is found under it. */
export const keyOfId = <Item>({ normalizeId }: ActionKind<Item>, workspaceId: string, id: string): string =>
  `${workspaceId}/${normalizeId?.(id) ?? id}`;

export const itemKey = <Item>(kind: ActionKind<Item>, { workspace, record }: WorkspaceRecord<Item>): string =>
  keyOfId(kind, workspace.id, String(record[kind.idField]));
