import type { BulkResult, WorkspaceRecord } from '../../msp/index.js';
import { pollUntil } from '../../msp/job/poll.js';
import { explain } from '../errors.js';
import type { FilterFlags } from '../flags/records.js';
import { listIn } from '../records/list-in.js';
import type { Session } from '../session.js';
import { type Action, Declined, itemKey } from './action.js';

/** What became of one record. A `note` makes it a failure. */
export interface Outcome<Item> extends WorkspaceRecord<Item> {
  status: string;
  note?: string | undefined;
}

const READ_BACK = { timeoutMs: 4000, firstWaitMs: 500 };

const NOT_SHOWN = 'The service accepted it, but its list does not show it yet. Run the command again later.';
const UNDONE =
  'This job sent it earlier, but the list does not show it. To send it again, give --job a new name.';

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

/** Lets the lists have the last word, since a 200 may have changed nothing, and a lost reply may have worked. */
export async function readBack<Item>(
  session: Session,
  flags: FilterFlags,
  action: Action<Item>,
  outcomes: Outcome<Item>[],
): Promise<void> {
  const { kind, holds } = action;
  let open = outcomes.filter(({ status }) => ['done', 'uncertain', 'unconfirmed'].includes(status));
  if (!holds || open.length === 0) return;

  async function showsAllThatWereAccepted(): Promise<boolean> {
    const workspaces = [...new Set(open.map(({ workspace }) => workspace))];
    const [listed, unread] = [new Map<string, Item>(), new Set<string>()];
    for await (const each of listIn(
      session,
      { workspaces },
      (client, options) => kind.list(client, flags, options),
      unread,
    ))
      listed.set(itemKey(kind, each), each.record);
    open = open.filter((outcome) => {
      const isShown = !unread.has(outcome.workspace.id) && holds?.(listed.get(itemKey(kind, outcome)));
      if (isShown) Object.assign(outcome, { status: 'done', note: undefined });
      return isShown === false;
    });
    return !open.some(({ status }) => status === 'done');
  }
  // After Ctrl-C nothing more is read, and the replies stand.
  if (session.signal.aborted) return;
  await pollUntil(showsAllThatWereAccepted, { ...READ_BACK, signal: session.signal }).catch(
    (error: unknown) => session.messages.fail(error),
  );
  for (const outcome of open)
    if (outcome.status === 'done') Object.assign(outcome, { status: 'unconfirmed', note: NOT_SHOWN });
}
