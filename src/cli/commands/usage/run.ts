import { Command } from 'commander';
import { compareUsage, type ReconciledSeats, type UsageChange, type UsageRow } from '../../../msp/index.js';
import { labelOf } from '../../../names/customer-index.js';
import { BadInput } from '../../errors.js';
import type { Messages } from '../../output/messages.js';
import type { Session } from '../../session.js';
import { changeCells } from './changes-table.js';
import { chooseRows } from './choose-rows.js';
import type { Flags } from './flags.js';
import { withInvoiceFlags } from './invoice-flags.js';
import { readTenants } from './read-tenants.js';
import { readInvoices, reconciled } from './reconcile.js';

type Result = UsageRow | UsageChange | ReconciledSeats;

const WHO = ['name', 'workspaceId', 'status'];
const SEATS = ['protectedUsers', 'protectedDevices'];
const CHANGED_SEATS = ['usersBefore', 'usersAfter', 'devicesBefore', 'devicesAfter'];
const COLUMNS = {
  report: [...WHO, ...SEATS, 'bundles', 'subscriptionType', 'protectableUsers', 'note'],
  changes: [...WHO, ...CHANGED_SEATS, 'bundlesAdded', 'bundlesRemoved', 'note'],
  changesTable: [...WHO, 'users', 'devices', 'bundles'],
  reconciled: [...WHO, 'used', 'invoiced', 'difference', 'matchedBy', 'products', 'lines', 'note'],
};
const MAX_DOUBTS_NAMED = 5;

export async function run(sessions: [Session, ...Session[]], flags: Flags): Promise<void> {
  const { compare, reconcile, check, onlyDifferences } = flags;
  const stray = withInvoiceFlags(new Command()).options.find((flag) => flag.attributeName() in flags);
  if (stray && !reconcile) throw new BadInput(`${stray.long} needs --reconcile. Add that, or leave it out.`);

  const [{ files, results, messages: own, tenant: hasTenants }] = sessions;
  const messages = hasTenants ? own.ofTenant(sessions.map(({ tenant }) => tenant).join(', ')) : own;
  const invoiced = reconcile && (await readInvoices(files, reconcile, flags, messages));
  const tenants = await readTenants(sessions, flags, (note) => messages.tell(note));
  if (tenants.length === 0) return;
  if (invoiced && !messages.isSuccess)
    messages.tell('A tenant could not be read, so the invoice lines of its customers are no_customer.');

  const isChosen = await chooseRows(tenants, flags, messages);
  const changes = results.format === 'table' ? 'changesTable' : 'changes';
  const kind = invoiced ? 'reconciled' : compare ? changes : 'report';
  const all: Result[] = invoiced
    ? reconciled(tenants, invoiced, flags, messages)
    : tenants.flatMap(({ rows, earlier }): Result[] => (compare ? compareUsage(earlier, rows) : rows));
  const chosen = all.filter(isChosen);
  const hidden = all.filter((record) => !record.workspaceId && !isChosen(record)).length;
  if (hidden > 0)
    messages.tell(
      `Invoice lines with no sure customer: ${hidden}. To see them, leave out --customer and --below.`,
    );

  const failed = new Set<string | null>();
  for (const { session, earlier, rows } of tenants)
    for (const row of [...earlier, ...rows].filter((row) => row.status === 'failed' && isChosen(row))) {
      session.messages.fail(row.error, label(row));
      failed.add(row.workspaceId);
    }
  const differences = chosen.filter(({ status }) => status !== 'ok');
  const undecided = differences.filter(({ workspaceId }) => !failed.has(workspaceId));
  // Under --check, a doubt counts as a difference.
  if (!check) reportDoubts(undecided, messages);
  else if (differences.length > 0) messages.noteDrift();
  if (onlyDifferences)
    messages.tell(
      `${chosen.length - differences.length} of ${chosen.length} rows are ok, and are not shown.`,
    );
  else if (invoiced) messages.tell(`${differences.length} of ${chosen.length} rows differ or are in doubt.`);

  const records = (onlyDifferences ? differences : chosen).map((result) => {
    const record = kind === 'changesTable' ? { ...result, ...changeCells(result as UsageChange) } : result;
    if (!hasTenants) return record;
    const id = record.workspaceId ?? '';
    const owner = tenants.find(({ ownIds }) => ownIds.has(id));
    return { tenant: owner?.session.tenant ?? null, ...record, workspaceId: owner?.ownIds.get(id) ?? null };
  });
  // Billing needs every field, and a table has no room for them.
  await results.write(records, COLUMNS[kind], { csvHasEveryField: kind === 'report' });
}

const label = ({ workspaceId, name }: Result): string =>
  workspaceId ? labelOf({ id: workspaceId, displayName: name }) : `the invoice line of ${name}`;

const doubtOf = (result: Result): string | null =>
  'error' in result ? result.error : ['unknown', 'ambiguous'].includes(result.status) ? result.note : null;

/** Fails the run if what was asked for is not known of some result. */
function reportDoubts(results: Result[], messages: Messages): void {
  const doubtful = results.filter(doubtOf);
  for (const result of doubtful.slice(0, MAX_DOUBTS_NAMED)) messages.fail(doubtOf(result), label(result));
  const more = doubtful.length - MAX_DOUBTS_NAMED;
  if (more > 0) messages.tell(`${more} more rows are not certain.`);
  if (doubtful.length > 0) messages.tell('Leave out a customer that you never bill with --skip-customer.');
}
