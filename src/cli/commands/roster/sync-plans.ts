import type { Workspace } from '../../../index.js';
import { applyUserSync, mapWorkspaces, type UserSyncPlan, type UserSyncResult } from '../../../msp/index.js';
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

/** For the failures that come with no error. */
const NOTES: Partial<Record<Change['status'], string>> = {
  still_protected:
    'The service kept the protection. Take the user out of any protected group in the console.',
  unconfirmed: 'The change was sent, but does not show yet. Run the command again later.',
};

export const plannedChanges = (plan: UserSyncPlan, status: Change['status'] = 'planned'): Change[] =>
  (['add', 'protect', 'unprotect'] as const).flatMap((action) =>
    plan[action].map(({ email }) => ({ action, email, status })),
  );

export function tellWarnings({ messages }: Session, { workspace, plan }: CustomerSync): void {
  for (const { message } of plan.warnings ?? []) messages.tell(`${labelOf(workspace)}: warning: ${message}`);
}

/** Prints each customer's changes. Those that did not hold are told as failures. */
export async function printChanges(session: Session, changesOf: [Workspace, Change[]][]): Promise<void> {
  const { messages, signal } = session;
  const records = changesOf.flatMap(([workspace, changes]) =>
    changes.map(({ action, email, status, error }) => {
      const note = error && error !== signal.reason ? explain(error) : NOTES[status];
      // What stopped a run is told once, not for each person.
      const who = status === 'not_attempted' ? '' : `: ${action} ${email}`;
      if (note) messages.fail(note, labelOf(workspace) + who);
      return { ...ownerOf(workspace), action, email, status, note: note ?? null };
    }),
  );
  messages.tell(summarize(records));
  await session.results.write(records, COLUMNS);
}

/** Applies one plan for each customer, and prints what came of it. */
export async function applySyncs(session: Session, syncs: CustomerSync[]): Promise<void> {
  const { job, signal, messages } = session;
  const plans = new Map(syncs.map(({ workspace, plan }) => [workspace.id, plan]));
  // The bar counts people for one customer, and customers for many.
  const [perPerson, perCustomer] = syncs.length === 1 ? [job, { signal }] : [{ signal }, job];
  const { succeeded, failed, notAttempted } = await mapWorkspaces(
    session.client,
    (client, { id }) => applyUserSync(client, plans.get(id) as UserSyncPlan, perPerson),
    { ...perCustomer, workspaces: syncs.map(({ workspace }) => workspace) },
  );
  for (const { workspace, error } of [...failed, ...notAttempted]) messages.fail(error, labelOf(workspace));
  const reports = new Map(succeeded.map(({ workspace, value }) => [workspace.id, value.results]));
  await printChanges(
    session,
    syncs.map(({ workspace, plan }) => [
      workspace,
      reports.get(workspace.id) ?? plannedChanges(plan, 'not_attempted'),
    ]),
  );
}
