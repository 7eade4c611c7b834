import { BadInput } from '../../errors.js';
import type { Format } from '../../flags/global.js';
import { csvText } from '../../output/csv.js';
import { escapeLine } from '../../output/escape.js';
import type { Flags } from './flags.js';

// A record is exported once, so a table and a CSV hold all of it too, as JSON.
export const COLUMNS = ['workspaceId', 'key', 'record'];

/** What a file that exports append to looks like. In every format, a record is one line. */
export interface FileLayout {
  /** Goes first in an empty file. */
  header: string;
  /** What a file of this layout starts with. */
  opening: string;
  lineEnd: string;
  /** Printed records, one to a line. */
  asLines(text: string): string;
  /** Whether a last line is known to lack only its line end. */
  isComplete(line: string): boolean;
}

export function fileLayoutOf({ format, fields, csvDelimiter }: Flags & { format: Format }): FileLayout {
  const columns = fields ?? COLUMNS;
  const plain = { lineEnd: '\n', asLines: (text: string) => text, isComplete: endsInJson };
  switch (format) {
    case 'json':
      throw new BadInput(
        'An export appends to --output, and a JSON array cannot be appended to. Use --format jsonl, or a name that ends in .jsonl.',
      );
    case 'jsonl':
      return { ...plain, header: '', opening: '{"' };
    case 'table': {
      const header = `${columns.map(escapeLine).join('  ')}\n`;
      return { ...plain, header, opening: header };
    }
    case 'csv': {
      const header = csvText([], columns, csvDelimiter);
      return {
        header,
        opening: header,
        lineEnd: '\r\n',
        // A cut inside a cell of several lines would leave a quote open, which swallows the records after it.
        asLines: (text) => text.replace(/"[^"]*"/g, escapeLine),
        isComplete: (line) => line.endsWith('}"') && endsInJson(line.slice(0, -1).replaceAll('""', '"')),
      };
    }
  }
}

function endsInJson(line: string): boolean {
  try {
    return line.includes('{') && Boolean(JSON.parse(line.slice(line.indexOf('{'))));
  } catch {
    return false;
  }
}

/** Without what shells and editors change: a byte order mark, line ends and padding. A power cut can leave zeros. */
const normalized = (text: string): string =>
  text.replace(/\0+$/, '').trimStart().replaceAll('\r', '').replace(/ +/g, ' ');

/** Throws unless a file whose first bytes these are may be appended to. The opening itself may have been cut. */
export function checkOpening(path: string, start: Buffer, layout: FileLayout): void {
  const [found, wanted] = [normalized(start.toString()), normalized(layout.opening)];
  if (found.startsWith(wanted) || wanted.startsWith(found)) return;
  if (['fffe', 'feff'].includes(start.toString('hex', 0, 2)))
    throw new BadInput(
      `${path} is UTF-16, as >> in Windows PowerShell writes it, and an export appends UTF-8. Name a new file, or save this one as UTF-8.`,
    );
  const expected = layout.header ? `the header "${wanted.trim()}"` : 'a line of JSON';
  throw new BadInput(
    `${path} does not start with ${expected}, so nothing was appended. Name a new file, or give the --format, --fields and --csv-delimiter that wrote this one.`,
  );
}
