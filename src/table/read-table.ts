import { type Message, words } from '../errors/words.js';
import { clip } from '../schema/validation.js';
import type { ReadingLog } from './reading.js';
import { type FileFormat, plain, type Row, readRows, rowsBelow, topRows } from './rows.js';
import { refuse, type Source, type TableFile } from './source.js';

export interface Wanted<Key extends string> extends FileFormat {
  /** The titles that each field may have, best first. They are compared in `plain` form. */
  titles: Record<Key, readonly [string, ...(string | RegExp)[]]>;
  /** The header must have one field of each group: `[['seats'], ['id', 'domain']]`. */
  required: readonly (readonly NoInfer<Key>[])[];
  /** Another cure than a new title, for a field whose column is missing or in doubt. */
  otherCure?: (field: NoInfer<Key>) => Message;
}

export interface Table<Key extends string> {
  titles: string[];
  /** Every column that fits each field, best first, counted from 0. */
  columns: Record<Key, number[]>;
  /** The first rows below the header. */
  sample: Row[];
  /** Visits the rows below the header. */
  eachRow(visit: (row: Row) => void): void;
}

interface Header<Key extends string> extends Row {
  columns: Record<Key, number[]>;
  /** The best column of each field that has one. */
  fields: [key: Key, column: number][];
}

const MAX_HEADER_ROW = 100;

/** Reads a table with a header, which is the row with the most wanted titles. */
export function readTable<Key extends string>(
  source: Source,
  file: TableFile,
  wanted: Wanted<Key>,
  log: ReadingLog,
): Table<Key> {
  const rows = readRows(source, file, wanted, (sample) => {
    const header = findHeader(sample, wanted);
    return header?.fields.length ? [header.fields.length, header.cells.length] : [0, 0];
  });
  const top = topRows(rows);
  const header = findHeader(top, wanted) ?? refuse(source, 'is empty. It needs a header row');
  checkHeader(source, header, wanted);

  const { fields, columns, cells: titles } = header;
  const sample = top.filter(({ line }) => line > header.line);
  log.leaveOut('above the header', top.length - sample.length - 1);

  const eachRow: Table<Key>['eachRow'] = (visit) =>
    rowsBelow(rows, header.line).forEach((row) => {
      if (fields.every(([, column]) => row.cells[column] === titles[column])) log.leaveOut('repeated header');
      // An unquoted "Acme, Inc" or "1,200" has moved the later values into the wrong columns.
      else if (row.cells.slice(titles.length).some(Boolean)) {
        const cure = 'Put quotation marks around a value that holds the delimiter';
        refuse(source, `has more cells than the header. ${cure}`, `line ${row.line}`);
      } else visit(row);
    });
  return { titles, columns, sample, eachRow };
}

/** The columns, counted from 0, whose titles fit `pattern` in `plain` form. */
export const columnsTitled = (titles: string[], pattern: RegExp): number[] =>
  titles.flatMap((title, column) => (pattern.test(plain(title)) ? [column] : []));

function findHeader<Key extends string>(rows: Row[], { titles }: Wanted<Key>): Header<Key> | undefined {
  const wanted = (Object.keys(titles) as Key[]).map(
    (key) => [key, titles[key].map((title) => (typeof title === 'string' ? plain(title) : title))] as const,
  );
  const headers = rows.slice(0, MAX_HEADER_ROW).map((row): Header<Key> => {
    const cells = row.cells.map(plain);
    const fitting = (title: string | RegExp): number[] =>
      cells.flatMap((cell, at) =>
        (typeof title === 'string' ? title === cell : title.test(cell)) ? at : [],
      );
    const header: Header<Key> = { ...row, columns: {} as Record<Key, number[]>, fields: [] };
    for (const [key, alternatives] of wanted) {
      header.columns[key] = [...new Set(alternatives.flatMap(fitting))];
      const [best] = header.columns[key];
      if (best !== undefined) header.fields.push([key, best]);
    }
    return header;
  });
  return headers.toSorted((a, b) => b.fields.length - a.fields.length)[0];
}

function checkHeader<Key extends string>(
  source: Source,
  { line, cells, fields }: Header<Key>,
  { titles, required, otherCure }: Wanted<Key>,
): void {
  const cure = (field: Key | undefined): Message =>
    field && otherCure ? words`Rename one, or ${otherCure(field)}` : 'Rename one';
  const missing = required.find((group) => !fields.some(([key]) => group.includes(key)));
  if (missing) {
    const expected = missing.map((key) => `"${titles[key][0]}"`).join(' or ');
    const found = `Line ${line} has: ${clip(cells.join(', '), 500)}`;
    refuse(source, words`needs a column titled ${expected}. ${found}. ${cure(missing[0])}`);
  }
  const keys = cells.map(plain);
  const [field, twin] = fields.find(([, column]) => keys.lastIndexOf(keys[column] ?? '') !== column) ?? [];
  if (twin !== undefined)
    refuse(
      source,
      words`has two columns titled "${clip(cells[twin] ?? '')}". ${cure(field)}`,
      `line ${line}`,
    );
}
