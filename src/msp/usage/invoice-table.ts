import { daysIn } from '../../dates/read-date.js';
import { option, type Words, words } from '../../errors/words.js';
import type { Check } from '../../table/checks.js';
import { readTable, type Table, type Wanted } from '../../table/read-table.js';
import { type ReadingLog, titleOf } from '../../table/reading.js';
import type { FileFormat } from '../../table/rows.js';
import { refuse, type Source, type TableFile } from '../../table/source.js';
import { chosenStatusCheck } from '../../table/status-columns.js';
import {
  creditChecks,
  INVOICE_STATUSES,
  invoiceStatusChecks,
  judgeType,
  type LineKind,
} from './invoice-checks.js';
import { FIELDS, type Field, TITLES } from './invoice-titles.js';

export const INVOICES: Source = { operation: 'parseInvoicedSeats', name: 'the invoice file' };
export const CUSTOMER_FIELDS = ['name', 'domain', 'workspaceId'] as const;
export const DATE_FIELDS = ['date', 'start', 'end', 'period'] as const;

export const chooseColumn = (field: Field): Words => words`set ${option('columns', { [field]: 'TITLE' })}`;

export interface InvoiceTable extends Table<Field> {
  checks: Check<LineKind>[];
  /** QuickBooks' reports name a customer or a product once, above its lines, in a first column with no title. */
  headingsGive: 'name' | 'product' | undefined;
}

interface Choices extends FileFormat {
  columns?: Partial<Record<Field, string | undefined>> | undefined;
}

/** Finds which column of an invoice file serves as what. */
export function readInvoiceTable(file: TableFile, choices: Choices, log: ReadingLog): InvoiceTable {
  const own = choices.columns ?? {};
  const chosen = FIELDS.filter((field) => own[field]);
  const wanted: Wanted<Field> = {
    ...choices,
    titles: { ...TITLES, ...Object.fromEntries(chosen.map((field) => [field, [own[field]]])) },
    required: [['seats'], ...chosen.map((field) => [field])],
    otherCure: chooseColumn,
  };
  const table = readTable(INVOICES, file, wanted, log);
  const { titles, columns, sample } = table;

  // A column that the user chose for one field is not guessed to be another. An empty title chooses none.
  const taken = chosen.flatMap((field) => columns[field]);
  const isFree = (field: Field, column: number): boolean => own[field] !== '' && !taken.includes(column);
  for (const field of FIELDS)
    if (!own[field]) columns[field] = columns[field].filter((at) => isFree(field, at));
  const statuses = own.status
    ? columns.status.map((column) => chosenStatusCheck(column, INVOICE_STATUSES))
    : invoiceStatusChecks(titles, sample).filter(({ column }) => isFree('status', column));
  columns.status = statuses.map(({ column }) => column);
  // Alone, "Period Start" says which month a line is for. Beside an end, it is only the start.
  const bounds = columns.start.length > 0 && columns.end.length > 0 ? [...columns.start, ...columns.end] : [];
  columns.period = columns.period.filter((at) => !bounds.includes(at));
  for (const field of [...CUSTOMER_FIELDS, ...DATE_FIELDS, 'seats', 'number'] as const)
    columns[field].splice(1);

  const hasCustomer = CUSTOMER_FIELDS.some((field) => columns[field].length > 0);
  const hasHeadings = titles[0] === '' && sample.some(({ cells }) => isHeading(cells));
  if (!hasCustomer && titles[0] !== '') {
    const expected = 'needs a column titled "Customer", "Domain" or "Workspace ID"';
    refuse(INVOICES, words`${expected}. Rename one, or ${chooseColumn('name')}`);
  }
  if (columns.seats.length === 0)
    refuse(INVOICES, words`has no column left for the seats, so ${chooseColumn('seats')}`);
  // Were its dates not read, another month's invoices would pass for this one's.
  const hasDates = own.date === '' || DATE_FIELDS.some((field) => columns[field].length > 0);
  const dated = hasDates
    ? -1
    : titles.findIndex((_, at) => holdsDates(sample.map(({ cells }) => cells[at] ?? '')));
  if (dated >= 0) {
    const title = titleOf(titles, dated);
    const cure = words`If that is the invoice date, set ${option('columns', { date: title })}. To count every line, set ${option('columns', { date: '' })}`;
    refuse(INVOICES, words`has dates in the column "${title}". ${cure}`);
  }
  const productHeadings = hasHeadings && columns.product.length === 0 ? 'product' : undefined;
  const headingsGive = hasCustomer ? productHeadings : 'name';

  for (const field of FIELDS) {
    const found = field === headingsGive ? ['(headings)'] : columns[field].map((at) => titleOf(titles, at));
    if (found.length > 0 || field === 'product' || field === 'status') log.columns(field, found);
  }
  const types = columns.type.map((column) => ({ column, judge: judgeType }));
  return { ...table, headingsGive, checks: [...statuses, ...types, ...creditChecks(titles)] };
}

/** A bare number could be a spreadsheet's day, but is more likely an id or an amount. */
function holdsDates(cells: string[]): boolean {
  const filled = cells.filter(Boolean);
  return filled.length > 0 && filled.every((cell) => !/^[\d,]*\.?\d*$/.test(cell) && daysIn(cell).length > 0);
}

/** A row with nothing but its first cell. */
export const isHeading = (cells: string[]): boolean => cells.findLastIndex(Boolean) === 0;
