import { runBulk, type WorkspaceRecord } from '../../msp/index.js';
import { holds } from '../../msp/job/status.js';
import { labelOf } from '../scope.js';
import type { Session } from '../session.js';
import { type Action, itemKey, keyOfId } from './action.js';
import { readRunStart } from './choose-job.js';
import { findTargets, type TargetFlags, type Targets } from './find-targets.js';
import { JobRun } from './job-run.js';
import { type Outcome, outcomeOf, readBack } from './outcomes.js';
import { ignoreClosedOutput, printOutcomes } from './print-outcomes.js';
import type { Lists } from './read-lists.js';

/** What the steps of one run share. */
interface Run<Item> extends Targets<Item> {
  session: Session;
  flags: TargetFlags;
  action: Action<Item>;
  job: JobRun;
}

/** The runner of `devices`, `tickets` and `users`: it finds the records, asks, acts once on each, and prints what came of it. */
export async function runAction<Item extends object>(
  session: Session,
  flags: TargetFlags,
  action: Action<Item>,
  ids: string[] = [],
): Promise<void> {
  const { kind } = action;
  const start = await readRunStart(session);
  const targets = await findTargets(session, flags, action, ids);
  const [name, value, detail = ''] = action.id;
  const job = await JobRun.find(session, [kind.name, name, value, detail], flags.job, start);
  const run: Run<Item> = { session, flags, action, job, ...targets };

  reportMissing(run);
  if (flags.apply && run.due.length > 0) {
    await askFirst(run);
    await job.begin([...run.due.map((target) => itemKey(kind, target)), ...run.lists.unread]);
  }
  const outcomes = await send(run);
  if (flags.apply) await readBack(session, flags, action, outcomes);

  // Records that need nothing are shown only if they were asked for by name.
  const alreadySo = run.alreadySo.map((target) => ({ ...target, status: 'already_done' }));
  const shown = flags.from || ids.length > 0 ? [...outcomes, ...alreadySo] : outcomes;
  await printOutcomes(session, kind, shown, flags.from);

  const done = new Set([...outcomes, ...alreadySo].filter(holds).map((target) => itemKey(kind, target)));
  const isSettled = (key: string): boolean => done.has(key) || isGone(key, run.lists, flags);
  adviseOnRerun(run, outcomes, isSettled);

  // Only a run that will exit with 0 finishes its job. After any other, a rerun must not start over.
  await session.results.end().catch(ignoreClosedOutput);
  if (flags.apply) await job.end(isSettled);
}

/** A record that is in no list is a failure, unless it is this job's action that took it off. */
function reportMissing<Item>({ session: { messages }, action, job, missing, lists }: Run<Item>): void {
  const { kind } = action;
  const mayLeaveTheList = action.holds?.(undefined) !== false;
  const wasSent = (key: string): boolean => job.attempts.has(key) && job.attempts.get(key) !== 'failed';
  for (const { id, workspace } of missing) {
    const workspaceIds = workspace ? [workspace.id] : [...lists.read];
    if (mayLeaveTheList && workspaceIds.some((workspaceId) => wasSent(keyOfId(kind, workspaceId, id))))
      messages.tell(`${id} is gone already.`);
    else
      messages.fail(
        `${id} is not among the ${kind.name} of ${workspace ? labelOf(workspace) : 'these customers'}. Check its spelling, or look for it with list.`,
      );
  }
}

async function askFirst<Item>({ session, action: { harm, kind }, job, due }: Run<Item>): Promise<void> {
  const targets = due.filter((target) => job.attempts.get(itemKey(kind, target)) !== 'done');
  const [first] = targets;
  if (!harm || !first) return;
  const { size } = new Set(targets.map(({ workspace }) => workspace.id));
  const what = targets.length === 1 ? kind.labelOf(first.record) : `${targets.length} ${kind.name}`;
  await session.confirm(
    `This will ${harm} ${what} at ${size === 1 ? labelOf(first.workspace) : `${size} customers`}.`,
  );
}

/** Sends the action to each record that is due and that the job has not done. Without `--apply`, it only reads the job's record. */
async function send<Item>({ session, flags, action, job, due }: Run<Item>): Promise<Outcome<Item>[]> {
  const { client, messages } = session;
  const report = await runBulk({
    ...session.job,
    name: job.recordName,
    key: (target) => job.keyOf(itemKey(action.kind, target)),
    store: session.store,
    items: due,
    run: ({ workspace, record }, options) => action.send(client.forWorkspace(workspace.id), record, options),
    dryRun: !flags.apply || due.length === 0,
    retryUncertain: flags.retryUncertain ?? due.every(({ record }) => action.isRepeatable?.(record)),
    onWait: (ended) => void messages.during('Waiting for another run of this job.', ended),
  });
  if ('error' in report) messages.fail(report.error);
  return report.results.map((result, at) => outcomeOf(action, due[at] as WorkspaceRecord<Item>, result));
}

/** Says how to send again what this run would not. */
function adviseOnRerun<Item>(
  { session: { messages }, flags, action, job }: Run<Item>,
  outcomes: Outcome<Item>[],
  isSettled: (key: string) => boolean,
): void {
  const { name } = action.kind;
  if (outcomes.some(({ status }) => status === 'already_done')) {
    const skips = `The job ${job.name} skips the ${name} that it has done. To do them again, give --job a new name.`;
    // This morning's scan of one PC is not last night's scan of all, which only failed elsewhere.
    const mayBeNewRequest = !flags.job && job.leftOver.length > 0 && !job.leftOver.some(isSettled);
    if (flags.apply && messages.isSuccess && mayBeNewRequest)
      messages.fail(`${skips} It is unfinished because of other ${name}, which this run did not choose.`);
    else messages.tell(skips);
  }
  if (outcomes.some(({ status, record }) => status === 'uncertain' && !action.isRepeatable?.(record)))
    messages.tell(
      'What is uncertain may have been done. Check it, and to send it again, add --retry-uncertain.',
    );
}

/** Whether a record, or a workspace that an earlier run could not read, was looked for and has nothing left to do. */
function isGone<Item>(key: string, { records, read, unread }: Lists<Item>, flags: TargetFlags): boolean {
  const [workspaceId = ''] = key.split('/');
  // A customer that was archived is in no list at all.
  const readEveryCustomer = flags.all && !flags.below && unread.size === 0;
  const wasLookedFor = readEveryCustomer || (read.has(workspaceId) && !unread.has(workspaceId));
  return wasLookedFor && !records.has(key);
}
