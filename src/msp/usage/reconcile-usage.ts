import * as z from 'zod';
import { checkInput } from '../../schema/check.js';
import { clip, strictObject } from '../../schema/validation.js';
import { checkEach } from './check-each.js';
import { checkRows, isChannelGap, owesNothing, whyNoSeats } from './given-rows.js';
import { customerMatcher, type MatchKey } from './match-customer.js';
import type { PaidUsageRow } from './usage-row.js';

/** One line of an invoice. It names its customer by any of `workspaceId`, `domain` and `name`. */
export interface InvoicedSeats {
  workspaceId?: string | null | undefined;
  domain?: string | null | undefined;
  name?: string | null | undefined;
  /** `null` if it is not known, and negative for a credit. */
  seats: number | null;
  /** A customer's lines are added up only if they are for the same product. */
  product?: string | null | undefined;
  /** Where it is in a file. */
  line?: number | undefined;
  /** Why `seats` is `null`. It goes into the customer's note. */
  note?: string | null | undefined;
}

/** One customer compared with its invoice lines, or one invoice line that has no sure customer. */
export interface ReconciledSeats {
  /**
   * `not_invoiced` is a customer with no line, and `no_customer` a line with no customer. `ambiguous` is a
   * doubtful match, and `unknown` a missing figure: `note` says which.
   */
  status: 'ok' | 'under_billed' | 'over_billed' | 'not_invoiced' | 'no_customer' | 'ambiguous' | 'unknown';
  workspaceId: string | null;
  /** The customer's name, or what the line calls it. */
  name: string | null;
  used: number | null;
  invoiced: number | null;
  /** `invoiced` less `used`, so negative when under-billed. */
  difference: number | null;
  matchedBy: 'workspaceId' | 'domain' | 'name' | null;
  products: string[];
  /** The `line` of each invoice line, for those that have one. */
  lines: number[];
  note: string | null;
}

const ReconcileOptions = strictObject({
  /** What a seat is. The default is `protectedUsers`. */
  seats: z._default(z.enum(['protectedUsers', 'protectedDevices']), 'protectedUsers'),
});
/** The options of `reconcileUsage`. */
export interface ReconcileOptions extends z.input<typeof ReconcileOptions> {}

/** Of one customer's lines. More would not be read. */
const MAX_NOTES = 5;

const text = z.nullish(z.string());
const Line = z.object({
  workspaceId: text,
  domain: text,
  name: text,
  seats: z.nullable(z.number()),
  product: text,
  line: z.optional(z.number()),
});

/** What the invoices say of one customer. */
interface Account {
  lines: InvoicedSeats[];
  matchedBy?: MatchKey;
  /** An ambiguous line may be this customer's, so its total is not known. */
  isInDoubt?: boolean;
}

/**
 * Compares a report's rows with what you invoice. It gives a record for each row, in order, and then one for each
 * invoice line that has no sure customer. A doubtful match is never guessed, and an unknown figure is never 0.
 *
 * An id outranks a domain, and a domain a name. A line is `ambiguous` if it fits two customers, if its fields point
 * at different ones, or if it fits by a weaker field while a stronger one differs.
 */
export function reconcileUsage(
  rows: readonly PaidUsageRow[],
  invoiced: readonly InvoicedSeats[],
  options: ReconcileOptions = {},
): ReconciledSeats[] {
  checkRows('reconcileUsage', rows, 'rows');
  checkEach('reconcileUsage', 'invoiced', Line, invoiced, 'parseInvoicedSeats gives');
  const { seats } = checkInput('reconcileUsage', ReconcileOptions, options);

  const match = customerMatcher(rows);
  const accounts = new Map<PaidUsageRow, Account>();
  const accountOf = (row: PaidUsageRow): Account => {
    const account = accounts.get(row) ?? { lines: [] };
    accounts.set(row, account);
    return account;
  };
  const unplaced: ReconciledSeats[] = [];
  for (const line of invoiced) {
    const found = match(line);
    if (found.row) {
      accountOf(found.row).lines.push(line);
      accountOf(found.row).matchedBy ??= found.by;
    } else {
      for (const row of found.candidates) accountOf(row).isInDoubt = true;
      unplaced.push(unplacedLine(line, found.candidates));
    }
  }
  return [...rows.map((row) => settle(row, row[seats] ?? null, accountOf(row))), ...unplaced];
}

function settle(row: PaidUsageRow, figure: number | null, account: Account): ReconciledSeats {
  const used = owesNothing(row) ? 0 : figure;
  const record: ReconciledSeats = {
    ...recordOf(account.lines),
    workspaceId: row.workspaceId,
    name: row.name ?? null,
    used,
    matchedBy: account.matchedBy ?? null,
    note: sentences([figure === null ? whyNoSeats(row) : stateNote(row), sumNote(account.lines)]),
  };
  const ambiguous = (note: string): ReconciledSeats => ({
    ...record,
    status: 'ambiguous',
    invoiced: null,
    note,
  });

  if (isChannelGap(row)) return { ...record, status: 'unknown' };
  if (account.isInDoubt) return ambiguous("An ambiguous line may be this customer's.");
  if (record.products.length > 1) return ambiguous('Its lines are for several products. Choose one.');
  if (record.products.length > 0 && account.lines.some(({ product }) => !product))
    return ambiguous('Only some of its lines name a product. Choose that one, or name it on every line.');
  if (account.lines.length === 0) return { ...record, status: owesNothing(row) ? 'ok' : 'not_invoiced' };
  if (record.invoiced === null) return { ...record, status: 'unknown', note: whyNoQuantity(account.lines) };
  if (used === null) return { ...record, status: 'unknown' };
  const difference = rounded(record.invoiced - used);
  if (difference === 0) return { ...record, difference };
  return { ...record, difference, status: difference < 0 ? 'under_billed' : 'over_billed' };
}

/** With `last` or `peak`, the seats may be a trial's. */
const stateNote = ({ subscriptionType: type }: PaidUsageRow): string | null =>
  type && type.toLowerCase() !== 'subscription' ? `Its snapshot is of type ${type}.` : null;

/** Lines that name no product may be for different ones. */
const sumNote = (lines: InvoicedSeats[]): string | null =>
  lines.length > 1 && lines.some(({ product }) => !product)
    ? `Its ${lines.length} lines were added up, though they may be for different products.`
    : null;

function whyNoQuantity(lines: InvoicedSeats[]): string | null {
  const notes = lines
    .filter(({ seats }) => seats === null)
    .map(({ note }) => (typeof note === 'string' && note) || 'A line has no known quantity.');
  return sentences([...new Set(notes)].slice(0, MAX_NOTES));
}

const sentences = (texts: (string | null)[]): string | null => texts.filter(Boolean).join(' ') || null;

function unplacedLine(line: InvoicedSeats, candidates: PaidUsageRow[]): ReconciledSeats {
  const record = { ...recordOf([line]), name: line.name || line.domain || line.workspaceId || null };
  if (!record.name)
    return { ...record, status: 'no_customer', note: 'It names no customer, and may be a total.' };
  if (candidates.length === 0) return { ...record, status: 'no_customer' };
  const ids = clip(candidates.map(({ workspaceId }) => workspaceId).join(' or '));
  return { ...record, status: 'ambiguous', note: `It may be ${ids}. Check its id, domain and name.` };
}

function recordOf(lines: InvoicedSeats[]): ReconciledSeats {
  const isKnown = lines.length > 0 && lines.every(({ seats }) => seats !== null);
  return {
    status: 'ok',
    workspaceId: null,
    name: null,
    used: null,
    invoiced: isKnown ? rounded(lines.reduce((sum, { seats }) => sum + Number(seats), 0)) : null,
    difference: null,
    matchedBy: null,
    products: productsOf(lines),
    lines: lines.flatMap(({ line }) => line ?? []),
    note: null,
  };
}

/** Each once, whatever its letter case. */
function productsOf(lines: InvoicedSeats[]): string[] {
  const names = lines.flatMap(({ product }) => product || []);
  return [...new Map(names.map((name) => [name.toLowerCase(), name])).values()];
}

/** Prorated quantities such as 0.1 and 0.2 must add up to exactly 0.3. */
const rounded = (seats: number): number => Number(seats.toFixed(6)) || 0;
