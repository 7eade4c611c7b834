import { invalidInput } from '../schema/check.js';
import { clip, isObject } from '../schema/validation.js';

/** A record's cells by column. Each is a `Date`, or no object at all. */
export type Cells = Map<string, unknown>;

/** Values nested deeper than this are written as JSON. */
const MAX_DEPTH = 16;

/** Every column that any of the records has. */
export function columnsOf(records: Cells[]): string[] {
  const columns = new Set<string>();
  for (const cells of records) for (const column of cells.keys()) columns.add(column);
  return [...columns];
}

/** A nested object becomes dotted columns, and a list one cell. `index` is the record's place, for an error. */
export function cellsOf(record: object, index: number, chosen?: Set<string>): Cells {
  const cells: Cells = new Map();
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
      cells.set(column, cell(value));
    } catch {
      refuse(column, 'contains itself or is nested too deeply. Leave it out with the columns option');
    }
  }

  for (const [key, value] of Object.entries(record)) add(key, value, 1);
  return cells;
}

/** An object with no text of its own, as a `Date`, a `URL` and an `Error` have. */
const isRecord = (value: unknown): value is Record<string, unknown> =>
  isObject(value) &&
  !(Symbol.iterator in value) &&
  (typeof value.toString !== 'function' || value.toString().startsWith('[object '));

function cell(value: unknown): unknown {
  if (Object(value) !== value || value instanceof Date) return value;
  if (isRecord(value)) return toJson(value);
  if (!(Symbol.iterator in Object(value))) return String(value);
  const list = [...(value as Iterable<unknown>)];
  return list.some((each) => Object(each) === each) ? toJson(list) : list.join(' ');
}

const toJson = (value: unknown): string =>
  JSON.stringify(value, (_, inner: unknown) => (typeof inner === 'bigint' ? String(inner) : inner));
