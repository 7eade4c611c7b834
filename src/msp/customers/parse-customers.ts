import type * as z from 'zod/mini';
import { checkInput } from '../../schema/check.js';
import { clip, strictObject, validate } from '../../schema/validation.js';
import { fileText } from '../table/file-text.js';
import { readJson } from '../table/read-json.js';
import { readRecords } from '../table/records.js';
import { fileShape, type Row, readRows } from '../table/rows.js';
import { refuse } from '../table/source.js';
import { COLUMNS, type Column } from './columns.js';
import { DesiredCustomer, DesiredCustomers, domainKey } from './desired-state.js';

const ParseCustomersOptions = strictObject(fileShape);
/** The options of `parseCustomers`. */
export interface ParseCustomersOptions extends z.input<typeof ParseCustomersOptions> {}

const SOURCE = { operation: 'parseCustomers', name: 'the file' };
const FIELDS = Object.keys(COLUMNS) as Column[];

/** An object, a list of objects, or a comment above either. A CSV file's title may begin with a bracket too. */
const STARTS_AS_JSON = /^\s*(\{|\[\s*[{\]]|\/[/*])/;

/**
 * Reads the desired state for `planCustomers` from JSON, or from a CSV of customers as a spreadsheet saves it.
 * An empty cell states nothing. An unknown column or a doubtful value is an error that names its place.
 */
export function parseCustomers(
  file: string | Uint8Array | ArrayBuffer,
  options: ParseCustomersOptions = {},
): DesiredCustomers {
  const { delimiter, encoding } = checkInput(SOURCE.operation, ParseCustomersOptions, options);
  const text = fileText(SOURCE, file, encoding);
  if (!STARTS_AS_JSON.test(text) && !/^[^\n]+\.json$/i.test(text))
    return { customers: fromCsv(text, delimiter) };
  const value = readJson(SOURCE, text);
  const state = Array.isArray(value) ? { customers: value } : value;
  return checkInput(SOURCE.operation, DesiredCustomers, state, SOURCE.name);
}

function fromCsv(text: string, delimiter: string | undefined): DesiredCustomer[] {
  const columns = Object.fromEntries(FIELDS.map((field) => [field, [field, ...COLUMNS[field].alsoTitled]]));
  const { titles, unusedTitles, records } = readRecords(SOURCE, text, {
    columns,
    required: [['domain']],
    delimiter,
  });
  if (unusedTitles.length > 0) {
    const cure = `Remove it, or title it as one of these, each used once: ${FIELDS.join(', ')}`;
    refuse(SOURCE, `has the unknown column "${clip(unusedTitles.join('", "'))}". ${cure}`);
  }
  refuseUntitledValues(text, delimiter, titles['domain'] ?? '');
  if (records.length === 0) refuse(SOURCE, 'has no customers. Put one on each line below the header');

  const lineOfDomain = new Map<string, number>();
  return records.map(({ line, values }) => {
    const refuseCell = (field: string, message: string): never => {
      const cell = values[field] ? `is "${clip(values[field], 80)}", but ` : '';
      return refuse(SOURCE, `${cell}${message}`, `line ${line}, column "${titles[field] ?? field}"`);
    };
    const fields = FIELDS.flatMap((field) => {
      const { read, expects } = COLUMNS[field];
      const cell = values[field];
      return cell === undefined ? [] : [[field, read(cell) ?? refuseCell(field, `must be ${expects}`)]];
    });
    const customer = validate(DesiredCustomer, Object.fromEntries(fields));
    if (customer.issues)
      return refuseCell(String(customer.issues[0]?.path[0]), String(customer.issues[0]?.message));

    const domain = domainKey(customer.data.domain);
    if (lineOfDomain.has(domain))
      refuseCell('domain', `line ${lineOfDomain.get(domain)} has it too. State each once`);
    lineOfDomain.set(domain, line);
    return customer.data;
  });
}

/** A column with no title gives no record a value, so what it holds would be lost. */
function refuseUntitledValues(text: string, delimiter: string | undefined, domainTitle: string): void {
  const isHeader = ({ cells }: Row): boolean => cells.includes(domainTitle);
  const rows = readRows(SOURCE, text, { delimiter }, (sample) => [Number(sample.some(isHeader))]);
  let header: Row | undefined;
  for (const row of rows) {
    if (isHeader(row)) header = row;
    const column = row.cells.findIndex((cell, at) => cell && header?.cells[at] === '');
    if (column >= 0)
      refuse(
        SOURCE,
        `has a value in column ${column + 1}, which has no title. Title or remove it`,
        `line ${row.line}`,
      );
  }
}
