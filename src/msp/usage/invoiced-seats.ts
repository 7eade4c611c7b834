import * as z from 'zod';
import { SPELLINGS } from '../../names/spellings.js';

/** Days such as `2026-11-30`. */
export interface LineDates {
  /** The invoice's date. */
  date?: string | undefined;
  /** The service period, which decides in place of `date`. */
  start?: string | undefined;
  end?: string | undefined;
}

export const DAY_FIELDS = ['date', 'start', 'end'] as const;

/** One line of an invoice. It names its customer by any of `workspaceId`, `domain` and `name`. */
export interface InvoicedSeats extends LineDates {
  workspaceId?: string | null | undefined;
  domain?: string | null | undefined;
  name?: string | null | undefined;
  /** `null` if it is not known, and negative for a credit. */
  seats: number | null;
  /** A customer's lines are added up only if all have the same product. `''` says that there are no products. */
  product?: string | null | undefined;
  /** The dates with the day first, where the file does not show which comes first. */
  ifDayFirst?: LineDates | undefined;
  /** Where it is in a file. */
  line?: number | undefined;
  /** Why `seats` is `null`. It goes into the customer's note. */
  note?: string | null | undefined;
}

/** Products are compared as names are, apart from letter case, spacing and full stops. */
export const productKey = (product: string | null | undefined): string => SPELLINGS.name(product ?? '');

const text = z.string().nullish();
const day = z.iso.date('must look like 2026-11-30').optional();
const Dates = z.object({ date: day, start: day, end: day });
export const InvoicedSeats = Dates.extend({
  workspaceId: text,
  domain: text,
  name: text,
  seats: z.number().nullable(),
  product: text,
  ifDayFirst: Dates.optional(),
  line: z.number().optional(),
  note: text,
});
