import {
  applyCustomerPlan,
  type CustomerChange,
  type CustomerNote,
  type CustomerPlan,
  type DesiredCustomers,
  formatCustomerPlan,
} from '../../../msp/index.js';
import { explain, withFileName } from '../../errors.js';
import type { FileFlags } from '../../flags/shared.js';
import { summarize } from '../../output/summary.js';
import type { Session } from '../../session.js';
import { readBaseline } from './baseline-file.js';

const WAITING = 'Waiting for another run that is working on the same changes.';

const subjectOf = ({ name, domain }: CustomerNote | CustomerChange): string =>
  !domain || name === domain ? name : `${name} (${domain})`;

/** A change, or a note on a customer. */
const recordOf = (entry: Partial<CustomerChange & CustomerNote>, status: string) => ({
  customer: entry.name,
  domain: entry.domain,
  workspaceId: entry.workspaceId ?? null,
  action: entry.action ?? entry.refused ?? null,
  status,
  bills: 'bills' in entry,
  grantsAdmin: 'grantsAdmin' in entry,
  before: entry.before ?? null,
  after: entry.after ?? null,
  note: entry.message ?? null,
});

const COLUMNS = Object.keys(recordOf({}, ''));

/** After an apply, a table has these, since `before` and `after` are for programs. */
const TABLE_COLUMNS = ['customer', 'domain', 'status', 'details'];

/** What an apply leaves as it is. */
const noteRecords = ({ drift, unknown, errors }: CustomerPlan) =>
  Object.entries({ drift, unknown, not_planned: errors }).flatMap(([status, notes]) =>
    notes.map((note) => recordOf(note, note.refused ? 'refused' : note.uncertain ? 'uncertain' : status)),
  );

function printWarnings({ messages }: Session, { warnings = [] }: CustomerPlan): void {
  for (const note of warnings) messages.tell(`${subjectOf(note)}: warning: ${note.message}`);
}

export async function printCustomerPlan(session: Session, plan: CustomerPlan, check = false): Promise<void> {
  const { results, messages } = session;
  const records = [...plan.changes.map((change) => recordOf(change, 'planned')), ...noteRecords(plan)];
  if (!results.takesText) printWarnings(session, plan);
  // To a check, what is refused or uncertain is one more difference.
  for (const note of [...plan.errors, ...plan.unknown.filter(({ uncertain }) => uncertain)])
    if (!check || !(note.refused ?? note.uncertain)) messages.fail(note.message, subjectOf(note));
  if (check && records.length > 0) messages.noteDrift();

  messages.tell(summarize(records));
  await (results.takesText ? results.text(`${formatCustomerPlan(plan)}\n`) : results.write(records, COLUMNS));
}

/** Why a terminal must ask before these changes, if it must. */
function harmOf(changes: CustomerChange[]): string | undefined {
  const count = (action: CustomerChange['action']): number =>
    changes.filter((change) => change.action === action).length;
  const harms = [
    changes.some((change) => 'grantsAdmin' in change) &&
      `This grants admin rights, which only the console can take back. Admin invitations: ${count('invite_admin')}. New customers, each with a first admin: ${count('create_workspace')}.`,
    count('replace_bundles') > 0 &&
      `This removes bundles, which discards the data that depends on their modules. Customers: ${count('replace_bundles')}.`,
  ].filter(Boolean);
  const billing = changes.filter((change) => 'bills' in change).length;
  return harms.length > 0 ? `${harms.join(' ')} Billing changes: ${billing}.` : undefined;
}

interface ApplyFlags {
  retryUncertain?: boolean;
  dryRun?: boolean;
}

/** Applies a plan, and prints what came of it. */
export async function applyCustomers(
  session: Session,
  plan: CustomerPlan,
  desired: DesiredCustomers | undefined,
  { retryUncertain, dryRun }: ApplyFlags,
): Promise<void> {
  const { client, job, store, messages, signal, ask } = session;
  printWarnings(session, plan);
  async function confirm(due: CustomerChange[]): Promise<void> {
    const harm = harmOf(due);
    if (harm) await session.confirm(harm);
  }
  // With nobody to ask, it only checks for piped input, so it need not learn what is still due.
  if (!ask && !dryRun) await confirm(plan.changes);
  const { results, notPlanned, unresolved } = await applyCustomerPlan(client, plan, {
    ...job,
    desired,
    store,
    retryUncertain,
    dryRun,
    onWait: (ended) => messages.during(WAITING, ended),
    confirm: ask && harmOf(plan.changes) ? confirm : undefined,
  });
  const changeRecords = results.map((result) => {
    const { change, status, workspaceId } = result;
    const message = result.message && explain(result);
    if (message && !(status === 'not_attempted' && signal.aborted))
      messages.fail(message, `${subjectOf(change)}: ${change.action}: ${status}`);
    return recordOf({ ...change, workspaceId, message }, status);
  });
  for (const note of [...unresolved, ...notPlanned]) messages.fail(note.message, subjectOf(note));

  const records = [...changeRecords, ...noteRecords(plan)];
  messages.tell(summarize(records, dryRun));
  if (!session.results.takesText) return session.results.write(records, COLUMNS);
  const rows = records.map((record, at) => ({
    ...record,
    details: [results[at]?.summary, record.note].filter(Boolean).join(': '),
  }));
  await session.results.write(rows, TABLE_COLUMNS);
}

/** The same for what `file` holds, which is not yet checked. */
export async function applySavedCustomers(
  session: Session,
  flags: ApplyFlags & FileFlags & { baseline?: string[] },
  file: string,
  saved: unknown,
): Promise<void> {
  const plan = saved as CustomerPlan;
  const desired = flags.baseline && (await readBaseline(session, flags.baseline, flags));
  await withFileName(file, () => {
    // It throws unless the plan is sound.
    formatCustomerPlan(plan);
    return applyCustomers(session, plan, desired, flags);
  });
  if (noteRecords(plan).length > 0)
    session.messages.tell(
      'What the plan has no change for is shown as it was when the plan was made. To check it again, run baseline.',
    );
}
