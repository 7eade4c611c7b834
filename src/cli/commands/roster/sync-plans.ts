import type { Workspace } from '../../../index.js';
import {
  applyUserSync,
  type UserSyncChange,
  type UserSyncPlan,
  type UserSyncResult,
} from '../../../msp/index.js';
import { explain } from '../../errors.js';
import { summarize } from '../../output/summary.js';
import { labelOf, nameOf } from '../../scope.js';
import type { Session } from '../../session.js';

export interface CustomerSync {
  workspace: Workspace;
  plan: UserSyncPlan;
}

const COLUMNS = ['customer', 'workspaceId', 'action', 'email', 'status', 'note'];

const WAITING =
  'Still working. The run waits for any other run on the same customer, and until the list of users shows the changes.';

export function printNotes({ messages }: Session, { workspace, plan }: CustomerSync): void {
  for (const { message } of plan.warnings) messages.tell(`${labelOf(workspace)}: warning: ${message}`);
  for (const problem of plan.problems) messages.fail(problem, labelOf(workspace));
}

function workspaceFinder(syncs: CustomerSync[]): (change: UserSyncChange) => Workspace {
  const byId = new Map(syncs.map(({ workspace }) => [workspace.id, workspace]));
  return ({ workspaceId }) => byId.get(workspaceId) ?? { id: workspaceId };
}

/** Prints the changes. Those that did not hold are reported as failures. */
export async function printChanges(
  { messages, results, signal }: Session,
  syncs: CustomerSync[],
  changes: UserSyncResult[],
  dryRun?: boolean,
): Promise<void> {
  const workspaceOf = workspaceFinder(syncs);
  const rows = changes.map((change) => {
    const { action, email, status, error } = change;
    const workspace = workspaceOf(change);
    const note = error === undefined || error === signal.reason ? null : explain(error);
    // What stopped a run is reported once, not for each person.
    if (note)
      messages.fail(error, labelOf(workspace) + (status === 'not_attempted' ? '' : `: ${action} ${email}`));
    return { customer: nameOf(workspace), workspaceId: workspace.id, action, email, status, note };
  });
  messages.tell(summarize(rows, dryRun));
  // After Ctrl-C, thousands of such rows would push what was done off the screen.
  const printed = results.format === 'table' ? rows.filter(({ status }) => status !== 'not_attempted') : rows;
  await results.write(printed, COLUMNS);
}

/** Applies the plans as one job, and prints what came of it. */
export async function applySyncs(
  session: Session,
  syncs: CustomerSync[],
  { dryRun, retryUncertain }: { dryRun?: boolean; retryUncertain?: boolean } = {},
): Promise<void> {
  const { client, store, messages } = session;
  let endWait = messages.beginWait(WAITING);
  async function confirm(due: UserSyncChange[]): Promise<void> {
    const leavers = due.filter(({ action }) => action === 'unprotect');
    if (!leavers[0]) return;
    const { size } = new Set(leavers.map(({ workspaceId }) => workspaceId));
    const who = leavers.length === 1 ? '1 user' : `${leavers.length} users`;
    const where = size === 1 ? labelOf(workspaceFinder(syncs)(leavers[0])) : `${size} customers`;
    endWait();
    await session.confirm(`This turns protection off for ${who} of ${where}, and closes their tickets.`);
    endWait = messages.beginWait(WAITING);
  }
  const plans = syncs.map(({ plan }) => plan);
  const options = { ...session.job, store, dryRun, retryUncertain, confirm };
  const { ok, job, results, error } = await applyUserSync(client, plans, options).finally(() => endWait());
  if (job) messages.tell(`This is the job ${job}. To see its records, run jobs show --job ${job}`);
  await printChanges(session, syncs, results, dryRun);
  if (!ok && messages.isSuccess) messages.fail(error ?? 'Not every change is known to hold. Run it again.');
}
