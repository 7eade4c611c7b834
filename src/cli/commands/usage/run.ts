import { compareUsage, type PaidUsageRow, reconcileUsage, usageReport } from '../../../msp/index.js';
import { BadInput, flagFor } from '../../errors.js';
import { labelOf } from '../../scope.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';
import { INVOICE_FLAGS } from './invoice-flags.js';
import { readInvoices } from './invoices.js';

const WHO = ['name', 'workspaceId', 'status'];
const REPORT = [...WHO, 'protectedUsers', 'protectedDevices', 'bundles', 'subscriptionType'];
const SEATS = ['usersBefore', 'usersAfter', 'devicesBefore', 'devicesAfter'];
const COMPARED = [...WHO, ...SEATS, 'bundlesAdded', 'bundlesRemoved', 'note'];
const RECONCILED = [...WHO, 'used', 'invoiced', 'difference', 'matchedBy', 'products', 'lines', 'note'];

const RECONCILE_FLAGS = ['check', 'seats', ...INVOICE_FLAGS];

/** Day 0 is the last day of the month before. */
const monthBefore = (month: string): string => new Date(new Date(month).setUTCDate(0)).toJSON().slice(0, 7);

async function rowsOf(session: Session, { timeZone, pick }: Flags, month: string): Promise<PaidUsageRow[]> {
  const options = { ...session.job, month, timeZone, pick, store: session.store() };
  const { rows, end } = await usageReport(session.client, options);
  if (end > Date.now()) session.messages.tell(`${month} is not over, so its figures can still change.`);
  for (const { status, error, workspaceId: id, name } of rows)
    if (status === 'failed') session.messages.fail(error, labelOf({ id, displayName: name ?? id }));
  return rows;
}

export async function run([session, another]: [Session, ...Session[]], flags: Flags): Promise<void> {
  if (another) throw new BadInput('usage takes one --env-file. Run it once for each.');
  const { month, compare, reconcile, seats } = flags;
  const { results, messages } = session;
  const stray = RECONCILE_FLAGS.find((name) => name in flags);
  if (stray && !reconcile)
    throw new BadInput(`${flagFor(stray)} needs --reconcile. Add that, or leave it out.`);
  const invoiced = reconcile ? await readInvoices(session, reconcile, flags) : undefined;
  const rows = await rowsOf(session, flags, month);

  if (invoiced) {
    const records = reconcileUsage(rows, invoiced, { seats });
    if (flags.check && records.some(({ status }) => status !== 'ok')) messages.noteDrift();
    return results.write(records, RECONCILED);
  }
  if (compare) {
    const before = await rowsOf(session, flags, compare === true ? monthBefore(month) : compare);
    return results.write(compareUsage(before, rows), COMPARED);
  }
  // Billing needs every field, and a table has no room for them.
  return results.write(rows, REPORT, { csvHasEveryField: true });
}
