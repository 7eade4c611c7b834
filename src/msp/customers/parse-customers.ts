import type * as z from 'zod';
import { normalizeDomain } from '../../names/domain.js';
import { checkInput } from '../../schema/check.js';
import { clip, strictObject, validate } from '../../schema/validation.js';
import { fileText } from '../../table/file-text.js';
import { readJson } from '../../table/read-json.js';
import { columnsTitled, readTable, type Wanted } from '../../table/read-table.js';
import { ReadingLog, titleOf } from '../../table/reading.js';
import { fileShape } from '../../table/rows.js';
import { refuse } from '../../table/source.js';
import { COLUMNS, type Column, REMARKS_TITLE } from './columns.js';
import { DesiredCustomer, DesiredCustomers } from './desired-state.js';

const ParseCustomersOptions = strictObject(fileShape);
/** The options of `parseCustomers`. */
export interface ParseCustomersOptions extends z.input<typeof ParseCustomersOptions> {}

const SOURCE = { operation: 'parseCustomers', name: 'the file' };
const FIELDS = Object.keys(COLUMNS) as Column[];

/** An object, a list, a comment, or a key whose brace is missing. A CSV file's title may begin with a bracket too. */
const STARTS_AS_JSON =
  /^\s*(\{|\[\s*([{[\]"',]|\/[/*]|$)|\[ *\n|\/[/*]|"?\w+"?\s*:\s*[{[]|"\w+"\s*:|null\s*$)/;

/**
 * Reads the desired state for `planCustomers` from JSON, which may be just the list of customers, or from a CSV as a
 * spreadsheet saves it. A list in a cell is separated by semicolons, commas or bars.
 * An empty cell states nothing, nor does a column of remarks. Any other unknown column, or a doubtful value, is an
 * error that says where it is.
 */
export function parseCustomers(
  file: string | Uint8Array | ArrayBuffer,
  options: ParseCustomersOptions = {},
): DesiredCustomers {
  const { delimiter, encoding, onRead } = checkInput(SOURCE.operation, ParseCustomersOptions, options);
  const text = fileText(SOURCE, file, encoding);
  if (!text.trim())
    refuse(
      SOURCE,
      'is empty. Line 1 must start JSON, such as { "customers": [] }, or be the header of a CSV',
    );
  if (STARTS_AS_JSON.test(text) || /^[^\n]+\.json$/i.test(text)) {
    const value = readJson(SOURCE, text);
    const state = Array.isArray(value) ? { customers: value } : value;
    return checkInput(SOURCE.operation, DesiredCustomers, state, SOURCE.name);
  }
  const log = new ReadingLog();
  const customers = fromCsv(text, delimiter, log);
  onRead?.(log.result());
  return { customers };
}

const TITLES = Object.fromEntries(
  FIELDS.map((field) => [field, [field, ...COLUMNS[field].alsoTitled] as const]),
) as Wanted<Column>['titles'];

function fromCsv(text: string, delimiter: string | undefined, log: ReadingLog): DesiredCustomer[] {
  const wanted: Wanted<Column> = { titles: TITLES, required: [['domain']], delimiter };
  const { titles, columns, eachRow } = readTable(SOURCE, text, wanted, log);
  const fields = FIELDS.flatMap((field) => columns[field].slice(0, 1).map((column) => ({ field, column })));
  const remarks = columnsTitled(titles, REMARKS_TITLE);
  refuseUnknownTitles(titles, [...fields.map(({ column }) => column), ...remarks]);
  for (const { field, column } of fields) log.columns(field, [titleOf(titles, column)]);
  if (remarks.length > 0)
    log.columns(
      'remarks',
      remarks.map((column) => titleOf(titles, column)),
    );

  const customers: DesiredCustomer[] = [];
  const lineOfDomain = new Map<string, number>();
  eachRow(({ line, cells }) => {
    const untitled = cells.findIndex((cell, column) => cell && !titles[column]);
    if (untitled >= 0) {
      const message = `has a value in column ${untitled + 1}, which has no title. Title or remove it`;
      refuse(SOURCE, message, `line ${line}`);
    }
    const stated = fields.flatMap(({ field, column }) =>
      cells[column] ? { field, cell: cells[column] } : [],
    );
    if (stated.length === 0) return log.leaveOut('with only a remark');

    const refuseCell = (field: string, message: string): never => {
      const column = fields.find((each) => each.field === field)?.column ?? -1;
      const cell = cells[column] ? `is "${clip(cells[column], 80)}", but ` : '';
      return refuse(SOURCE, `${cell}${message}`, `line ${line}, column "${titles[column] ?? field}"`);
    };
    const values = stated.map(({ field, cell }) => {
      const { read, expects } = COLUMNS[field];
      return [field, read(cell) ?? refuseCell(field, `must be ${expects}`)];
    });
    const customer = validate(DesiredCustomer, Object.fromEntries(values));
    if (customer.issues)
      return refuseCell(String(customer.issues[0]?.path[0]), String(customer.issues[0]?.message));

    const domain = normalizeDomain(customer.data.domain);
    if (lineOfDomain.has(domain))
      refuseCell('domain', `line ${lineOfDomain.get(domain)} has it too. State each once`);
    lineOfDomain.set(domain, line);
    customers.push(customer.data);
    log.use();
  });
  if (customers.length === 0) refuse(SOURCE, 'has no customers. Put one on each line below the header');
  return customers;
}

/** A mistyped title would leave a setting unstated. */
function refuseUnknownTitles(titles: string[], known: number[]): void {
  const unknown = titles.filter((title, column) => title && !known.includes(column));
  if (unknown.length === 0) return;
  const cure = `Remove it, title it "Notes" if it holds remarks, or title it as one of these, each used once: ${FIELDS.join(', ')}`;
  refuse(SOURCE, `has the unknown column "${clip(unknown.join('", "'))}". ${cure}`);
}
