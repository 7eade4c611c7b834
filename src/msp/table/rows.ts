import Papa from 'papaparse';
import * as z from 'zod/mini';
import { Text } from '../../schema/validation.js';
import { fileText } from './file-text.js';
import { refuse, type Source, type UserFile } from './source.js';

export interface Row {
  /** Where the row starts in the file, from 1. */
  line: number;
  cells: string[];
}

/** The options that every reader of a file takes, because the errors here name them. */
export const fileShape = {
  /** In place of the guess among comma, semicolon, tab and bar. */
  delimiter: z.optional(Text),
  /** For bytes that are not UTF-8, UTF-16 or Windows-1252. */
  encoding: z.optional(Text),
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

/** A title without case, accents, punctuation, or notes such as Google's `[Required]`. */
export const plain = (title: string): string =>
  title
    .slice(0, MAX_TITLE_LENGTH)
    .normalize('NFD')
    .toLowerCase()
    .replace(/\[.*?\]|[^\p{L}\p{N}]/gu, '');

/** The rows that are not empty, with their cells trimmed. */
export function readRows(source: Source, file: UserFile, format: FileFormat, fit: Fit): Row[] {
  const text = fileText(source, file, format.encoding);
  // Excel's own way to name the delimiter. Its line is blanked, so that the others keep their numbers.
  const [hint = '', hinted] = /^"?sep=(.)"?.*/i.exec(text) ?? [];
  const body = text.slice(hint.length);
  return split(body, format.delimiter ?? hinted ?? bestDelimiter(body, fit), (line) =>
    refuse(
      source,
      'has a quotation mark that is not closed properly. Mend it, or set the delimiter option',
      `line ${line}`,
    ),
  );
}

/** Counting columns would be misled by a title above the header, and by commas in names. */
function bestDelimiter(text: string, fit: Fit): string {
  const sample = text.trimStart().slice(0, SAMPLE_LENGTH);
  const tried = DELIMITERS.map((delimiter) => ({ delimiter, scores: fit(split(sample, delimiter)) }));
  return tried.reduce((best, next) => {
    const lead = next.scores.map((score, index) => score - (best.scores[index] ?? 0)).find(Boolean) ?? 0;
    return lead > 0 ? next : best;
  }).delimiter;
}

function split(text: string, delimiter: string, onBadQuote?: (line: number) => void): Row[] {
  const rows: Row[] = [];
  let line = 1;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    step({ data, errors }) {
      if (errors.length > 0) onBadQuote?.(line);
      const cells = data.map(clean);
      if (cells.some(Boolean)) rows.push({ line, cells });
      for (const cell of data) if (cell.includes('\n')) line += cell.split('\n').length - 1;
      line++;
    },
  });
  return rows;
}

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
