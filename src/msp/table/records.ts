import { clip } from '../../schema/validation.js';
import { type FileFormat, plain, type Row, readRows } from './rows.js';
import { refuse, type Source, type UserFile } from './source.js';

export interface Wanted<Key extends string> extends FileFormat {
  /** The titles that each field may have, best first. Case, accents, spaces and punctuation do not count. */
  columns: Record<Key, readonly string[]>;
  /** The header must have one field of each group: `[['seats'], ['id', 'domain']]`. */
  required: readonly (readonly NoInfer<Key>[])[];
}

export interface Table<Key extends string> {
  /** The title of each field that the file has, as it is written there. */
  titles: Partial<Record<Key, string>>;
  /** The header's other titles. */
  unusedTitles: string[];
  /** The rows below the header that are not empty. An empty cell gives no value. */
  records: { line: number; values: Partial<Record<Key, string>> }[];
}

interface Header<Key> extends Row {
  fields: [key: Key, column: number][];
}

/** Titles above a header take a few rows. Looking further would only slow a large file down. */
const MAX_HEADER_ROW = 100;

/** Reads a CSV file as records. The header is the row with the most wanted titles; rows above it are titles. */
export function readRecords<Key extends string>(
  source: Source,
  file: UserFile,
  wanted: Wanted<Key>,
): Table<Key> {
  const rows = readRows(source, file, wanted, (sample) => {
    const { fields, cells } = findHeader(sample, wanted.columns);
    return [fields.length, cells.length];
  });
  const header = findHeader(rows, wanted.columns);
  checkHeader(source, header, wanted);

  const { fields, cells: titles } = header;
  const isHeaderAgain = ({ cells }: Row): boolean =>
    fields.every(([, column]) => cells[column] === titles[column]);
  const valuesOf = (cells: string[]): Partial<Record<Key, string>> => {
    const values: Partial<Record<Key, string>> = {};
    for (const [key, column] of fields) if (cells[column]) values[key] = cells[column];
    return values;
  };
  const records = rows
    .filter((row) => row.line > header.line && !isHeaderAgain(row))
    .map(({ line, cells }) => {
      // An unquoted "Acme, Inc" or "1,200" has moved the later values into the wrong columns.
      if (cells.slice(titles.length).some(Boolean)) {
        const cure = 'Put quotation marks around a value that holds the delimiter';
        refuse(source, `has more cells than the header. ${cure}`, `line ${line}`);
      }
      return { line, values: valuesOf(cells) };
    });
  const unusedTitles = titles.filter((title, at) => title && !fields.some(([, column]) => column === at));
  return { titles: valuesOf(titles), unusedTitles, records };
}

function findHeader<Key extends string>(rows: Row[], columns: Wanted<Key>['columns']): Header<Key> {
  const headers = rows.slice(0, MAX_HEADER_ROW).map((row): Header<Key> => {
    const titles = row.cells.map(plain);
    const fields = (Object.keys(columns) as Key[]).flatMap((key): Header<Key>['fields'] => {
      const column = columns[key].map((title) => titles.indexOf(plain(title))).find((at) => at >= 0);
      return column === undefined ? [] : [[key, column]];
    });
    return { ...row, fields };
  });
  const [best] = headers.toSorted((a, b) => b.fields.length - a.fields.length);
  return best ?? { line: 0, cells: [], fields: [] };
}

function checkHeader<Key extends string>(
  source: Source,
  { line, cells, fields }: Header<Key>,
  { columns, required }: Wanted<Key>,
): void {
  if (cells.length === 0) refuse(source, 'is empty. It needs a header row');
  const missing = required.find((group) => !fields.some(([key]) => group.includes(key)));
  if (missing) {
    const expected = missing.map((key) => `"${columns[key][0]}"`).join(' or ');
    refuse(source, `needs a column titled ${expected}. Line ${line} has: ${clip(cells.join(', '))}`);
  }
  const titles = cells.map(plain);
  const [, twin] = fields.find(([, column]) => titles.lastIndexOf(titles[column] ?? '') !== column) ?? [];
  if (twin !== undefined)
    refuse(source, `has two columns titled "${clip(cells[twin] ?? '')}". Rename one`, `line ${line}`);
}
