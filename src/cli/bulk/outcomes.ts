import type { BulkResult, WorkspaceRecord } from '../../msp/index.js';
import { pollUntil } from '../../msp/job/poll.js';
import { explain } from '../errors.js';
import type { FilterFlags } from '../flags/records.js';
import type { Session } from '../session.js';
import { type Action, Declined, itemKey } from './action.js';
import { type Lists, readLists } from './read-lists.js';

/** What became of one record. A `note` makes it a failure. */
export interface Outcome<Item> extends WorkspaceRecord<Item> {
  status: string;
  note?: string | undefined;
}

const READ_BACK = { timeoutMs: 4000, firstWaitMs: 500 };

const NOT_SHOWN = 'The service accepted it, but its list does not show it yet. Run the command again later.';
const UNDONE =
  'This job sent it earlier, but the list does not show it. Run the command again later, or to send it again, give --job a new name.';

export function outcomeOf<Item>(
  action: Action<Item>,
  target: WorkspaceRecord<Item>,
  { status, error }: BulkResult,
): Outcome<Item> {
  if (error instanceof Declined) return { ...target, status: error.status, note: error.message };
  if (status === 'failed' || status === 'uncertain') return { ...target, status, note: explain(error) };
  if (status === 'already_done' && action.holds?.(target.record) === false)
    return { ...target, status: 'unconfirmed', note: UNDONE };
  return { ...target, status: status === 'not_attempted' && !error ? 'planned' : status };
}

/** Whether the lists show the action's effect on a record, or `undefined` if they cannot tell. */
function isShown<Item>(
  { kind, holds }: Action<Item>,
  { records, unread }: Lists<Item>,
  target: WorkspaceRecord<Item>,
): boolean | undefined {
  if (unread.has(target.workspace.id)) return undefined;
  const listed = records.get(itemKey(kind, target))?.map(({ record }) => record) ?? [undefined];
  const verdicts = listed.map((record) => holds?.(record));
  if (verdicts.includes(false)) return false;
  return verdicts.includes(undefined) ? undefined : true;
}

/** Lets the lists have the last word, since a 200 may have changed nothing, and a lost reply may have worked. */
export async function readBack<Item>(
  session: Session,
  flags: FilterFlags,
  action: Action<Item>,
  outcomes: Outcome<Item>[],
): Promise<void> {
  let notShown = outcomes.filter(({ status }) => ['done', 'uncertain', 'unconfirmed'].includes(status));
  if (!action.holds || notShown.length === 0) return;

  async function showsAllThatWereAccepted(): Promise<boolean> {
    const workspaces = [...new Set(notShown.map(({ workspace }) => workspace))];
    const lists = await readLists(session, { workspaces }, action.kind, flags);
    for (const outcome of notShown)
      if (isShown(action, lists, outcome)) Object.assign(outcome, { status: 'done', note: undefined });
    // Where a list cannot tell, the reply stands.
    notShown = notShown.filter((outcome) => isShown(action, lists, outcome) === false);
    return !notShown.some(({ status }) => status === 'done');
  }
  // After Ctrl-C nothing more is read, and the replies stand.
  if (session.signal.aborted) return;
  await pollUntil(showsAllThatWereAccepted, { ...READ_BACK, signal: session.signal }).catch(
    (error: unknown) => session.messages.fail(error),
  );
  for (const outcome of notShown)
    if (outcome.status === 'done') Object.assign(outcome, { status: 'unconfirmed', note: NOT_SHOWN });
}
