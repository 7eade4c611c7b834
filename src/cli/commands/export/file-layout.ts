// What a file that exports append to looks like. In every format, a record is one line.
import { BadInput } from '../../errors.js';
import type { Format } from '../../flags/global.js';

/** The columns of files that 0.1.0 and 0.2.0 began. Such a file keeps them. */
export const FIRST_COLUMNS = ['workspaceId', 'key', 'record'];
export const hasFirstColumns = (start: Buffer): boolean =>
  /^workspaceId\W+key\W+record\n/.test(normalized(start));

/** Without what shells and editors change: a byte order mark, line ends and padding. A power cut can leave zeros. */
const normalized = (text: string | Buffer): string =>
  String(text).replace(/\0+$/, '').trimStart().replaceAll('\r', '').replace(/ +/g, ' ');

/** Throws unless the file's first bytes are this header, or what a cut left of it. */
export function checkedHeader(path: string, start: Buffer, header: string): string {
  const [found, wanted] = [normalized(start), normalized(header || '{"')];
  if (found.startsWith(wanted) || wanted.startsWith(found)) return header;
  if (['fffe', 'feff'].includes(start.toString('hex', 0, 2)))
    throw new BadInput(
      `${path} is UTF-16, as >> in Windows PowerShell writes it, and an export appends UTF-8. Name a new file, or save this one as UTF-8.`,
    );
  const expected = header ? `the header "${wanted.trim()}"` : 'a line of JSON';
  throw new BadInput(
    `${path} does not start with ${expected}, so nothing was appended. Name a new file, or give the --format, --fields and --csv-delimiter that wrote this one.`,
  );
}

/** Whether a last line is known to lack only its line end: it ends in a whole key, or in whole JSON. */
export function isComplete(line: string, header: string, format: Format): boolean {
  if (/\bkey\s*$/.test(header)) return /\b[\da-f]{32}(-\d+)?$/.test(line);
  const text = format === 'csv' ? line.slice(0, -1).replaceAll('""', '"') : line;
  try {
    return text.endsWith('}') && Boolean(JSON.parse(text.slice(text.indexOf('{'))));
  } catch {
    return false;
  }
}
