import { valueAt } from '../output/columns.js';
import { OutputClosed } from '../output/destination.js';
import { summarize } from '../output/summary.js';
import { type ActionKind, shown } from '../records/kinds.js';
import { labelOf, ownerOf } from '../scope.js';
import type { Session } from '../session.js';
import type { Outcome } from './outcomes.js';

/** Prints a row for each outcome, and reports those that are failures. `file` is that of `--from`. */
export async function printOutcomes<Item extends object>(
  { messages, results }: Session,
  kind: ActionKind<Item>,
  outcomes: Outcome<Item>[],
  file: string | undefined,
): Promise<void> {
  const records = outcomes.map(({ workspace, record, status, note }) => {
    if (note) messages.fail(note, `${labelOf(workspace)}: ${kind.labelOf(record)}: ${status}`);
    const fields = kind.actionColumns.map((column) => [column, valueAt(shown(kind, record), column) ?? null]);
    return { ...ownerOf(workspace), ...Object.fromEntries(fields), status, note: note ?? null };
  });
  await results
    .write(records, ['customer', 'workspaceId', ...kind.actionColumns, 'status', 'note'])
    .catch(ignoreClosedOutput);
  if (records.length > 0) messages.tell(summarize(records));
  else if (messages.isSuccess)
    messages.tell(
      file ? `${file} names no ${kind.name} to act on.` : `No ${kind.name} match the filters and need it.`,
    );
}

/** A reader that has seen enough, as `head` has, changes nothing about the job. */
export function ignoreClosedOutput(error: unknown): void {
  if (!(error instanceof OutputClosed)) throw error;
}
