import Papa from 'papaparse';
import * as z from 'zod';
import { checkInput, invalidInput } from '../../schema/check.js';
import { guardCell } from '../../schema/csv-guard.js';
import { clip, isObject, strictObject } from '../../schema/validation.js';
import { checkEach } from './check-each.js';
import { rowOf } from './usage-row.js';

const CsvOptions = strictObject({
  /** Excel expects `;` where the decimal mark is a comma. The default is `,`. */
  delimiter: z._default(z.enum([',', ';', '\t']), ','),
  /** The header, such as `['name', 'moduleDevices.edr']`. The default is every field of every row. */
  columns: z.optional(z.readonly(z.array(z.string()).check(z.minLength(1)))),
});
export interface CsvOptions extends z.input<typeof CsvOptions> {}

const Row = z.custom(isObject, 'must be an object');

/** Values nested deeper than this are written as JSON. */
const MAX_DEPTH = 16;
/** Rows times columns. More would take gigabytes to write. */
const MAX_CELLS = 50_000_000;

/**
 * Usage rows, or any records, as CSV that Excel opens correctly: UTF-8 with a byte order mark, and an apostrophe before any
 * text that it would misread. A nested object becomes dotted columns, and `null` an empty cell. No rows and no `columns`
 * give the usage header.
 *
 * A list of plain values is joined with spaces. A list of objects, or anything below 16 levels, is JSON. Numbers have
 * a decimal point. A record that contains itself, or more than 50 million cells, is refused.
 */
export function toCsv(rows: readonly object[], options: CsvOptions = {}): string {
  const { delimiter, columns } = checkInput('toCsv', CsvOptions, options);
  checkEach('toCsv', 'rows', Row, rows);
  const chosen = columns && new Set(columns);
  try {
    const records = rows.map((row, index) => cellsOf(row, index, chosen));
    const header = columns ?? columnsOf(records.length > 0 ? records : [cellsOf(rowOf({ id: '' }), 0)]);
    if (records.length * header.length > MAX_CELLS) throw tooLarge();
    const table = [
      header.map(guardCell),
      ...records.map((cells) => header.map((column) => cells.get(column))),
    ];
    return `\uFEFF${Papa.unparse(table, { delimiter, newline: '\r\n', quotes: needsQuotes })}\r\n`;
  } catch (error) {
    // The runtime's longest string was passed.
    throw error instanceof RangeError ? tooLarge() : error;
  }
}

/** Every separator counts, since a spreadsheet may split on several at once. */
const needsQuotes = (cell: unknown): boolean => typeof cell === 'string' && /^'|[,;\t]/.test(cell);

const tooLarge = (): Error =>
  invalidInput('toCsv', [
    { path: ['rows'], message: 'are too large for one file. Write them in parts, or choose columns' },
  ]);

type Cells = Map<string, unknown>;

function columnsOf(records: Cells[]): string[] {
  const columns = new Set<string>();
  for (const cells of records) for (const column of cells.keys()) columns.add(column);
  return [...columns];
}

function cellsOf(row: object, index: number, chosen?: Set<string>): Cells {
  const cells: Cells = new Map();
  const isUsageRow = 'snapshotTime' in row;
  const refuse = (column: string, message: string): never => {
    throw invalidInput('toCsv', [{ path: ['rows', index, clip(column, 40)], message }]);
  };

  function add(column: string, value: unknown, depth: number): void {
    const isNested = isRecord(value) && depth < MAX_DEPTH;
    const leadsToChosen = (name: string): boolean => name.startsWith(`${column}.`);
    if (isNested && (!chosen || [...chosen].some(leadsToChosen)))
      for (const key of Object.keys(value)) add(`${column}.${key}`, value[key], depth + 1);
    if (chosen ? !chosen.has(column) : isNested) return;
    if (cells.has(column)) refuse(column, 'is both a key and a nested value. Rename one');
    try {
      cells.set(column, (isUsageRow && usageDate(column, value)) || cell(value));
    } catch {
      refuse(column, 'contains itself or is nested too deeply. Leave it out with the columns option');
    }
  }

  for (const [key, value] of Object.entries(row)) add(key, value, 1);
  return cells;
}

/** An object with no text of its own, as a `Date`, a `URL` and an `Error` have. */
const isRecord = (value: unknown): value is Record<string, unknown> =>
  isObject(value) &&
  !(Symbol.iterator in value) &&
  (typeof value.toString !== 'function' || value.toString().startsWith('[object '));

/** A usage row's times and days, which a spreadsheet should read as dates. */
function usageDate(column: string, value: unknown): string | undefined {
  if (typeof value === 'number' && (column === 'snapshotTime' || column === 'creationTime'))
    return new Date(value).toJSON();
  const isDay = column === 'firstPaidDay' || column === 'lastPaidDay';
  return isDay && typeof value === 'string' && /^\d{4}-\d\d-\d\d$/.test(value) ? value : undefined;
}

function cell(value: unknown): unknown {
  if (typeof value === 'string') return guardCell(value);
  if (Object(value) !== value || value instanceof Date) return value;
  if (isRecord(value)) return toJson(value);
  if (!(Symbol.iterator in Object(value))) return guardCell(String(value));
  const list = [...(value as Iterable<unknown>)];
  return list.some((each) => Object(each) === each) ? toJson(list) : guardCell(list.join(' '));
}

const toJson = (value: unknown): string =>
  guardCell(
    JSON.stringify(value, (_, inner: unknown) => (typeof inner === 'bigint' ? String(inner) : inner)),
  );
