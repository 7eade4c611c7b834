import { runBulk, type WorkspaceRecord } from '../../msp/index.js';
import { holds } from '../../msp/job/status.js';
import { valueAt } from '../output/columns.js';
import { OutputClosed } from '../output/destination.js';
import { summarize } from '../output/summary.js';
import { shown } from '../records/kinds.js';
import { labelOf, ownerOf } from '../scope.js';
import type { Session } from '../session.js';
import { type Action, idOf, itemKey } from './action.js';
import { findTargets, type TargetFlags, type Targets } from './find-targets.js';
import { JobRun } from './job-run.js';
import { type Outcome, outcomeOf, readBack } from './outcomes.js';

/** The runner of `devices`, `tickets` and `users`: it finds the records, asks, acts once on each, and prints what came of it. */
export async function runAction<Item extends object>(
  session: Session,
  flags: TargetFlags,
  action: Action<Item>,
  ids: string[] = [],
): Promise<void> {
  const { client, messages, results } = session;
  const { kind } = action;
  const found = await findTargets(session, flags, action, ids);
  const holdsAlready = ({ record }: WorkspaceRecord<Item>): boolean => action.holds?.(record) === true;
  const due = found.targets.filter((target) => !holdsAlready(target));
  const keyOf = (target: WorkspaceRecord<Item>): string => itemKey(kind, target);

  const job = await JobRun.find(
    session,
    [kind.name, action.id[0], action.id[1], action.id[2] ?? ''],
    flags.job,
  );
  reportMissing(session, action, found, job);
  if (flags.apply && due.length > 0) {
    await askFirst(
      session,
      action,
      due.filter((target) => job.attempts.get(keyOf(target)) !== 'done'),
    );
    await job.begin([...due.map(keyOf), ...found.unread]);
  }

  const report = await runBulk({
    ...session.job,
    name: job.recordName,
    key: (target) => job.keyOf(keyOf(target)),
    store: session.store(),
    items: due,
    run: ({ workspace, record }, options) => action.send(client.forWorkspace(workspace.id), record, options),
    dryRun: !flags.apply || due.length === 0,
    retryUncertain: flags.retryUncertain ?? action.isRepeatable,
    onWait: (ended) => void messages.during('Waiting for another run of this job.', ended),
  });
  if ('error' in report) messages.fail(report.error);
  const sent = report.results.map((result, at) =>
    outcomeOf(action, due[at] as WorkspaceRecord<Item>, result),
  );
  if (flags.apply) await readBack(session, flags, action, sent);

  // Records that need nothing are shown only if they were asked for by name.
  const isNamed = flags.from !== undefined || ids.length > 0;
  const settled = found.targets.filter(holdsAlready).map((target) => ({ ...target, status: 'already_done' }));
  const outcomes = isNamed ? [...sent, ...settled] : sent;
  await print(session, action, outcomes);
  if (outcomes.length === 0 && messages.isSuccess)
    messages.tell(
      flags.from
        ? `${flags.from} names no ${kind.name} to act on.`
        : `No ${kind.name} match and need it. Check the filters.`,
    );
  if (sent.some(({ status }) => status === 'already_done'))
    messages.tell(
      `The job ${job.name} skips the ${kind.name} that it has done. To do them again, give --job a new name.`,
    );
  if (sent.some(({ status }) => status === 'uncertain') && !action.isRepeatable)
    messages.tell(
      'What is uncertain may have been done. Check it, and to send it again, add --retry-uncertain.',
    );

  // Only a run that will exit with 0 finishes its job. After any other, a rerun must not start over.
  await results.end().catch(unlessClosed);
  const done = new Set([...sent, ...settled].filter(holds).map(keyOf));
  if (flags.apply) await job.end((pending) => done.has(pending) || isGone(pending, found));
}

/** Whether an item, or a workspace that an earlier run could not read, was looked for and has nothing left to do. */
function isGone<Item>(pending: string, { read, unread, listed }: Targets<Item>): boolean {
  const [workspaceId = ''] = pending.split('/');
  return read.has(workspaceId) && !unread.has(workspaceId) && !listed.has(pending);
}

/** A record that this job has removed is rightly gone. */
function reportMissing<Item>(
  { messages }: Session,
  action: Action<Item>,
  { missing }: Targets<Item>,
  job: JobRun,
): void {
  const sent = [...job.attempts].filter(([, status]) => status !== 'failed').map(([item]) => item);
  for (const { workspaceId, id } of missing) {
    const ending = `${workspaceId ?? ''}/${idOf(action.kind, id)}`;
    if (action.holds?.(undefined) !== false && sent.some((item) => item.endsWith(ending)))
      messages.tell(`${id} is gone already.`);
    else
      messages.fail(
        `${id} is not among the ${action.kind.name} of ${workspaceId ?? 'these customers'}. Check its spelling, or look for it with list.`,
      );
  }
}

async function askFirst<Item>(
  session: Session,
  { harm, kind }: Action<Item>,
  targets: WorkspaceRecord<Item>[],
): Promise<void> {
  const [first] = targets;
  if (!harm || !first) return;
  const { size } = new Set(targets.map(({ workspace }) => workspace.id));
  const what = targets.length === 1 ? kind.labelOf(first.record) : `${targets.length} ${kind.name}`;
  await session.confirm(
    `This will ${harm} ${what} at ${size === 1 ? labelOf(first.workspace) : `${size} customers`}.`,
  );
}

async function print<Item extends object>(
  { messages, results }: Session,
  { kind }: Action<Item>,
  outcomes: Outcome<Item>[],
): Promise<void> {
  const records = outcomes.map(({ workspace, record, status, note }) => {
    if (note) messages.fail(note, `${labelOf(workspace)}: ${kind.labelOf(record)}: ${status}`);
    const fields = kind.actionColumns.map((column) => [column, valueAt(shown(kind, record), column) ?? null]);
    return { ...ownerOf(workspace), ...Object.fromEntries(fields), status, note: note ?? null };
  });
  await results
    .write(records, ['customer', 'workspaceId', ...kind.actionColumns, 'status', 'note'])
    .catch(unlessClosed);
  if (records.length > 0) messages.tell(summarize(records));
}

/** A reader that has seen enough, as `head` has, changes nothing about the job. */
function unlessClosed(error: unknown): void {
  if (!(error instanceof OutputClosed)) throw error;
}
