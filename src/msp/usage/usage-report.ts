import * as z from 'zod';
import { MONTH_NAME } from '../../dates/months.js';
import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { callback, strictObject } from '../../schema/validation.js';
import { StoreOption } from '../../state/store.js';
import { jobShape } from '../job/options.js';
import { customerTree } from './customer-tree.js';
import { isTimeZone, lastMonth, monthIn } from './month.js';
import { readUsage } from './read-usage.js';
import { RememberedNames } from './remembered-names.js';
import { Seats } from './snapshot-summary.js';
import { failedRow, type UsageRow, usageRow } from './usage-row.js';

const UsageReportOptions = strictObject({
  /** Such as `2026-11`, or `last` for the latest month that is over. */
  month: z
    .string()
    .refine((text) => text === 'last' || MONTH_NAME.test(text), 'must look like 2026-11, or be last'),
  /** Where the month and its days begin and end. The default is `UTC`, whatever the host's own zone. */
  timeZone: z.string().refine(isTimeZone, 'must be an IANA zone, such as Europe/Berlin').default('UTC'),
  /**
   * The latest paid snapshot (`lastPaid`, the default), or the paid one with the most seats (`peakPaid`). `last` and
   * `peak` also look at the trial and stopped days of a customer that paid on some day.
   */
  pick: z.enum(['last', 'peak', 'lastPaid', 'peakPaid']).default('lastPaid'),
  /** What you bill, and so what a peak counts. The default is `protectedUsers`. */
  seats: Seats.default('protectedUsers'),
  /**
   * Remembers names and domains, so that a customer keeps them after it is archived. Tenants can share one, and
   * reports can run at once.
   */
  store: z.optional(StoreOption),
  /** Called when the store fails. The report then goes on, and archived customers may lack their names. Without it, the report rejects. */
  onStoreError: z.optional(callback<(error: unknown) => void>()),
  ...jobShape,
});
export interface UsageReportOptions extends z.input<typeof UsageReportOptions> {}

export interface UsageReport {
  /** It is known what to bill every customer: no row has an `error`. */
  ok: boolean;
  /** Such as `2026-11`. */
  month: string;
  /** Until the month is over, its figures can change. */
  isOver: boolean;
  /** The month, in epoch milliseconds: `start` is in it, and `end` is not. */
  start: number;
  end: number;
  seats: 'protectedUsers' | 'protectedDevices';
  rows: UsageRow[];
}

/**
 * One row for each customer, from one of its snapshots in the month. Bill the rows whose `status` is `ok`. A channel
 * whose customers may be missing has a `failed` row. Bad credentials or an abort reject. A customer's own client
 * gives its one row.
 */
export async function usageReport(
  client: SecurityApiClient,
  options: UsageReportOptions,
): Promise<UsageReport> {
  const { timeZone, store, onStoreError, ...given } = checkInput('usageReport', UsageReportOptions, options);
  const month = monthIn(given.month === 'last' ? lastMonth(timeZone) : given.month, timeZone);
  const isOver = month.end <= Date.now();
  const tree = await customerTree(client, given.signal);
  const context = { ...given, month, region: client.region };

  const names = store && new RememberedNames(store, client, given.signal);
  function storeFailed(error: unknown): undefined {
    if (!onStoreError || given.signal?.aborted) throw error;
    onStoreError(error);
  }
  await names?.remember(tree.customers).catch(storeFailed);
  const { summaries, partlyRead, channelErrors, customerErrors } = await readUsage(client, tree, context);

  const met = new Map(partlyRead);
  for (const [id, { picked }] of summaries) met.set(id, picked);
  const unlisted = [...met.values()]
    .filter(tree.isUnlisted)
    .map(({ workspaceId: id, parentWorkspaceId, workspaceType: type }) => ({ id, parentWorkspaceId, type }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));

  const customerRow = (customer: Workspace): UsageRow =>
    customerErrors.has(customer.id)
      ? failedRow(customer, messageOf(customerErrors.get(customer.id)), context)
      : usageRow(customer, summaries.get(customer.id), context);

  const channelRow = (id: string): UsageRow => {
    const error = tree.unreadable.has(id)
      ? `Customers of this channel may be missing. ${messageOf(tree.unreadable.get(id))}`
      : `Archived customers of this channel may be missing. ${messageOf(channelErrors.get(id))}`;
    return failedRow({ id, ...tree.listed.get(id), type: 'channel' }, error, context);
  };

  // One at a time, so that a damaged entry costs only its own name.
  const named = await Promise.all(
    unlisted.map(async (customer) => (await names?.recall([customer]).catch(storeFailed)) ?? customer),
  );
  const rows = [
    ...tree.customers.map(customerRow),
    ...named.flat().map((customer) => ({
      ...customerRow(customer),
      archived: tree.mayBeHidden(customer) ? null : true,
    })),
    ...[...new Set([...channelErrors.keys(), ...tree.unreadable.keys()])].sort().map(channelRow),
  ];
  const ok = rows.every(({ error }) => error === null);
  return { ok, month: month.name, isOver, start: month.start, end: month.end, seats: given.seats, rows };
}
