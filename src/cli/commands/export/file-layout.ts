import { BadInput } from '../../errors.js';
import type { Format } from '../../flags/global.js';
import type { Columns } from '../../output/columns.js';
import { csvText } from '../../output/csv.js';
import { escapeLine } from '../../output/escape.js';
import type { Flags } from './flags.js';

/** The columns of files that 0.1.0 and 0.2.0 began. Such a file keeps them. */
const FIRST_COLUMNS = ['workspaceId', 'key', 'record'];

/** What a file that exports append to looks like. In every format, a record is one line. */
export interface FileLayout {
  columns: Columns;
  /** Goes first in an empty file. */
  header: string;
  lineEnd: string;
  /** Printed records, one to a line. */
  asLines(text: string): string;
  /** Whether a last line is known to lack only its line end. */
  isComplete(line: string): boolean;
}

type LayoutFlags = Flags & { format: Format };

/** The layout of the file that has this start. It throws if the file has another. */
export function layoutOfFile(path: string, start: Buffer, columns: Columns, flags: LayoutFlags): FileLayout {
  const [usual, first] = [layoutOf(flags.fields ?? columns, flags), layoutOf(FIRST_COLUMNS, flags)];
  if (!flags.fields && first.header && normalized(start).startsWith(normalized(first.header))) return first;
  checkOpening(path, start, usual);
  return usual;
}

function layoutOf(columns: Columns, { format, csvDelimiter }: LayoutFlags): FileLayout {
  const endsInKey = (line: string): boolean => columns.at(-1) === 'key' && /\b[\da-f]{32}(-\d+)?$/.test(line);
  const plain = { columns, lineEnd: '\n', asLines: (text: string) => text };
  switch (format) {
    case 'jsonl':
      return { ...plain, header: '', isComplete: endsInJson };
    case 'table': {
      const header = `${columns.map(escapeLine).join('  ')}\n`;
      return { ...plain, header, isComplete: (line) => endsInKey(line) || endsInJson(line) };
    }
    case 'csv':
      return {
        columns,
        header: csvText([], columns, csvDelimiter),
        lineEnd: '\r\n',
        // A cut inside a cell of several lines would leave a quote open, which swallows the records after it.
        asLines: (text) => text.replace(/"[^"]*"/g, escapeLine),
        isComplete: (line) =>
          endsInKey(line) || (line.endsWith('}"') && endsInJson(line.slice(0, -1).replaceAll('""', '"'))),
      };
    default:
      throw cannotAppend(format);
  }
}

export const cannotAppend = (format: string): BadInput =>
  new BadInput(
    `An export appends to its output, and ${format} cannot be appended to. Use a name that ends in .jsonl or .csv, or add --preview to look.`,
  );

function endsInJson(line: string): boolean {
  try {
    return line.includes('{') && Boolean(JSON.parse(line.slice(line.indexOf('{'))));
  } catch {
    return false;
  }
}

/** Without what shells and editors change: a byte order mark, line ends and padding. A power cut can leave zeros. */
const normalized = (text: string | Buffer): string =>
  String(text).replace(/\0+$/, '').trimStart().replaceAll('\r', '').replace(/ +/g, ' ');

/** Throws unless a file whose first bytes these are may be appended to. The opening itself may have been cut. */
export function checkOpening(path: string, start: Buffer, layout: FileLayout): void {
  const [found, wanted] = [normalized(start), normalized(layout.header || '{"')];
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
