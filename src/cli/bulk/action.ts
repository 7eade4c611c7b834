import type { SecurityApiClient } from '../../index.js';
import type {
  ActionOptions,
  ActionReport,
  ListAcrossOptions,
  RecordList,
  RecordsToActOn,
} from '../../msp/index.js';
import type { ActionFlags } from '../flags/actions.js';
import type { GlobalFlags } from '../flags/global.js';
import type { FilterFlags } from '../flags/records.js';
import type { ScopeFlags } from '../flags/shared.js';

export type TargetFlags = ScopeFlags &
  FilterFlags &
  ActionFlags &
  Pick<GlobalFlags, 'envFile' | 'fields' | 'sort'>;

/** How one kind of record is chosen and shown. */
export interface Kind<Item> {
  name: 'devices' | 'tickets' | 'users';
  list(client: SecurityApiClient, filters: ListAcrossOptions): RecordList<Item>;
  /** What names a record on the command line and in `--from`. */
  idField: keyof Item & string;
  /** One spelling for each id. */
  normalizeId?(id: string): string;
  /** Its columns in the results. It is also given an empty record, for their names. */
  show(item: Partial<Item>): object;
  /** What a message calls it. */
  labelOf(item: Item): string;
}

/** One thing that a command does to many records. */
export interface Action<Item> {
  kind: Kind<Item>;
  act(records: RecordsToActOn<Item>, options: ActionOptions<Item>): Promise<ActionReport<Item>>;
  /** What it does, such as "restart", if a terminal should ask first. */
  harm?: string | undefined;
  /** For an action that can take a record out of its list: the `action` of its jobs. */
  removesAs?: string | undefined;
  /** For an action that adds records: makes the one that was named. */
  create?(id: string, name: string | undefined): Item;
}
