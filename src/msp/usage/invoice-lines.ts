import type { ReadingLog } from '../../table/reading.js';
import type { Row } from '../../table/rows.js';
import { CUSTOMER_FIELDS, type InvoiceTable, isHeading } from './invoice-table.js';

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
  const known = Object.values(columns).flat();
  let heading = '';

  table.eachRow(({ line, cells }) => {
    const valuesIn = (some: number[]): string[] => some.flatMap((column) => cells[column] || []);
    const customer: Line['customer'] = {};
    for (const field of CUSTOMER_FIELDS)
      for (const value of valuesIn(columns[field])) customer[field] = value;

    const margin = titles[0] === '' ? (cells[0] ?? '') : '';
    const named = Object.values(customer).join('');
    if (TOTAL.test(named || (cells[0] ?? '')) || (heading && margin === `Total ${heading}`)) {
      heading = '';
      return log.leaveOut('total');
    }
    // A customer's name may share the row of its first line.
    if (margin && (headingsGive === 'name' || isHeading(cells))) heading = margin;
    if (valuesIn(known).length === 0) return log.leaveOut('heading or footer');

    if (headingsGive === 'name') customer.name = heading;
    // A report may have a column of customers and be grouped by them too.
    const isProduct = headingsGive === 'product' && heading && heading !== customer.name;
    const products = isProduct ? [heading] : valuesIn(columns.product);
    visit({ line, cells, customer, products, quantity: valuesIn(columns.seats)[0] });
  });
}
