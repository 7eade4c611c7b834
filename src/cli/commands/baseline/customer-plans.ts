import {
  applyCustomerPlan,
  type CustomerChange,
  type CustomerChangeResult,
  type CustomerNote,
  type CustomerPlan,
  type DesiredCustomers,
  formatCustomerPlan,
} from '../../../msp/index.js';
import { holds } from '../../../msp/job/status.js';
import { flagFor } from '../../errors.js';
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

/** After an apply, a table has these, since `before` and `after` are for programs. */
const TABLE_COLUMNS = ['customer', 'domain', 'status', 'details'];

const WAITING =
  'Still working. The run waits for any other run on the same change, and until the service shows each change.';

/** The library's notes name its options. */
const withFlags = (text: string): string =>
  text.replace(/\b(retryUncertain|inviteInheritedAdmins)\b/g, flagFor);

const subjectOf = ({ name, domain }: CustomerNote | CustomerChange): string =>
  !domain || name === domain ? name : `${name} (${domain})`;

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
    note: note ? withFlags(note) : null,
  };
}

/** What an apply leaves as it is. */
const noteRecords = ({ drift, unknown, errors }: CustomerPlan) =>
  Object.entries({ drift, unknown, not_planned: errors }).flatMap(([status, notes]) =>
    notes.map((note) => recordOf(note, note.uncertain ? 'uncertain' : status, note.message)),
  );

function failEach({ messages }: Session, notes: CustomerNote[]): void {
  for (const note of notes) messages.fail(note.message, subjectOf(note));
}

function printWarnings({ messages }: Session, { warnings = [] }: CustomerPlan): void {
  for (const note of warnings) messages.tell(`${subjectOf(note)}: warning: ${withFlags(note.message)}`);
}

export async function printCustomerPlan(
  session: Session,
  plan: CustomerPlan,
  { check }: { check?: boolean },
): Promise<void> {
  const { results, messages } = session;
  const { changes, drift, unknown, errors } = plan;
  if (!results.takesText) printWarnings(session, plan);
  failEach(session, errors);
  if (!check)
    failEach(
      session,
      unknown.filter(({ uncertain }) => uncertain),
    );
  else if (changes.length + drift.length + unknown.length > 0) messages.noteDrift();

  const records = [...changes.map((change) => recordOf(change, 'planned')), ...noteRecords(plan)];
  messages.tell(summarize(records));
  await (results.takesText
    ? results.text(`${withFlags(formatCustomerPlan(plan))}\n`)
    : results.write(records, COLUMNS));
}

async function confirmAdminRights(session: Session, { changes }: CustomerPlan): Promise<void> {
  const count = (action: CustomerChange['action']): number =>
    changes.filter((change) => change.action === action).length;
  const [invitations, creates] = [count('invite_admin'), count('create_workspace')];
  if (invitations + creates === 0) return;
  const billing = changes.filter((change) => 'bills' in change).length;
  await session.confirm(
    `This grants admin rights, which only the console can take back. Admin invitations: ${invitations}. New customers, each with a first admin: ${creates}. Billing changes: ${billing}.`,
  );
}

function reportFailure({ messages, signal }: Session, result: CustomerChangeResult): void {
  const { change, status, message, due } = result;
  if (holds(result) || due || (status === 'not_attempted' && signal.aborted)) return;
  messages.fail(message ?? 'Run the command again.', `${subjectOf(change)}: ${change.action}: ${status}`);
}

/** Applies a plan, and prints what came of it. */
export async function applyCustomers(
  session: Session,
  plan: CustomerPlan,
  desired: DesiredCustomers | undefined,
  { retryUncertain, dryRun }: { retryUncertain?: boolean; dryRun?: boolean },
): Promise<void> {
  const { client, job, messages } = session;
  const options = { ...job, desired, store: session.store, retryUncertain, dryRun };
  printWarnings(session, plan);
  if (!dryRun) await confirmAdminRights(session, plan);
  const applying = applyCustomerPlan(client, plan, options);
  const {
    results,
    notPlanned,
    unresolved = [],
  } = await (dryRun ? applying : messages.during(WAITING, applying));
  for (const result of results) reportFailure(session, result);
  failEach(session, [...unresolved, ...notPlanned]);

  const records = [
    ...results.map(({ change, status, due, message, workspaceId }) =>
      recordOf(change, due ? 'planned' : status, message, workspaceId),
    ),
    ...noteRecords(plan),
  ];
  messages.tell(summarize(records, dryRun));
  if (!session.results.takesText) return session.results.write(records, COLUMNS);
  const rows = records.map((record, at) => ({
    ...record,
    details: [results[at]?.summary, record.note].filter(Boolean).join(': '),
  }));
  await session.results.write(rows, TABLE_COLUMNS);
}
