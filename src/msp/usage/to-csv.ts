import Papa from 'papaparse';
import * as z from 'zod';
import { checkInput, invalidInput } from '../../schema/check.js';
import { guardCell } from '../../schema/csv-guard.js';
import { isObject, strictObject } from '../../schema/validation.js';
import { cellsOf, columnsOf } from '../../table/flat-records.js';
import { rowOf } from './usage-row.js';

const CsvOptions = strictObject({
  /** Excel expects `;` where the decimal mark is a comma. The default is `,`. */
  delimiter: z.enum([',', ';', '\t']).default(','),
  /** The header, such as `['name', 'moduleDevices.edr']`. The default is every field of every row. */
  columns: z.array(z.string()).min(1).readonly().optional(),
});
export interface CsvOptions extends z.input<typeof CsvOptions> {}

const Rows = z.object({ rows: z.array(z.custom(isObject, 'must be an object')) });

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
  checkInput('toCsv', Rows, { rows }, 'the input');
  const chosen = columns && new Set(columns);
  try {
    const records = rows.map((row, index) => cellsOf(row, index, chosen));
    const header = columns ?? columnsOf(records.length > 0 ? records : [cellsOf(rowOf({ id: '' }), 0)]);
    if (records.length * header.length > MAX_CELLS) throw tooLarge();
    const table = [
      header.map(guardCell),
      ...rows.map((row, index) => {
        const isUsageRow = 'snapshotTime' in row;
        return header.map((column) => csvCell(column, records[index]?.get(column), isUsageRow));
      }),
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

/** A usage row's times and days are left for a spreadsheet to read as dates. */
function csvCell(column: string, value: unknown, isUsageRow: boolean): unknown {
  if (isUsageRow && typeof value === 'number' && /^(snapshot|creation)Time$/.test(column))
    return new Date(value).toJSON() ?? value;
  if (typeof value !== 'string') return value;
  const isDay =
    isUsageRow && /^(month|(first|last)PaidDay)$/.test(column) && /^\d{4}-\d\d(-\d\d)?$/.test(value);
  return isDay ? value : guardCell(value);
}
