import * as z from 'zod';
import { MONTH_NAME } from '../../dates/months.js';
import { checkInput } from '../../schema/check.js';
import { clip, strictObject } from '../../schema/validation.js';
import { isChannelGap, owesNothing, rowsOf, whyNoSeats, withFacts } from './given-rows.js';
import { linesOfMonth, whyPeriodsClash } from './invoice-month.js';
import { InvoicedSeats, productKey } from './invoiced-seats.js';
import { customerMatcher, type MatchKey } from './match-customer.js';
import { Seats } from './snapshot-summary.js';
import type { UsageReport } from './usage-report.js';
import type { UsageRow } from './usage-row.js';

/** One customer compared with its invoice lines, or one invoice line that has no sure customer. */
export interface ReconciledSeats {
  /**
   * `not_invoiced` is a customer with no line, and `no_customer` a line with no customer. `ambiguous` is a
   * doubtful match or sum, and `unknown` a missing figure: `note` says which.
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

export interface Reconciliation extends Array<ReconciledSeats> {
  /** Every record is `ok`. */
  ok: boolean;
  /** Says which invoice lines were taken as the month's. */
  note: string;
}

const ReconcileOptions = strictObject({
  /** What a seat is. The default is the report's, or for rows alone `protectedUsers`. */
  seats: Seats.optional(),
  /** Of the lines that have no service period, counts those with an invoice date in this month, such as `2026-12`. */
  invoiceMonth: z.string().regex(MONTH_NAME, 'must look like 2026-11').optional(),
});
/** The options of `reconcileUsage`. */
export interface ReconcileOptions extends z.input<typeof ReconcileOptions> {}

/** What the invoices say of one customer. */
interface Account {
  lines: InvoicedSeats[];
  matchedBy?: MatchKey;
  /** An ambiguous line may be this customer's, so its total is not known. */
  isInDoubt?: boolean;
}

/**
 * Compares a report, or its rows, with what you invoice. It gives a record for each row, in order, and then one for
 * each invoice line that has no sure customer. A doubtful match is never guessed, and an unknown figure is never 0.
 *
 * A line with a service period counts if that overlaps the month. The other lines must all be dated in the month, or
 * all in the next, or it throws until `invoiceMonth` chooses.
 *
 * An id outranks a domain, and a domain a name. A line is `ambiguous` if it fits two customers, if its fields point
 * at different ones, or if it fits by a weaker field while a stronger one differs.
 */
export function reconcileUsage(
  report: UsageReport | readonly UsageRow[],
  invoiced: readonly InvoicedSeats[],
  options: ReconcileOptions = {},
): Reconciliation {
  const rows = rowsOf('reconcileUsage', report, 'rows');
  checkInput('reconcileUsage', z.object({ invoiced: z.array(InvoicedSeats) }), { invoiced });
  const given = checkInput('reconcileUsage', ReconcileOptions, options);
  const seats = given.seats ?? (report as Partial<UsageReport>).seats ?? 'protectedUsers';
  const { lines, note } = linesOfMonth(invoiced, rows, given.invoiceMonth);

  const match = customerMatcher(rows);
  const accounts = new Map<UsageRow, Account>(rows.map((row) => [row, { lines: [] }]));
  const accountOf = (row: UsageRow) => accounts.get(row) as Account;
  const unplaced: ReconciledSeats[] = [];
  for (const line of lines) {
    const found = match(line);
    if (found.row) {
      accountOf(found.row).lines.push(line);
      accountOf(found.row).matchedBy ??= found.by;
    } else {
      for (const row of found.candidates) accountOf(row).isInDoubt = true;
      // QuickBooks calls a customer's job or site "Customer:Job".
      const parent = match({ name: /^(.+?):/.exec(line.name ?? '')?.[1] }).row;
      unplaced.push(unplacedLine(line, found.candidates, parent));
    }
  }
  const records = [...rows.map((row) => settle(row, row[seats] ?? null, accountOf(row))), ...unplaced];
  return withFacts(records, { ok: records.every(({ status }) => status === 'ok'), note });
}

function settle(row: UsageRow, figure: number | null, account: Account): ReconciledSeats {
  // A customer of the month's last day need not be invoiced, but seats that were cannot be checked.
  const hasUsedNone = row.status === 'not_paid' || row.createdAfterMonth || account.lines.length === 0;
  const used = owesNothing(row) && hasUsedNone ? 0 : figure;
  const notes = [figure === null ? whyNoSeats(row) : stateNote(row), row.demo && 'It is in demo mode.'];
  const record: ReconciledSeats = {
    ...recordOf(account.lines),
    workspaceId: row.workspaceId,
    name: row.name ?? null,
    used,
    matchedBy: account.matchedBy ?? null,
    note: notes.filter(Boolean).join(' ') || null,
  };
  const doubt = account.isInDoubt ? "An ambiguous line may be this customer's." : whyNoSum(account.lines);

  if (isChannelGap(row)) return { ...record, status: 'unknown' };
  if (doubt) return { ...record, status: 'ambiguous', invoiced: null, note: doubt };
  if (used === null) return { ...record, status: 'unknown' };
  if (account.lines.length === 0) return { ...record, status: owesNothing(row) ? 'ok' : 'not_invoiced' };
  const unread = account.lines.find(({ seats }) => seats === null);
  if (unread) return { ...record, status: 'unknown', note: unread.note || 'A line has no known quantity.' };
  const difference = rounded(Number(record.invoiced) - used);
  if (difference === 0) return { ...record, difference };
  return { ...record, difference, status: difference < 0 ? 'under_billed' : 'over_billed' };
}

/** With `last` or `peak`, the seats may be a trial's. */
const stateNote = ({ subscriptionType: type }: UsageRow): string | null =>
  type && type.toLowerCase() !== 'subscription' ? `Its snapshot is of type ${type}.` : null;

function whyNoSum(lines: InvoicedSeats[]): string | undefined {
  if (lines.length < 2) return undefined;
  if (lines.some(({ product }) => typeof product !== 'string'))
    return `Its ${lines.length} lines may be for different products. Name the product column, or say that there is none.`;
  if (new Set(lines.map(({ product }) => productKey(product))).size > 1)
    return 'Its lines are for several products. Choose one.';
  return whyPeriodsClash(lines);
}

function unplacedLine(
  line: InvoicedSeats,
  candidates: UsageRow[],
  parent: UsageRow | undefined,
): ReconciledSeats {
  const record = { ...recordOf([line]), name: line.name || line.domain || line.workspaceId || null };
  if (!record.name)
    return { ...record, status: 'no_customer', note: 'It names no customer, and may be a total.' };
  const hint =
    parent && `It may be a job of ${parent.name} (${parent.workspaceId}). If so, give it that name or id.`;
  if (candidates.length === 0) return { ...record, status: 'no_customer', note: hint ?? null };
  const ids = clip(candidates.map(({ workspaceId }) => workspaceId).join(' or '));
  return { ...record, status: 'ambiguous', note: `It may be ${ids}. Check its id, domain and name.` };
}

function recordOf(lines: InvoicedSeats[]): ReconciledSeats {
  const products = new Map(lines.flatMap(({ product }) => (product ? [[productKey(product), product]] : [])));
  const isKnown = lines.length > 0 && lines.every(({ seats }) => seats !== null);
  return {
    status: 'ok',
    workspaceId: null,
    name: null,
    used: null,
    invoiced: isKnown ? rounded(lines.reduce((sum, { seats }) => sum + Number(seats), 0)) : null,
    difference: null,
    matchedBy: null,
    products: [...products.values()],
    lines: lines.flatMap(({ line }) => line ?? []),
    note: null,
  };
}

/** Prorated quantities such as 0.1 and 0.2 must add up to exactly 0.3. */
const rounded = (seats: number): number => Number(seats.toFixed(6)) || 0;
