import {
  applyCustomerPlan,
  type CustomerChange,
  type CustomerNote,
  type CustomerPlan,
  type DesiredCustomers,
  formatCustomerPlan,
} from '../../../msp/index.js';
import { summarize } from '../../output/summary.js';
import type { Session } from '../../session.js';

const COLUMNS = [
  'customer',
  'domain',
  'workspaceId',
  'action',
  'status',
  'bills',
  'grantsAdmin',
  'before',
  'after',
  'note',
];

const subjectOf = ({ name, domain }: CustomerNote | CustomerChange): string =>
  name === domain ? name : `${name} (${domain})`;

/** A change, or a note on a customer, which has no action. */
function recordOf(
  entry: CustomerChange | CustomerNote,
  status: string,
  note?: string,
  workspaceId = entry.workspaceId,
) {
  const { action = null, before = null, after = null } = 'action' in entry ? entry : {};
  return {
    customer: entry.name,
    domain: entry.domain,
    workspaceId: workspaceId ?? null,
    action,
    status,
    bills: 'bills' in entry,
    grantsAdmin: 'grantsAdmin' in entry,
    before,
    after,
    note: note ?? null,
  };
}

/** What an apply leaves as it is. A customer that could not be planned is told as a failure. */
function notesOf({ messages }: Session, { drift, unknown, errors }: CustomerPlan) {
  for (const error of errors) messages.fail(error.message, subjectOf(error));
  return Object.entries({ drift, unknown, not_planned: errors }).flatMap(([status, notes]) =>
    notes.map((note) => recordOf(note, status, note.message)),
  );
}

export async function printCustomerPlan(session: Session, plan: CustomerPlan): Promise<void> {
  const { results, messages } = session;
  const records = [...plan.changes.map((change) => recordOf(change, 'planned')), ...notesOf(session, plan)];
  messages.tell(summarize(records));
  await (results.takesText ? results.text(`${formatCustomerPlan(plan)}\n`) : results.write(records, COLUMNS));
}

/** Applies a plan, and prints what came of it. */
export async function applyCustomers(
  session: Session,
  plan: CustomerPlan,
  desired: DesiredCustomers | undefined,
): Promise<void> {
  const { client, job, signal, messages } = session;
  const { results } = await applyCustomerPlan(client, plan, { ...job, desired, store: session.store() });
  const records = results.map(({ change, status, message, workspaceId }) => {
    const wasStopped = status === 'not_attempted' && signal.aborted;
    if (message && !wasStopped) messages.fail(message, `${subjectOf(change)}: ${change.action}: ${status}`);
    return recordOf(change, status, message, workspaceId);
  });
  records.push(...notesOf(session, plan));
  messages.tell(summarize(records));
  await session.results.write(records, COLUMNS);
}
