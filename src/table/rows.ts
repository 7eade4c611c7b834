import Papa from 'papaparse';
import { option, words } from '../errors/words.js';
import { callback, clip, Text } from '../schema/validation.js';
import { cleanCell } from './cells.js';
import { fileText } from './file-text.js';
import { MAX_CELLS, MAX_COLUMNS, MAX_ROWS, moreThan, refusePast } from './limits.js';
import type { FileReading } from './reading.js';
import { isWorkbook, orSet, refuse, type Source, type TableFile, type Workbook } from './source.js';

export interface Row {
  /** Where the row starts in the file, from 1. */
  line: number;
  cells: string[];
  /** In a workbook: hidden, as by a filter. */
  hidden?: boolean;
}

/** Rows that are parsed again at each use, so that a large file is never in memory as cells. An array fits too. */
export interface Rows {
  find(test: (row: Row) => unknown): Row | undefined;
  forEach(visit: (row: Row) => void): void;
}

/** The options that every reader of a file takes. */
export const fileShape = {
  /** In place of the guess among comma, semicolon, tab and bar. */
  delimiter: Text.optional(),
  /** For bytes that are not UTF-8, UTF-16 or Windows-1252. */
  encoding: Text.optional(),
  /** Called once, with how a table was read: which column served as what, and what was left out. */
  onRead: callback<(reading: FileReading) => void>().optional(),
};

export interface FileFormat {
  delimiter?: string | undefined;
  encoding?: string | undefined;
}

/** How right the first rows look. Among delimiters, the first number that differs decides. All are 0 for another table. */
type Fit = (rows: Row[]) => number[];

const DELIMITERS = [',', ';', '\t', '|'];
const LINE_FEED = 10;
const SAMPLE_LENGTH = 100_000;
const MAX_TITLE_LENGTH = 200;
/** Titles above a header take a few rows. Looking further would only slow a large file down. */
const TOP_ROWS = 1000;

/** A title without case, accents, punctuation, or notes such as Google's `[Required]`. */
export const plain = (title: string): string =>
  title
    .slice(0, MAX_TITLE_LENGTH)
    .normalize('NFD')
    .toLowerCase()
    .replace(/\[.*?\]|[^\p{L}\p{N}]/gu, '');

/** The rows that are not empty, with their cells trimmed. */
export function readRows(source: Source, file: TableFile, format: FileFormat, fit: Fit): Rows {
  if (isWorkbook(file)) return rowsOfSheet(source, file, fit);
  const text = fileText(source, file, format.encoding);
  // Excel's own way to name the delimiter. Its line is blanked, so that the others keep their numbers.
  const [hint = '', hinted] = /^"?sep=(.)"?.*/i.exec(text) ?? [];
  const body = text.slice(hint.length);
  const delimiter = format.delimiter ?? hinted ?? bestDelimiter(body, fit);
  checkSize(source, body, delimiter);
  return split(body, delimiter, source);
}

/** A sheet of notes or charts beside the table needs no choice. */
function rowsOfSheet(source: Source, { sheets }: Workbook, fit: Fit): Rows {
  const filled = sheets.filter(({ rows }) => rows.length > 0);
  const fitting = filled.filter(({ rows }) => fit(topRows(rows)).some(Boolean));
  const likely = fitting.length > 0 ? fitting : filled;
  if (likely.length <= 1) return likely[0]?.rows ?? [];
  const names = clip(likely.map(({ name }) => `"${name}"`).join(', '));
  refuse(source, words`has the sheets ${names}. Choose one with ${option('sheet')}`);
}

/** Counting is much quicker than parsing. A line of nothing but delimiters, as Excel leaves them, is no row. */
function checkSize(source: Source, text: string, delimiter: string): void {
  const mark = delimiter.charCodeAt(0);
  let [rows, cells, isFilled] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === LINE_FEED) isFilled = false;
    if (code === LINE_FEED || code === mark) cells++;
    else if (!isFilled) [rows, isFilled] = [rows + 1, true];
    if (rows > MAX_ROWS) refusePast(source, MAX_ROWS, 'rows');
    if (cells > MAX_CELLS)
      refuse(
        source,
        `has ${moreThan(MAX_CELLS, 'cells')}. Delete its empty rows, and columns that are not needed`,
      );
  }
}

/** The rows among which to look for a header. */
export function topRows(rows: Rows): Row[] {
  const top: Row[] = [];
  rows.find((row) => top.push(row) === TOP_ROWS);
  return top;
}

export const rowsBelow = (rows: Rows, line: number): Rows =>
  rowsFrom((test) => rows.find((row) => row.line > line && test(row)));

const rowsFrom = (find: Rows['find']): Rows => ({
  find,
  forEach: (visit) => void find((row) => void visit(row)),
});

/** Counting columns would be misled by a title above the header, and by commas in names. */
function bestDelimiter(text: string, fit: Fit): string {
  const sample = text.trimStart().slice(0, SAMPLE_LENGTH);
  const tried = DELIMITERS.map((delimiter) => ({
    delimiter,
    scores: fit(topRows(split(sample, delimiter))),
  }));
  return tried.reduce((best, next) => {
    const lead = next.scores.map((score, index) => score - (best.scores[index] ?? 0)).find(Boolean) ?? 0;
    return lead > 0 ? next : best;
  }).delimiter;
}

/** Without `source`, a delimiter is only being tried, so no row is refused. */
const split = (text: string, delimiter: string, source?: Source): Rows =>
  rowsFrom((test) => {
    let found: Row | undefined;
    let line = 1;
    Papa.parse<string[]>(text, {
      delimiter,
      newline: '\n',
      // The fast mode makes an array of all lines first.
      fastMode: false,
      step({ data, errors }, parser) {
        if (source && errors.length > 0) {
          const cure = words`Fix it${orSet(source, 'delimiter')}`;
          refuse(source, words`has a quotation mark that is not closed properly. ${cure}`, `line ${line}`);
        }
        if (data.splice(MAX_COLUMNS).length > 0 && source) refusePast(source, MAX_COLUMNS, 'columns');
        const row = { line, cells: data.map(cleanCell) };
        if (row.cells.some(Boolean) && test(row)) {
          found = row;
          parser.abort();
        }
        for (const cell of data) if (cell.includes('\n')) line += cell.split('\n').length - 1;
        line++;
      },
    });
    return found;
  });
