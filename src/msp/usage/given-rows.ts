import * as z from 'zod';
import { checkInput } from '../../schema/check.js';
import type { UsageReport } from './usage-report.js';
import type { UsageRow } from './usage-row.js';

const text = z.nullish(z.string());

// Rows may come from a saved file, so the fields that decide a result are checked.
const Row = z.object({
  workspaceId: z.string(),
  status: z.enum(['ok', 'no_data', 'failed', 'not_paid']),
  workspaceType: text,
  name: text,
  companyName: text,
  domain: text,
  protectedUsers: z.nullish(z.number()),
  protectedDevices: z.nullish(z.number()),
  bundles: z.nullish(z.array(z.string())),
});

const Rows = z.array(Row, "must be an array, such as a report's rows").refine((rows) => {
  const ids = rows.flatMap((row) => (isChannelGap(row as UsageRow) ? [] : row.workspaceId));
  return new Set(ids).size === ids.length;
}, "repeats a customer. Pass one month's rows");

/** The checked rows of a report, or the rows themselves. */
export function rowsOf(
  operation: string,
  given: UsageReport | readonly UsageRow[],
  name: string,
): readonly UsageRow[] {
  const rows = (given as UsageReport | undefined)?.rows ?? (given as UsageRow[]);
  checkInput(operation, z.object({ [name]: Rows }), { [name]: rows });
  return rows;
}

/** A row that stands for a channel's customers who may be missing. */
export const isChannelGap = (row: UsageRow): boolean =>
  row.status === 'failed' && row.workspaceType === 'channel';

/** Whether there is nothing to invoice. */
export const owesNothing = ({ status, tooNew, createdAfterMonth }: UsageRow): boolean =>
  status === 'not_paid' || (status === 'no_data' && Boolean(tooNew || createdAfterMonth));

/** Why a row has no seats. */
export function whyNoSeats(row: UsageRow): string {
  if (row.status === 'not_paid') return 'It has no paid day.';
  return row.error ?? (owesNothing(row) ? 'It is too new to have a snapshot.' : 'Its seats are not known.');
}

/** Adds facts about a list as a whole. They show in no loop, table or JSON. */
export function withFacts<Item, Facts extends object>(list: Item[], facts: Facts): Item[] & Facts {
  for (const [key, value] of Object.entries(facts)) Object.defineProperty(list, key, { value });
  return list as Item[] & Facts;
}
