import type { ReadingLog } from '../../table/reading.js';
import type { Row } from '../../table/rows.js';
import { CUSTOMER_FIELDS, DATE_FIELDS, type InvoiceTable, isHeading } from './invoice-table.js';

export interface Line extends Row {
  customer: Partial<Record<(typeof CUSTOMER_FIELDS)[number], string>>;
  /** What each product column calls its product, such as a code and a name. */
  products: string[];
  quantity: string | undefined;
}

/** Complete names only: "Total Security Ltd" is a customer. */
const TOTAL = /^((grand |sub-?)?totals?:?|total for .+)$/i;

/** Visits the rows that are invoice lines, and so no total, heading or footer. */
export function eachLine(table: InvoiceTable, log: ReadingLog, visit: (line: Line) => void): void {
  const { titles, columns, headingsGive } = table;
  const known = ([...CUSTOMER_FIELDS, 'seats', 'product', 'status', 'type'] as const).flatMap(
    (field) => columns[field],
  );
  const fillFromInvoice = invoiceFiller(table);
  let heading = '';

  table.eachRow(({ line, cells: written }) => {
    // Blanks are filled in, and a workbook's cells are the caller's.
    const cells = [...written];
    const valuesIn = (some: number[]): string[] => some.flatMap((column) => cells[column] || []);
    const margin = titles[0] === '' ? (cells[0] ?? '') : '';
    const named = CUSTOMER_FIELDS.flatMap((field) => valuesIn(columns[field])).join('');
    if (TOTAL.test(named || (cells[0] ?? '')) || (heading && margin === `Total ${heading}`)) {
      heading = '';
      return log.leaveOut('total');
    }
    // A customer's name may share the row of its first line.
    if (margin && (headingsGive === 'name' || isHeading(cells))) heading = margin;
    if (valuesIn(known).length === 0) return log.leaveOut('heading or footer');

    fillFromInvoice(cells);
    const customer: Line['customer'] = {};
    for (const field of CUSTOMER_FIELDS)
      for (const value of valuesIn(columns[field])) customer[field] = value;
    if (headingsGive === 'name') customer.name = heading;
    // A report may have a column of customers and be grouped by them too.
    const isProduct = headingsGive === 'product' && heading && heading !== customer.name;
    const products = isProduct ? [heading] : valuesIn(columns.product);
    visit({ line, cells, customer, products, quantity: valuesIn(columns.seats)[0] });
  });
}

/** An invoice's later lines often leave blank what its first line says. Gives a function that fills those cells. */
function invoiceFiller({ columns }: InvoiceTable): (cells: string[]) => void {
  const ofCustomer = CUSTOMER_FIELDS.flatMap((field) => columns[field]);
  const ofInvoice = [
    ...ofCustomer,
    ...([...DATE_FIELDS, 'status', 'type'] as const).flatMap((field) => columns[field]),
  ];
  const firstLines = new Map<string, (string | undefined)[]>();

  return (cells) => {
    const number = cells[columns.number[0] ?? -1];
    if (!number) return;
    const first = firstLines.get(number);
    const isContinued = ofCustomer.length > 0 && !ofCustomer.some((column) => cells[column]);
    // A line that names its customer has its own status and period.
    for (const [at, column] of ofInvoice.entries())
      if (isContinued || columns.date.includes(column)) cells[column] ||= first?.[at] ?? '';
    if (!isContinued)
      firstLines.set(
        number,
        ofInvoice.map((column) => cells[column]),
      );
  };
}
