import * as z from 'zod';
import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { callback, strictObject } from '../../schema/validation.js';
import { StoreOption } from '../../state/store.js';
import { jobShape } from '../job/options.js';
import { customerTree } from './customer-tree.js';
import { isTimeZone, monthIn } from './month.js';
import { readUsage } from './read-usage.js';
import { RememberedNames } from './remembered-names.js';
import { failedRow, type PaidUsageRow, type UsageRow, usageRow } from './usage-row.js';

const reportShape = {
  /** Such as `2026-11`. */
  month: z.string().check(z.regex(/^2\d{3}-(0[1-9]|1[0-2])$/, 'must look like 2026-11')),
  /** Where the month and its days begin and end. The default is `UTC`, whatever the host's own zone. */
  timeZone: z._default(
    z.string().check(z.refine(isTimeZone, 'must be an IANA zone, such as Europe/Berlin')),
    'UTC',
  ),
  /** What `peak` and `peakPaid` rank by. The default is `protectedUsers`. */
  seats: z._default(z.enum(['protectedUsers', 'protectedDevices']), 'protectedUsers'),
  /**
   * Remembers names and domains, so that a customer keeps them after it is archived. Tenants can share one, and
   * reports can run at once.
   */
  store: z.optional(StoreOption),
  /** Called when the store fails. The report then goes on, and archived customers may lack their names. Without it, the report rejects. */
  onStoreError: z.optional(callback<(error: unknown) => void>()),
  ...jobShape,
};

const UsageReportOptions = strictObject({
  ...reportShape,
  /** The month's latest snapshot (the default), or the one with the most seats. */
  pick: z._default(z.enum(['last', 'peak']), 'last'),
});
export interface UsageReportOptions extends z.input<typeof UsageReportOptions> {}

const PaidUsageReportOptions = strictObject({
  ...reportShape,
  /** `lastPaid` and `peakPaid` are `last` and `peak` among the snapshots of type `subscription`. */
  pick: z._default(z.enum(['last', 'peak', 'lastPaid', 'peakPaid']), 'last'),
});
/** The options of a report that may use a paid pick. */
export interface PaidUsageReportOptions extends z.input<typeof PaidUsageReportOptions> {}

export interface UsageReport<Row = UsageRow> {
  /** The month, in epoch milliseconds: `start` is in it, and `end` is not. */
  start: number;
  end: number;
  rows: Row[];
}

/**
 * One row for each customer, from one of its snapshots in the month. Check `status` before you bill: a
 * channel whose customers may be missing has a `failed` row too. Bad credentials or an abort reject.
 * A customer's own client gives its one row.
 *
 * No figure comes from part of a list. If a channel's usage cannot be read, each customer's own is read instead.
 * An archived customer is found only through its channel's usage, so that channel then gets its `failed` row. One
 * that was seen before the list failed is read alone, and is `failed` if that gives nothing.
 */
export function usageReport(client: SecurityApiClient, options: UsageReportOptions): Promise<UsageReport>;
/** With `lastPaid` or `peakPaid`, seats come from a paid snapshot, and a customer with none is `not_paid`. */
export function usageReport(
  client: SecurityApiClient,
  options: PaidUsageReportOptions,
): Promise<UsageReport<PaidUsageRow>>;
/** The first form again, because `ReturnType` and `Parameters` see only the last. */
export function usageReport(client: SecurityApiClient, options: UsageReportOptions): Promise<UsageReport>;
export async function usageReport(
  client: SecurityApiClient,
  options: PaidUsageReportOptions,
): Promise<UsageReport<PaidUsageRow>> {
  const { timeZone, store, onStoreError, ...given } = checkInput(
    'usageReport',
    PaidUsageReportOptions,
    options,
  );
  const month = monthIn(given.month, timeZone);
  const tree = await customerTree(client, given.signal);
  const context = { ...given, month, region: client.region };

  const names = store && new RememberedNames(store, client, given.signal, onStoreError);
  await names?.remember(tree.customers);
  const { summaries, partlyRead, channelErrors, customerErrors } = await readUsage(client, tree, context);

  const met = new Map(partlyRead);
  for (const [id, { picked }] of summaries) met.set(id, picked);
  const unlisted = [...met.values()]
    .filter(tree.isUnlisted)
    .map(({ workspaceId: id, parentWorkspaceId, workspaceType: type }) => ({ id, parentWorkspaceId, type }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));

  const customerRow = (customer: Workspace): PaidUsageRow =>
    customerErrors.has(customer.id)
      ? failedRow(customer, messageOf(customerErrors.get(customer.id)), context)
      : usageRow(customer, summaries.get(customer.id), context);

  const channelRow = (id: string): PaidUsageRow => {
    const error = tree.unreadable.has(id)
      ? `Customers of this channel may be missing. ${messageOf(tree.unreadable.get(id))}`
      : `Archived customers of this channel may be missing. ${messageOf(channelErrors.get(id))}`;
    return failedRow({ id, ...tree.listed.get(id), type: 'channel' }, error, context);
  };

  const rows = [
    ...tree.customers.map(customerRow),
    ...((await names?.recall(unlisted)) ?? unlisted).map((customer) => ({
      ...customerRow(customer),
      archived: tree.mayBeHidden(customer) ? null : true,
    })),
    ...[...new Set([...channelErrors.keys(), ...tree.unreadable.keys()])].sort().map(channelRow),
  ];
  return { start: month.start, end: month.end, rows };
}
