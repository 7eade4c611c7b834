import { IANAZone } from 'luxon';
import * as z from 'zod';
import { MONTH_NAME } from '../../dates/months.js';
import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { callback, strictObject } from '../../schema/validation.js';
import { isChannel } from '../../schema/workspace-type.js';
import { StoreOption } from '../../state/store.js';
import { jobShape, workspaceOf } from '../job/options.js';
import { survey } from '../workspaces/survey.js';
import { monthIn } from './month.js';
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
  timeZone: z
    .string()
    .refine(IANAZone.isValidZone, 'must be an IANA zone, such as Europe/Berlin')
    .default('UTC'),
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
  const { signal, seats } = given;
  const month = monthIn(given.month, timeZone);
  const isOver = month.end <= Date.now();
  const context = { ...given, month, region: client.region };

  const rootId = workspaceOf(client, 'usageReport');
  const { entries, unreadable } = await survey(client, rootId, signal);
  // Given one customer's own client, the report is of that customer.
  const root = entries.length === 0 ? await client.workspaces.get({ signal }) : undefined;
  const customers = root && !isChannel(root) ? [root] : [];
  const channelLevels = customers.length > 0 ? [] : [[rootId]];
  const listed = new Map<string, Workspace>([[rootId, { id: rootId }]]);
  for (const { workspace, parentId, depth } of entries) {
    const placed = { ...workspace, parentWorkspaceId: parentId };
    listed.set(placed.id, placed);
    if (isChannel(placed)) channelLevels[depth] = [...(channelLevels[depth] ?? []), placed.id];
    else customers.push(placed);
  }

  const names = store && new RememberedNames(store, client, signal);
  function storeFailed(error: unknown): undefined {
    if (!onStoreError || signal?.aborted) throw error;
    onStoreError(error);
  }
  await names?.remember(customers, onStoreError).catch(storeFailed);
  const ids = customers.map(({ id }) => id);
  const { summaries, errors } = await readUsage(client, channelLevels.filter(Boolean), ids, context);

  const rowOf = (customer: Workspace): UsageRow =>
    errors.has(customer.id)
      ? failedRow(customer, messageOf(errors.get(customer.id)), context)
      : usageRow(customer, summaries.get(customer.id), context);
  const rows = customers.map(rowOf);

  for (const [id, { picked }] of [...summaries].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (listed.has(id) || picked.workspaceType?.toLowerCase() === 'channel') continue;
    const parent = picked.parentWorkspaceId ?? '';
    const [named] = (await names?.recall([{ id }]).catch(storeFailed)) ?? [];
    // Under a channel that could not be searched, a customer is unlisted without being archived.
    const mayBeHidden = unreadable.has(parent) || (unreadable.size > 0 && !listed.has(parent));
    rows.push({ ...rowOf({ ...named, id }), archived: mayBeHidden ? null : true });
  }
  const failedChannels = channelLevels.flat().filter((id) => errors.has(id));
  for (const id of [...new Set([...failedChannels, ...unreadable.keys()])].sort()) {
    const who = unreadable.has(id) ? 'Customers' : 'Archived customers';
    const error = `${who} of this channel may be missing. ${messageOf(unreadable.get(id) ?? errors.get(id))}`;
    rows.push(failedRow({ ...listed.get(id), id, type: 'channel' }, error, context));
  }
  const ok = rows.every(({ error }) => error === null);
  return { ok, month: month.name, isOver, start: month.start, end: month.end, seats, rows };
}
