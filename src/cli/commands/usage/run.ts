import { BadInput, flagFor } from '../../errors.js';
import type { Columns } from '../../output/columns.js';
import type { Session } from '../../session.js';
import { CHANGES_TABLE } from './changes-table.js';
import { chooseRows } from './choose-rows.js';
import { reportDoubts } from './doubts.js';
import type { Flags } from './flags.js';
import { INVOICE_FLAGS } from './invoice-flags.js';
import { readInvoices } from './invoices.js';
import { readTenants } from './read-tenants.js';
import { compared, reconciled, reported } from './results.js';

const WHO = ['name', 'workspaceId', 'status'];
const REPORT = [
  ...WHO,
  'protectedUsers',
  'protectedDevices',
  'bundles',
  'subscriptionType',
  'protectableUsers',
  'note',
];
const SEATS = ['usersBefore', 'usersAfter', 'devicesBefore', 'devicesAfter'];
const COMPARED = [...WHO, ...SEATS, 'bundlesAdded', 'bundlesRemoved', 'note'];
const RECONCILED = [...WHO, 'used', 'invoiced', 'difference', 'matchedBy', 'products', 'lines', 'note'];

const RECONCILE_FLAGS = ['check', 'onlyDifferences', ...INVOICE_FLAGS];

export async function run(sessions: [Session, ...Session[]], flags: Flags): Promise<void> {
  const { compare, reconcile } = flags;
  const stray = RECONCILE_FLAGS.find((name) => name in flags);
  if (stray && !reconcile)
    throw new BadInput(`${flagFor(stray)} needs --reconcile. Add that, or leave it out.`);

  const [first] = sessions;
  const hasTenants = first.tenant !== undefined;
  const messages = hasTenants
    ? first.messages.ofTenant(sessions.map(({ tenant }) => tenant).join(', '))
    : first.messages;
  // A tenant that could not be opened has no session, and is already reported.
  const areAllOpen = messages.isSuccess;
  const invoiced = reconcile ? await readInvoices({ ...first, messages }, reconcile, flags) : undefined;
  const tenants = await readTenants(sessions, flags);
  if (!tenants[0]) return;
  const { report, earlier } = tenants[0];
  if (flags.month === 'last') messages.tell(`The month is ${report.month}.`);
  for (const { month, isOver } of earlier ? [report, earlier] : [report])
    if (!isOver) messages.tell(`${month} is not over, so its figures can still change.`);
  if (invoiced && !(areAllOpen && tenants.length === sessions.length))
    messages.tell('A tenant could not be read, so the invoice lines of its customers are no_customer.');

  const isChosen = await chooseRows(tenants, flags, messages);
  const isChangesTable = Boolean(compare) && first.results.format === 'table';
  const all = invoiced
    ? reconciled(tenants, invoiced, flags, messages)
    : tenants.flatMap((tenant) => (compare ? compared(tenant, isChangesTable) : reported(tenant)));
  const results = all.filter(({ id }) => isChosen(id));
  const unplaced = all.filter(({ id }) => id === null && !isChosen(id)).length;
  if (unplaced > 0)
    messages.tell(
      `Invoice lines with no sure customer: ${unplaced}. To see them, leave out --customer and --below.`,
    );
  // Under --check, a doubt counts as a difference.
  reportDoubts(tenants, isChosen, flags.check ? [] : results, messages);

  const differences = results.filter(({ record }) => record.status !== 'ok');
  if (flags.check && differences.length > 0) messages.noteDrift();
  if (flags.onlyDifferences)
    messages.tell(
      `${results.length - differences.length} of ${results.length} rows are ok, and are not shown.`,
    );
  const records = (flags.onlyDifferences ? differences : results).map(({ tenant, record }) =>
    hasTenants ? { tenant: tenant ?? null, ...record } : record,
  );
  const columns: Columns = invoiced
    ? RECONCILED
    : isChangesTable
      ? CHANGES_TABLE
      : compare
        ? COMPARED
        : REPORT;
  // Billing needs every field, and a table has no room for them.
  await first.results.write(records, columns, { csvHasEveryField: columns === REPORT });
}
