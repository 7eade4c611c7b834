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
  /** For an action whose effect shows in the list. It gets `undefined` for a record that is gone, and gives it if it cannot tell. */
  holds?(item: Item | undefined): boolean | undefined;
  /** Sending it twice does what sending it once does, so an uncertain one is sent again unasked. */
  isRepeatable?: boolean;
  /** Makes a record that was named and is not listed. Without this, such a record is a failure. */
  create?(id: string): Item;
}

/** The service answered with success, and its reply says that the change was not made. */
export class Declined extends Error {
  constructor(
    readonly status: string,
    message: string,
  ) {
    super(message);
  }
}

export const idOf = <Item>({ normalizeId }: ActionKind<Item>, id: unknown): string =>
  normalizeId?.(String(id)) ?? String(id);

/** Stored data is found under this. */
export const itemKey = <Item>(kind: ActionKind<Item>, { workspace, record }: WorkspaceRecord<Item>): string =>
  `${workspace.id}/${idOf(kind, record[kind.idField])}`;
