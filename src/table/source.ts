import { type Message, option, words } from '../errors/words.js';
import { invalidInput } from '../schema/check.js';
import { isObject } from '../schema/validation.js';

/** A user's file. Bytes are best, because text may have been decoded wrongly already. */
export type UserFile = string | Uint8Array | ArrayBuffer;

/** What `readWorkbook` gives. */
export interface Workbook {
  /** The sheet that was named, or else every visible one. */
  sheets: {
    name: string;
    /** Those that are not empty. `line` is the row's number in Excel. */
    rows: { line: number; cells: string[]; hidden: boolean }[];
  }[];
}

/** The text or bytes of a CSV file, or a workbook from `readWorkbook`. */
export type TableFile = UserFile | Workbook;

export const isWorkbook = (file: unknown): file is Workbook =>
  isObject(file) && Array.isArray(file['sheets']);

export const isBytes = (file: unknown): file is Uint8Array | ArrayBuffer =>
  ArrayBuffer.isView(file) || file instanceof ArrayBuffer;

export const asBytes = (file: Uint8Array | ArrayBuffer): Uint8Array =>
  file instanceof ArrayBuffer ? new Uint8Array(file) : file;

/** Whether the bytes start as a workbook's do: as a zip archive, or as an `.xls` file. */
export const startsAsWorkbook = (bytes: Uint8Array): boolean =>
  ['PK\x03\x04', '\xd0\xcf\x11\xe0'].includes(String.fromCharCode(...bytes.subarray(0, 4)));

/** How errors speak of a file. */
export interface Source {
  /** The function that the user called, such as `parseRoster`. */
  operation: string;
  /** Such as `the roster`. */
  name: string;
  /** It is read without the options `encoding` and `delimiter`, so no message offers them. */
  hasNoOptions?: true;
}

/** The end of a cure. */
export const orSet = ({ hasNoOptions }: Source, name: 'encoding' | 'delimiter'): Message =>
  hasNoOptions ? '' : words`, or set ${option(name)}`;

/** `where` is a line, or by default the whole file. */
export function refuse({ operation, name }: Source, message: Message, where = name): never {
  throw invalidInput(operation, [{ path: [where], message }]);
}
