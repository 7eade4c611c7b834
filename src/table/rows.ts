import Papa from 'papaparse';
import * as z from 'zod';
import { unguardCell } from '../schema/csv-guard.js';
import { callback, Text } from '../schema/validation.js';
import { fileText } from './file-text.js';
import type { FileReading } from './reading.js';
import { refuse, type Source, type UserFile } from './source.js';

export interface Row {
  /** Where the row starts in the file, from 1. */
  line: number;
  cells: string[];
}

/** Rows that are parsed again at each use, so that a large file is never in memory as cells. An array fits too. */
export interface Rows {
  find(test: (row: Row) => unknown): Row | undefined;
  forEach(visit: (row: Row) => void): void;
}

/** The options that every reader of a file takes. */
export const fileShape = {
  /** In place of the guess among comma, semicolon, tab and bar. */
  delimiter: z.optional(Text),
  /** For bytes that are not UTF-8, UTF-16 or Windows-1252. */
  encoding: z.optional(Text),
  /** Called once, with how a table was read: which column served as what, and what was left out. */
  onRead: z.optional(callback<(reading: FileReading) => void>()),
};

export interface FileFormat {
  delimiter?: string | undefined;
  encoding?: string | undefined;
}

/** How right the first rows look under one delimiter. The first number that differs decides. */
type Fit = (rows: Row[]) => number[];

const DELIMITERS = [',', ';', '\t', '|'];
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
export function readRows(source: Source, file: UserFile, format: FileFormat, fit: Fit): Rows {
  const text = fileText(source, file, format.encoding);
  // Excel's own way to name the delimiter. Its line is blanked, so that the others keep their numbers.
  const [hint = '', hinted] = /^"?sep=(.)"?.*/i.exec(text) ?? [];
  const body = text.slice(hint.length);
  return split(body, format.delimiter ?? hinted ?? bestDelimiter(body, fit), (line) =>
    refuse(
      source,
      'has a quotation mark that is not closed properly. Fix it, or set the delimiter option',
      `line ${line}`,
    ),
  );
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

const split = (text: string, delimiter: string, onBadQuote?: (line: number) => void): Rows =>
  rowsFrom((test) => {
    let found: Row | undefined;
    let line = 1;
    Papa.parse<string[]>(text, {
      delimiter,
      newline: '\n',
      // The fast mode makes an array of all lines first.
      fastMode: false,
      step({ data, errors }, parser) {
        if (errors.length > 0) onBadQuote?.(line);
        const row = { line, cells: data.map((cell) => clean(unguardCell(cell))) };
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

// Most cells are plain ASCII with nothing to trim, and one test is cheaper than five passes.
const NEEDS_CLEANING = /[^ !#-~]|^ | $| {2}/;

const clean = (cell: string): string =>
  NEEDS_CLEANING.test(cell)
    ? cell
        .replace(/[\u200B\u200E\u200F\u2060\uFEFF]/g, '')
        .replace(/\s+/g, ' ')
        .trim()
        .replace(/^"([^"]*)"$/, '$1')
        .normalize()
    : cell;
