import * as z from 'zod';
import { optionName, words } from '../../errors/words.js';
import type { Workspace } from '../../index.js';
import { invalidOption } from '../../schema/check.js';
import { callback, strictObject, Text } from '../../schema/validation.js';
import { type Store, StoreOption } from '../../state/store.js';
import type { ChangeStatus } from '../apply/change.js';
import { changeShape, SettleMs } from '../apply/options.js';
import type { WorkspaceRecord } from '../workspaces/list-across.js';

/** What an action takes: a list such as `listDevices` gives, or any entries of one. */
export type RecordsToActOn<Item> = (
  | Iterable<WorkspaceRecord<Item>>
  | AsyncIterable<WorkspaceRecord<Item>>
) & {
  readonly coverage?: ReadonlyMap<string, 'read' | 'failed'>;
};

export type Coverage = NonNullable<RecordsToActOn<unknown>['coverage']>;

/** An unfinished job of the same action, which has or may have sent it to `count` of the records that are due. */
export interface UnfinishedJob {
  job: string;
  count: number;
}

/** The options of `actOnDevices`, `actOnTickets` and `actOnUsers`. */
export interface ActionOptions<Item> extends z.input<z.ZodObject<typeof changeShape>> {
  /** Keeps the record of jobs, such as `fileStore(folder)` from `workspace-security-sdk/stores`. */
  store: Store;
  /** A job with a name acts on each record once, however often it is run, until the opposite is sent to that record. */
  job?: string | undefined;
  /** Continues the latest unfinished job of this action, or starts one if there is none. */
  resume?: boolean | undefined;
  /** Starts a new job, which **acts again** on what an unfinished one has done. */
  again?: boolean | undefined;
  /** How long to wait for a list to show a change. The default is 10,000. */
  settleMs?: number | undefined;
  /** Hears what is still due, if anything is, before anything is sent. Throw to stop. */
  confirm?: ((due: WorkspaceRecord<Item>[]) => unknown) | undefined;
  /** Asked in place of `resume` or `again`, only if the choice matters. */
  onUnfinished?: ((unfinished: UnfinishedJob) => Promise<'resume' | 'again'>) | undefined;
}

export const ActionOptions = strictObject({
  ...changeShape,
  store: StoreOption,
  job: Text.optional(),
  resume: z.boolean().optional(),
  again: z.boolean().optional(),
  settleMs: SettleMs,
  confirm: callback<(due: unknown[]) => unknown>().optional(),
  onUnfinished: callback<(unfinished: UnfinishedJob) => Promise<'resume' | 'again'>>().optional(),
});
export type ActionSettings = z.output<typeof ActionOptions> & { operation: string };

export function checkOneChoice(settings: ActionSettings): void {
  const [first, second] = (['job', 'resume', 'again'] as const).filter((name) => settings[name]);
  if (first && second)
    throw invalidOption(
      settings.operation,
      first,
      words`cannot be used with ${optionName(second)}. Keep one`,
    );
}

/** What became of one record. */
export interface ActionResult<Item> {
  workspace: Workspace;
  record: Item;
  status: ChangeStatus;
  /** Why it does not hold. */
  error?: unknown;
}

/** What one run of an action did. */
export interface ActionReport<Item> {
  /** Whether the list was read completely, and the action holds for every record or, in a dry run, is planned. */
  ok: boolean;
  /** For `readJob`. There is none if no job has run, as when nothing was due. */
  job: string | undefined;
  /** In the order of the records. */
  results: ActionResult<Item>[];
  /** In a dry run: a real run needs `resume` or `again`, because of this job. */
  unfinished?: UnfinishedJob | undefined;
  /** What stopped the run, or else what the list threw. */
  error?: unknown;
}
