import { type CsvOptions, toCsv } from '../../msp/index.js';
import { type Columns, shownAt } from './columns.js';
import { escapeLines } from './escape.js';

/** Records as CSV, with its header. With no columns, it has every field. */
export function csvText(
  records: readonly object[],
  columns: Columns | undefined,
  delimiter: CsvOptions['delimiter'],
): string {
  const rows = columns
    ? records.map((record) => Object.fromEntries(columns.map((column) => [column, shownAt(record, column)])))
    : records;
  const csv = toCsv(rows, { columns, delimiter });
  // A tab is escaped like any other control character, unless it separates the cells.
  return delimiter === '\t' ? csv.split('\t').map(escapeLines).join('\t') : escapeLines(csv);
}
