import type { Workspace } from '../../../index.js';
import { applyUserSync, mapWorkspaces, type UserSyncPlan, type UserSyncResult } from '../../../msp/index.js';
import { holds } from '../../../msp/job/status.js';
import { explain } from '../../errors.js';
import { summarize } from '../../output/summary.js';
import { labelOf, ownerOf } from '../../scope.js';
import type { Session } from '../../session.js';

export interface CustomerSync {
  workspace: Workspace;
  plan: UserSyncPlan;
}

interface Change extends Omit<UserSyncResult, 'status'> {
  status: UserSyncResult['status'] | 'planned';
}

const COLUMNS = ['customer', 'workspaceId', 'action', 'email', 'status', 'note'];

/** The rows of the largest roster do not fit in memory together. */
const ROWS_PER_WRITE = 10_000;

/** For the failures that come with no error. */
const NOTES: Partial<Record<Change['status'], string>> = {
  still_protected:
    'The service kept the protection. In the console, take the user out of any protected group, and check that they are not an admin.',
  failed:
    'The service answered, but did not make the change. Check the user and the seat limit in the console.',
  not_attempted: 'The run ended before all changes were sent. Run the command again.',
  unconfirmed: 'The change was sent, but does not show yet. Run the command again later.',
};

export const plannedChanges = (plan: UserSyncPlan, status: Change['status'] = 'planned'): Change[] =>
  (['add', 'protect', 'unprotect'] as const).flatMap((action) =>
    plan[action].map(({ email }) => ({ action, email, status })),
  );

export function printWarnings({ messages }: Session, { workspace, plan }: CustomerSync): void {
  for (const { message } of plan.warnings ?? []) messages.tell(`${labelOf(workspace)}: warning: ${message}`);
  for (const problem of plan.problems ?? []) messages.fail(problem, labelOf(workspace));
}

/** Why a change does not hold, unless Ctrl-C is the reason. */
function noteOn({ status, error }: Change, signal: AbortSignal): string | undefined {
  if (holds({ status }) || (status === 'not_attempted' && signal.aborted)) return undefined;
  return error && error !== signal.reason ? explain(error) : NOTES[status];
}

/** Prints each customer's changes. Those that did not hold are reported as failures. */
export async function printChanges(
  { messages, results, signal }: Session,
  changesOf: [Workspace, Change[]][],
  dryRun?: boolean,
): Promise<void> {
  for (const [workspace, changes] of changesOf)
    for (const change of changes) {
      const note = noteOn(change, signal);
      // What stopped a run is reported once, not for each person.
      const who = change.status === 'not_attempted' ? '' : `: ${change.action} ${change.email}`;
      if (note) messages.fail(note, labelOf(workspace) + who);
    }
  messages.tell(
    summarize(
      changesOf.flatMap(([, changes]) => changes),
      dryRun,
    ),
  );

  const rows: object[] = [];
  for (const [workspace, changes] of changesOf)
    for (const change of changes) {
      const { action, email, status } = change;
      rows.push({ ...ownerOf(workspace), action, email, status, note: noteOn(change, signal) ?? null });
      if (rows.length === ROWS_PER_WRITE) await results.write(rows.splice(0), COLUMNS);
    }
  await results.write(rows, COLUMNS);
}

async function confirmUnprotecting(session: Session, syncs: CustomerSync[]): Promise<void> {
  const losing = syncs.filter(({ plan }) => plan.unprotect.length > 0);
  const [first, second] = losing;
  if (!first) return;
  const users = losing.reduce((sum, { plan }) => sum + plan.unprotect.length, 0);
  const where = second ? `${losing.length} customers` : labelOf(first.workspace);
  await session.confirm(
    `This turns protection off for ${users} ${users === 1 ? 'user' : 'users'} of ${where}, and closes their tickets.`,
  );
}

const WAITING =
  'Still working. The run waits for any other run on the same customer, and until the list of users shows the changes.';

/** Applies one plan for each customer, and prints what came of it. */
export async function applySyncs(session: Session, syncs: CustomerSync[], dryRun?: boolean): Promise<void> {
  const { job, signal, messages } = session;
  const options = { store: session.store, dryRun };
  if (!dryRun) await confirmUnprotecting(session, syncs);
  const plans = new Map(syncs.map(({ workspace, plan }) => [workspace.id, plan]));
  // The bar counts people for one customer, and customers for many.
  const [perPerson, perCustomer] = syncs.length === 1 ? [job, { signal }] : [{ signal }, job];
  const applying = mapWorkspaces(
    session.client,
    (client, { id }) => applyUserSync(client, plans.get(id) as UserSyncPlan, { ...perPerson, ...options }),
    { ...perCustomer, workspaces: syncs.map(({ workspace }) => workspace) },
  );
  const { succeeded, failed, notAttempted } = await (dryRun ? applying : messages.during(WAITING, applying));
  for (const { workspace, error } of [...failed, ...notAttempted]) messages.fail(error, labelOf(workspace));

  const asShown = (result: UserSyncResult): Change =>
    dryRun && !holds(result) ? { ...result, status: 'planned' } : result;
  const reports = new Map(
    succeeded.map(({ workspace, value }) => [workspace.id, value.results.map(asShown)]),
  );
  await printChanges(
    session,
    syncs.map(({ workspace, plan }) => [
      workspace,
      reports.get(workspace.id) ?? plannedChanges(plan, 'not_attempted'),
    ]),
    dryRun,
  );
}
