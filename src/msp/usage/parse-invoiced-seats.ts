import * as z from 'zod/mini';
import { checkInput } from '../../schema/check.js';
import { clip, strictObject, Text } from '../../schema/validation.js';
import { readRecords, type Table } from '../table/records.js';
import { type FileFormat, fileShape, type Row, readRows } from '../table/rows.js';
import { refuse, type Source, type UserFile } from '../table/source.js';
import { type Field, TITLES } from './invoice-titles.js';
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
    }),
  ),
  /** Keeps only the lines of these products, in any letter case. */
  products: z.optional(z.readonly(z.array(Text).check(z.minLength(1)))),
  /** Settles what `1.234` and `1,234` mean. Without it they are refused. */
  decimalMark: z.optional(z.enum(['.', ','])),
  ...fileShape,
});
/** The options of `parseInvoicedSeats`. */
export interface InvoicedSeatsOptions extends z.input<typeof InvoicedSeatsOptions> {}

type Line = Table<Field>['records'][number];

const SOURCE: Source = { operation: 'parseInvoicedSeats', name: 'the invoice file' };
const CUSTOMER_FIELDS = ['name', 'domain', 'workspaceId'] as const;

/** Whole names only: "Total Security Ltd" is a customer. */
const TOTAL = /^((grand |sub-?)?totals?:?|total for .+)$/i;

const hasValues = ({ values }: Line): boolean => Object.keys(values).length > 0;

const isBilled = ({ values }: Line): boolean =>
  !TOTAL.test(CUSTOMER_FIELDS.map((field) => values[field]).join('')) &&
  !/^(void|voided|deleted)$/i.test(values.status ?? '') &&
  !/^(cancell?ed|expired|inactive)$/i.test(values.additionStatus ?? '');

/**
 * Reads a billing system's CSV export into records for `reconcileUsage`. Pass bytes where you can, so that it finds
 * the encoding. Totals, voided invoices and ended additions are left out. An empty quantity is `null`.
 */
export function parseInvoicedSeats(
  file: string | Uint8Array | ArrayBuffer,
  options: InvoicedSeatsOptions = {},
): InvoicedSeats[] {
  const {
    columns = {},
    products,
    decimalMark,
    ...format
  } = checkInput(SOURCE.operation, InvoicedSeatsOptions, options);
  const chosen = Object.entries(columns).flatMap(([field, title]) =>
    title ? [[field as Field, [title]] as const] : [],
  );
  const wanted = {
    ...format,
    columns: { ...TITLES, ...Object.fromEntries(chosen) },
    required: [
      ['seats'],
      ...chosen.map(([field]) => [field]),
      ...(products ? [['product']] : []),
    ] as Field[][],
  };
  const { titles, records } = readRecords(SOURCE, file, wanted);
  const lines = CUSTOMER_FIELDS.some((field) => titles[field])
    ? records.filter(hasValues)
    : underHeadings(records, untitledFirstColumn(file, format, titles.seats));

  return ofProducts(lines.filter(isBilled), products).map((line) => {
    const { seats: _, status, additionStatus, type, ...identity } = line.values;
    return { ...identity, seats: seatsOf(line, decimalMark), line: line.line };
  });
}

/** The cells of the first column by line, for a file with no titled customer column. */
function untitledFirstColumn(
  file: UserFile,
  format: FileFormat,
  seatsTitle = '',
): Map<number, string | undefined> {
  const isHeader = ({ cells }: Row): boolean => cells.includes(seatsTitle);
  const rows = readRows(SOURCE, file, format, (sample) => [Number(sample.some(isHeader))]);
  if (rows.find(isHeader)?.cells[0] !== '')
    refuse(
      SOURCE,
      'needs a column titled "Customer", "Domain" or "Workspace ID". Rename one, or set the columns option',
    );
  return new Map(rows.map(({ line, cells }) => [line, cells[0]]));
}

/** QuickBooks' reports name a customer once, above its lines, in a first column with no title. */
function underHeadings(records: Line[], headings: Map<number, string | undefined>): Line[] {
  const lines: Line[] = [];
  let heading = '';
  for (const { line, values } of records) {
    const name = headings.get(line) || heading;
    heading = TOTAL.test(name) ? '' : name;
    if (hasValues({ line, values })) lines.push({ line, values: { ...values, name } });
  }
  return lines;
}

function ofProducts(lines: Line[], products: readonly string[] | undefined): Line[] {
  if (!products) return lines;
  const wanted = new Set(products.map((product) => product.trim().toLowerCase()));
  const kept = lines.filter(({ values }) => wanted.has(values.product?.toLowerCase() ?? ''));
  if (kept.length > 0 || lines.length === 0) return kept;
  const present = [...new Set(lines.flatMap(({ values }) => values.product ?? []))];
  refuse(SOURCE, `match no line. The file has: ${clip(present.join(', '))}`, 'products');
}

function seatsOf(
  { line, values: { seats: cell, type = '' } }: Line,
  mark: DecimalMark | undefined,
): number | null {
  if (cell === undefined) return null;
  const [seats, other] = quantityReadings(cell, mark);
  const stop = (trouble: string): never =>
    refuse(SOURCE, `has the quantity "${clip(cell, 40)}", which ${trouble}`, `line ${line}`);
  if (seats === undefined)
    return stop('is not a number. Mend it, or leave the cell empty if it is not known');
  if (other !== undefined) return stop(`could be ${seats} or ${other}. Set the decimalMark option`);
  // A credit with a positive quantity may return seats, or only money.
  return /credit|refund/i.test(type) && seats > 0 ? null : seats;
}
