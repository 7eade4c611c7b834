import * as z from 'zod';
import { invalidInput } from '../../schema/check.js';
import { checkEach } from './check-each.js';
import type { PaidUsageRow } from './usage-row.js';

const text = z.nullish(z.string());

// Rows may come from a saved file, so the fields that decide a result are checked.
const Row = z.object({
  workspaceId: z.string(),
  status: z.enum(['ok', 'no_data', 'failed', 'not_paid']),
  name: text,
  companyName: text,
  domain: text,
  protectedUsers: z.nullish(z.number()),
  protectedDevices: z.nullish(z.number()),
  bundles: z.nullish(z.array(z.string())),
});

export function checkRows(operation: string, rows: readonly PaidUsageRow[], name: string): void {
  checkEach(operation, name, Row, rows);
  const ids = new Set<string>();
  for (const [index, row] of rows.entries()) {
    if (isChannelGap(row)) continue;
    if (ids.has(row.workspaceId))
      throw invalidInput(operation, [
        { path: [name, index], message: "repeats a customer. Pass one month's rows" },
      ]);
    ids.add(row.workspaceId);
  }
}

/** A row that stands for a channel's customers who may be missing. */
export const isChannelGap = (row: PaidUsageRow): boolean =>
  row.status === 'failed' && row.workspaceType === 'channel';

/** Whether the row shows for certain that there was nothing to pay for. */
export const owesNothing = (row: PaidUsageRow): boolean =>
  row.status === 'not_paid' || (row.status === 'no_data' && row.createdAfterMonth === true);

/** Why a row has no seats. */
export function whyNoSeats(row: PaidUsageRow): string {
  if (row.status === 'not_paid') return 'It has no paid day.';
  if (row.status === 'failed') return row.error ?? 'Its usage could not be read.';
  if (row.status === 'ok') return 'Its snapshot lacks a figure.';
  return row.createdAfterMonth ? 'It was created after the month.' : 'It has no snapshot.';
}
