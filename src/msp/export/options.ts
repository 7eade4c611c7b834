import * as z from 'zod';
import type { AuditLogRecord, Ticket, Workspace } from '../../index.js';
import { callback, strictObject, Text } from '../../schema/validation.js';
import { LeaseMs } from '../../state/lease.js';
import { type Store, StoreOption } from '../../state/store.js';
import { jobShape } from '../job/options.js';
import { targetShape } from '../workspaces/targets.js';

const DEFAULT_LEASE_MS = 60_000;

/** The lists that can be exported, and the record of each. */
export interface ExportedLists {
  auditLogs: AuditLogRecord;
  tickets: Ticket;
}

/** One record of a batch. */
export interface ExportedRecord<Item = AuditLogRecord> {
  workspaceId: string;
  /**
   * The same when a batch is repeated after a crash, so that the destination can drop the repeat. It is a digest of
   * the content, workspace and list. A record with no `id` also gets a dash and a serial, since two identical ones can
   * be two events. Serials are new after starting over and with `full`. A repeated batch gets new ones only if the
   * service reorders records of the same moment, or if all that are left of the last run's are identical.
   */
  key: string;
  record: Item;
}

const sharedShape = { ...jobShape, workspaces: targetShape.workspaces };

/** The options of `exportNew`. */
export interface ExportOptions<List extends keyof ExportedLists = keyof ExportedLists>
  extends z.input<z.ZodObject<typeof sharedShape>> {
  list: List;
  /** Keeps the checkpoints, such as `fileStore(folder)` from `workspace-security-sdk/stores`. */
  store: Store;
  /**
   * Takes records of one workspace. Resolve only once they are safe, and give it a timeout: the run holds the
   * workspace until it settles. Calls for different workspaces overlap. A batch is from one page, and records do not
   * come in order of time.
   */
  write: (batch: ExportedRecord<ExportedLists[List]>[]) => unknown;
  /** Give each destination its own, so that each gets every record. The default is `default`. */
  name?: string | undefined;
  /** Reads every record, new or not. It is the only way to see changes to old tickets. */
  full?: boolean | undefined;
  /**
   * How long a run that was killed keeps others out of the workspaces that it had open. A run waits a little longer
   * than this for a workspace that another holds. The default is 60,000.
   */
  leaseMs?: number | undefined;
  /** Called when such a wait begins. `ended` resolves when it is over, for whatever reason. */
  onWait?: ((workspace: Workspace, ended: Promise<void>) => void) | undefined;
}

export const ExportOptions = strictObject({
  list: z.enum(['auditLogs', 'tickets']),
  store: StoreOption,
  write: callback<(batch: ExportedRecord[]) => unknown>(),
  name: z._default(Text, 'default'),
  full: z._default(z.boolean(), false),
  leaseMs: z._default(LeaseMs, DEFAULT_LEASE_MS),
  onWait: z.optional(callback<NonNullable<ExportOptions['onWait']>>()),
  ...sharedShape,
});
export type ExportSettings = z.output<typeof ExportOptions>;
