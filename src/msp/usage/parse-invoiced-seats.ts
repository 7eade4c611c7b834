import * as z from 'zod';
import { dateOrdersOf } from '../../dates/read-date.js';
import { option, type Words, words } from '../../errors/words.js';
import { checkInput } from '../../schema/check.js';
import { clip, strictObject, Text } from '../../schema/validation.js';
import { type Finding, rowChecker, statusShape } from '../../table/checks.js';
import { ReadingLog, titleOf } from '../../table/reading.js';
import { fileShape } from '../../table/rows.js';
import { refuse, type TableFile } from '../../table/source.js';
import type { LineKind } from './invoice-checks.js';
import { dateCellsOf, withDays } from './invoice-dates.js';
import { eachLine, type Line } from './invoice-lines.js';
import { chooseColumn, INVOICES, readInvoiceTable } from './invoice-table.js';
import { FIELDS, type Field } from './invoice-titles.js';
import { type InvoicedSeats, productKey } from './invoiced-seats.js';
import { type DecimalMark, quantityReadings } from './quantity.js';

const Title = z.string().optional();
type Titles = Record<Field, typeof Title>;

const InvoicedSeatsOptions = strictObject({
  /**
   * Your file's own titles, such as `{ name: 'Kunde', seats: 'Menge' }`. `''` says that there is no such column: with
   * `product: ''`, all lines are seats. `start` and `end` are a service period, and `period` is one in a single cell.
   */
  columns: strictObject(Object.fromEntries(FIELDS.map((field) => [field, Title])) as Titles).optional(),
  /** The products that are seats, in any letter case. A file with several is refused without it. */
  products: z.array(Text).min(1).readonly().optional(),
  /** Settles whether 01/02/2026 has the day first. It is needed only where that changes the result. */
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
  ...statusShape,
  /** Settles what `1.234` and `1,234` mean. Without it they are refused. */
  decimalMark: z.optional(z.enum(['.', ','])),
  ...fileShape,
});
/** The options of `parseInvoicedSeats`. */
export interface InvoicedSeatsOptions extends z.input<typeof InvoicedSeatsOptions> {}

/**
 * Reads a billing system's export into records for `reconcileUsage`: a CSV file's bytes, or what `readWorkbook` gives.
 * Totals and void, draft, trial or ended lines are left out. An empty quantity gives `seats: null`, and so does a
 * status or type that is not known, with a `note`. A quantity or a date that cannot be read is an error that names the line.
 */
export function parseInvoicedSeats(file: TableFile, options: InvoicedSeatsOptions = {}): InvoicedSeats[] {
  const choices = checkInput(INVOICES.operation, InvoicedSeatsOptions, options);
  const log = new ReadingLog();
  const table = readInvoiceTable(file, choices, log);
  const wanted = choices.products && new Set(choices.products.map(productKey));
  if (wanted && table.columns.product.length === 0 && table.headingsGive !== 'product')
    refuse(INVOICES, words`needs a column titled "Product". Rename one, or ${chooseColumn('product')}`);
  const check = rowChecker(table.checks, choices);
  const described = ({ column, value }: Finding<LineKind>): string =>
    `"${clip(value, 80)}" under "${clip(titleOf(table.titles, column), 40)}"`;

  const invoiced: InvoicedSeats[] = [];
  // Any line may show whether the day or the month comes first.
  const writtenDates = new Set<string>();
  const otherProducts = new Set<string>();
  let hasWanted = false;
  eachLine(table, log, (line) => {
    const dateCells = dateCellsOf(table, line.cells);
    for (const cell of Object.values(dateCells)) writtenDates.add(cell);
    const product = line.products.find((name) => !wanted || wanted.has(productKey(name)));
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
      ...(choices.columns?.product === '' && { product: '' }),
      ...dateCells,
      seats: note ? null : seats,
      line: line.line,
      ...(note && { note }),
    });
  });

  const cure = words`If the products are in another column, ${chooseColumn('product')}`;
  if (!hasWanted && otherProducts.size > 0) {
    const present = clip([...otherProducts].filter(Boolean).join(', '), 500) || 'none';
    refuse(INVOICES, words`has no line for ${option('products')}. Its products are: ${present}. ${cure}`);
  }
  // A customer who is invoiced for as many backups as it has users must not pass for a success.
  const present = new Map(invoiced.map(({ product }) => [productKey(product), product ?? '(no product)']));
  if (!wanted && present.size > 1) {
    const names = clip([...present.values()].join(', '), 500);
    refuse(INVOICES, words`has several products: ${names}. Name the seats with ${option('products')}`);
  }
  const dated = withDays(invoiced, choices.dateOrder ? [choices.dateOrder] : dateOrdersOf(writtenDates));
  choices.onRead?.(log.result());
  return dated;
}

function seatsOf({ line, quantity }: Line, mark: DecimalMark | undefined): number | null {
  if (!quantity) return null;
  const [seats, other] = quantityReadings(quantity, mark);
  const stop = (trouble: Words): never =>
    refuse(INVOICES, words`has the quantity "${clip(quantity, 40)}", which ${trouble}`, `line ${line}`);
  if (seats === undefined) return stop(words`is not a number. Fix it, empty it, or ${chooseColumn('seats')}`);
  if (other !== undefined) return stop(words`could be ${seats} or ${other}. Set ${option('decimalMark')}`);
  return seats;
}
