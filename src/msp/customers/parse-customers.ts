import * as z from 'zod';
import { normalizeDomain } from '../../names/domain.js';
import { checkInput } from '../../schema/check.js';
import { clip, isObject, strictObject, validate } from '../../schema/validation.js';
import { fileText } from '../../table/file-text.js';
import { readJson } from '../../table/read-json.js';
import { readTable, type Wanted } from '../../table/read-table.js';
import { ReadingLog, titleOf } from '../../table/reading.js';
import { fileShape } from '../../table/rows.js';
import { isWorkbook, refuse, type TableFile } from '../../table/source.js';
import { COLUMNS, type Column, DOMAIN_TITLES, FIELDS, nearestField } from './columns.js';
import { DesiredCustomer, DesiredCustomers } from './desired-state.js';
import { withVariables } from './webhook-secrets.js';

const ParseCustomersOptions = strictObject({
  ...fileShape,
  /** The variables behind `${NAME}` in a webhook's URL, secret and headers. The default is `process.env`. */
  env: z.custom<Record<string, string | undefined>>(isObject).optional(),
});
/** The options of `parseCustomers`. */
export interface ParseCustomersOptions extends z.input<typeof ParseCustomersOptions> {}

const SOURCE = { operation: 'parseCustomers', name: 'the file' };

/** An object, a list, a comment, or a key whose brace is missing. A CSV file's title may begin with a bracket too. */
const STARTS_AS_JSON =
  /^\s*(\{|\[\s*([{[\]"',]|\/[/*]|$)|\[ *\n|\/[/*]|"?\w+"?\s*:\s*[{[]|"\w+"\s*:|null\s*$)/;

/**
 * Reads the desired state for `planCustomers` from JSON, which may be just the list of customers, or from a CSV or a
 * workbook. An empty cell states nothing, nor does an unknown column, which `onRead` names. A title that is nearly a
 * known one, or a doubtful value, is an error that says where it is.
 */
export function parseCustomers(file: TableFile, options: ParseCustomersOptions = {}): DesiredCustomers {
  const { delimiter, encoding, onRead, env } = checkInput(SOURCE.operation, ParseCustomersOptions, options);
  const content = isWorkbook(file) ? file : fileText(SOURCE, file, encoding);
  if (typeof content === 'string' && !content.trim())
    refuse(SOURCE, 'is empty. Line 1 must start JSON, or be the header of a CSV');
  if (typeof content === 'string' && (STARTS_AS_JSON.test(content) || /^[^\n]+\.json$/i.test(content))) {
    const value = readJson(SOURCE, content);
    const state = Array.isArray(value) ? { customers: value } : value;
    const checked = checkInput(SOURCE.operation, DesiredCustomers, state, SOURCE.name);
    return withVariables(SOURCE, checked, env ?? globalThis.process?.env ?? {});
  }
  const log = new ReadingLog();
  const customers = fromTable(content, delimiter, log);
  onRead?.(log.result());
  return { customers };
}

const TITLES = {
  ...Object.fromEntries(FIELDS.map((field) => [field, [field, ...COLUMNS[field].alsoTitled] as const])),
  domain: ['domain', ...DOMAIN_TITLES] as const,
} as Wanted<Column>['titles'];

function fromTable(file: TableFile, delimiter: string | undefined, log: ReadingLog): DesiredCustomer[] {
  const wanted: Wanted<Column> = { titles: TITLES, required: [['domain']], delimiter };
  const { titles, columns, eachRow } = readTable(SOURCE, file, wanted, log);
  const fields = FIELDS.flatMap((field) => columns[field].slice(0, 1).map((column) => ({ field, column })));
  const unused = titles.filter((title, at) => title && !fields.some(({ column }) => column === at));
  unused.forEach(refuseIfMistyped);
  for (const { field, column } of fields) log.columns(field, [titleOf(titles, column)]);
  if (unused.length > 0) log.columns('nothing', unused);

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
    if (stated.length === 0) return log.leaveOut('with nothing stated');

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
function refuseIfMistyped(title: string): void {
  const field = nearestField(title);
  if (!field) return;
  const cure = `Keep one column titled ${field}, and give any other a different title, such as Notes`;
  refuse(SOURCE, `has the column "${clip(title)}", which looks like ${field}. ${cure}`);
}
