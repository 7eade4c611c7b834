import stringWidth from 'string-width';
import { type Columns, shownAt, textOf } from './columns.js';
import { escapeLine } from './escape.js';

/** A longer cell is printed whole, but does not widen its column for every other row. */
const MAX_WIDTH = 60;

/** A table that is printed in parts. No cell is cut, so a column grows when a later part needs more room. */
export class Table {
  readonly #widths: number[] = [];

  lines(
    records: readonly object[],
    columns: Columns,
    withHeader: boolean,
    least: Record<string, number> = {},
  ): string {
    for (const [at, column] of columns.entries()) this.#widths[at] ??= Number(least[column]) || 0;
    const body = records.map((record) => columns.map((column) => textOf(shownAt(record, column))));
    const rows = (withHeader ? [columns, ...body] : body).map((row) =>
      row.map(escapeLine).map((text) => ({ text, width: stringWidth(text) })),
    );
    for (const row of rows) {
      for (const [at, { width }] of row.entries())
        this.#widths[at] = Math.max(this.#widths[at] ?? 0, Math.min(width, MAX_WIDTH));
    }
    const padded = ({ text, width }: { text: string; width: number }, at: number): string =>
      text + ' '.repeat(Math.max(0, (this.#widths[at] ?? 0) - width));
    return rows.map((row) => `${row.map(padded).join('  ').trimEnd()}\n`).join('');
  }
}
