import * as z from 'zod';
import { checkInput } from '../../schema/check.js';
import { clip, strictObject, Text } from '../../schema/validation.js';
import { type Finding, rowChecker, statusShape } from '../../table/checks.js';
import { ReadingLog, titleOf } from '../../table/reading.js';
import { fileShape } from '../../table/rows.js';
import { refuse } from '../../table/source.js';
import type { LineKind } from './invoice-checks.js';
import { eachLine, type Line } from './invoice-lines.js';
import { chooseColumn, INVOICES, readInvoiceTable } from './invoice-table.js';
import { type DecimalMark, quantityReadings } from './quantity.js';
import type { InvoicedSeats } from './reconcile-usage.js';

const InvoicedSeatsOptions = strictObject({
  /** Your file's own titles, such as `{ name: 'Kunde', seats: 'Menge' }`. */
  columns: z.optional(
    strictObject({
      workspaceId: z.optional(Text),
      domain: z.optional(Text),
      name: z.optional(Text),
      seats: z.optional(Text),
      product: z.optional(Text),
      /** The only column to read as a status, or `''` for none. */
      status: z.optional(z.string()),
      /** The column that tells invoices from credits and estimates, or `''` for none. */
      type: z.optional(z.string()),
    }),
  ),
  /** Keeps only the lines of these products, in any letter case. */
  products: z.optional(z.readonly(z.array(Text).check(z.minLength(1)))),
  ...statusShape,
  /** Settles what `1.234` and `1,234` mean. Without it they are refused. */
  decimalMark: z.optional(z.enum(['.', ','])),
  ...fileShape,
});
/** The options of `parseInvoicedSeats`. */
export interface InvoicedSeatsOptions extends z.input<typeof InvoicedSeatsOptions> {}

/**
 * Reads a billing system's CSV export into records for `reconcileUsage`. Pass bytes where you can, so that it finds
 * the encoding. Totals and void, draft, trial or ended lines are left out. An empty quantity gives `seats: null`, and
 * so does a status or type that is not known, with a `note`. `onRead` gets how the file was read.
 * A quantity that is not a number is an error that names the line. The limit is 50 MB.
 */
export function parseInvoicedSeats(
  file: string | Uint8Array | ArrayBuffer,
  options: InvoicedSeatsOptions = {},
): InvoicedSeats[] {
  const choices = checkInput(INVOICES.operation, InvoicedSeatsOptions, options);
  const log = new ReadingLog();
  const table = readInvoiceTable(file, choices, log);
  const wanted = choices.products && new Set(choices.products.map((name) => name.trim().toLowerCase()));
  if (wanted && table.columns.product.length === 0 && table.headingsGive !== 'product')
    refuse(INVOICES, `needs a column titled "Product". Rename one, or ${chooseColumn('product')}`);
  const check = rowChecker(table.checks, choices);
  const described = ({ column, value }: Finding<LineKind>): string =>
    `"${clip(value, 80)}" under "${clip(titleOf(table.titles, column), 40)}"`;

  const invoiced: InvoicedSeats[] = [];
  const otherProducts = new Set<string>();
  let hasWanted = false;
  eachLine(table, log, (line) => {
    const product = line.products.find((name) => !wanted || wanted.has(name.toLowerCase()));
    if (wanted && !product) {
      otherProducts.add(line.products.join(' or '));
      return log.leaveOut(line.products.length > 0 ? 'of another product' : 'with no product');
    }
    hasWanted = true;
    const findings = check(line.cells).filter(({ verdict }) => verdict !== 'counted');
    const excluding = findings.find(({ verdict }) => verdict !== 'unknown' && verdict !== 'credit');
    if (excluding) return log.leaveOut(excluding.verdict);

    const seats = seatsOf(line, choices.decimalMark);
    const unknown = findings.filter(({ verdict }) => verdict === 'unknown');
    for (const { column, value } of unknown) log.unknown(titleOf(table.titles, column), value);
    // A credit with a positive quantity may return seats, or only money.
    const credit = Number(seats) > 0 && findings.find(({ verdict }) => verdict === 'credit');
    const note =
      unknown.length > 0
        ? `Line ${line.line} has ${unknown.map(described).join(' and ')}, which may or may not count.`
        : credit && `Line ${line.line} is a credit (${described(credit)}) with a positive quantity.`;
    log.use();
    invoiced.push({
      ...line.customer,
      ...(product && { product }),
      seats: note ? null : seats,
      line: line.line,
      ...(note && { note }),
    });
  });

  if (!hasWanted && otherProducts.size > 0) {
    const present = clip([...otherProducts].filter(Boolean).join(', '), 500) || 'none';
    const cure = `If the products are in another column, ${chooseColumn('product')}`;
    refuse(INVOICES, `match no line. The file has: ${present}. ${cure}`, 'products');
  }
  choices.onRead?.(log.result());
  return invoiced;
}

function seatsOf({ line, quantity }: Line, mark: DecimalMark | undefined): number | null {
  if (!quantity) return null;
  const [seats, other] = quantityReadings(quantity, mark);
  const stop = (trouble: string): never =>
    refuse(INVOICES, `has the quantity "${clip(quantity, 40)}", which ${trouble}`, `line ${line}`);
  if (seats === undefined)
    return stop(`is not a number. Fix it, leave it empty if it is not known, or ${chooseColumn('seats')}`);
  if (other !== undefined) return stop(`could be ${seats} or ${other}. Set the decimalMark option`);
  return seats;
}
