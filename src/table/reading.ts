import { printsAs } from '../platform/printing.js';
import { clip } from '../schema/validation.js';

/** How a table was read. `String()` gives all but `unknownValues` as one line. */
export interface FileReading {
  /** The titles that served as each field, such as `{ seats: ['Qty'], status: [] }`. An empty list is a column that was not found. */
  columns: Record<string, string[]>;
  /** How many lines went into the result. */
  used: number;
  /** How many lines did not, for each reason, such as `{ void: 2, total: 1 }`. Later releases may add reasons. */
  leftOut: Record<string, number>;
  /** Each value that is neither known to count nor known not to, with its column's title and its number of lines. */
  unknownValues: { column: string; value: string; count: number }[];
}

type UnknownValue = FileReading['unknownValues'][number];

/** A column of free text has as many values as lines. Those past this many in one column are counted together. */
const MAX_UNKNOWN_VALUES = 1000;

/** Collects a `FileReading` while a file is read. */
export class ReadingLog {
  readonly #columns: FileReading['columns'] = {};
  readonly #leftOut: FileReading['leftOut'] = {};
  readonly #unknown = new Map<string, Map<string, UnknownValue>>();
  #used = 0;

  columns(field: string, titles: string[]): void {
    this.#columns[field] = titles;
  }

  use(): void {
    this.#used++;
  }

  leaveOut(reason: string, count = 1): void {
    if (count > 0) this.#leftOut[reason] = (this.#leftOut[reason] ?? 0) + count;
  }

  unknown(column: string, cell: string): void {
    const values = this.#unknown.get(column) ?? new Map<string, UnknownValue>();
    const value =
      values.size < MAX_UNKNOWN_VALUES || values.has(cell.toLowerCase()) ? cell : '(other values)';
    const entry = values.get(value.toLowerCase()) ?? { column, value, count: 0 };
    entry.count++;
    this.#unknown.set(column, values.set(value.toLowerCase(), entry));
  }

  result(): FileReading {
    const reading = {
      columns: this.#columns,
      used: this.#used,
      leftOut: this.#leftOut,
      unknownValues: [...this.#unknown.values()].flatMap((values) => [...values.values()]),
    };
    return printsAs(reading, () => describe(reading));
  }
}

/** What to call a column, counted from 0, that may have no title. */
export const titleOf = (titles: string[], column: number): string => titles[column] || `column ${column + 1}`;

function describe({ columns, used, leftOut }: FileReading): string {
  const fields = Object.entries(columns).map(([field, titles]) =>
    titles.length > 0
      ? `${field} from ${titles.map((title) => `"${clip(title, 40)}"`).join(' and ')}`
      : `no ${field} column`,
  );
  const reasons = Object.entries(leftOut).map(([reason, count]) => `${count} ${reason}`);
  return `Used ${used} ${used === 1 ? 'line' : 'lines'}, with ${fields.join(', ')}. Left out: ${reasons.join(', ') || 'none'}.`;
}
