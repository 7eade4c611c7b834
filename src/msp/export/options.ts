import * as z from 'zod';
import type { AuditLogRecord, Ticket, Workspace } from '../../index.js';
import { callback, strictObject, Text } from '../../schema/validation.js';
import { LeaseMs } from '../../state/lease.js';
import { StoreOption } from '../../state/store.js';
import { jobShape } from '../job/options.js';
import { targetShape } from '../workspaces/targets.js';

export const DEFAULT_NAME = 'default';

/** One record of a batch. */
export interface ExportedRecord<Item = AuditLogRecord> {
  /** The workspace's name. */
  customer: string;
  workspaceId: string;
  /** The same whenever this record is exported again, so drop repeats by it. Two identical events have two keys. */
  key: string;
  /** For a ticket: whether an earlier state of it was exported. */
  change?: 'new' | 'changed';
  record: Item;
}

export const ExportOptions = strictObject({
  list: z.enum(['auditLogs', 'tickets']),
  /** Keeps the checkpoints, such as `fileStore(folder)` from `workspace-security-sdk/stores`. */
  store: StoreOption,
  write: callback<(batch: ExportedRecord<object>[]) => unknown>(),
  /** Each name has its own checkpoints, and gets every record. */
  name: Text.optional(),
  /** Where `write` puts the records. With no `name`, it must stay the same. */
  destination: Text.optional(),
  /** Lets `destination` carry on from checkpoints that do not say where their records went. */
  holdsEarlierRecords: z.boolean().optional(),
  /** Exports every record again, under the same keys. */
  full: z.boolean().default(false),
  /** Hands `write` what is new, and changes nothing in the store. */
  preview: z.boolean().default(false),
  /** How long a run that was killed keeps others waiting for the workspaces that it had open. The default is 60,000. */
  leaseMs: LeaseMs.default(60_000),
  /** Called when a wait for another run begins. */
  onWait: callback<(workspace: Workspace) => void>().optional(),
  ...jobShape,
  /** Ids, workspaces, or entries of an earlier result. The default is the client's workspace and all below it. */
  workspaces: targetShape.workspaces,
  skipCustomers: targetShape.skipCustomers,
});
export type ExportSettings = z.output<typeof ExportOptions>;

/** The options of `exportNew`. */
export interface ExportOptions<List extends 'auditLogs' | 'tickets' = 'auditLogs' | 'tickets'>
  extends Omit<z.input<typeof ExportOptions>, 'list' | 'write'> {
  list: List;
  /**
   * Takes records of one workspace, in no order of time. Resolve only once they are safe, and give it a timeout: the
   * run holds the workspace until it settles. Calls for different workspaces overlap.
   */
  write: (batch: ExportedRecord<List extends 'tickets' ? Ticket : AuditLogRecord>[]) => unknown;
}
