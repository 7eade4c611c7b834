import { option, words } from '../errors/words.js';
import { decodeText, MAX_FILE_BYTES, plainText } from '../platform/decode-text.js';
import { invalidOption } from '../schema/check.js';
import { asBytes, isBytes, refuse, type Source, startsAsWorkbook, type UserFile } from './source.js';

/** The file as text with plain line feeds, whatever it was saved as. */
export function fileText(source: Source, file: UserFile, encoding: string | undefined): string {
  if (!isBytes(file) && typeof file !== 'string')
    refuse(source, "must be the file's text or bytes, such as await readFile(name)");
  if (typeof file === 'string' && /^[^\n@]{1,260}\.(csv|tsv|txt|xlsx?)$/i.test(file))
    refuse(source, "is a file's name. Pass its bytes, from readFile()");
  if (isTooLarge(file)) refuse(source, 'is larger than 50 MB. Keep only the columns that are needed');

  const text = typeof file === 'string' ? file : decode(source, asBytes(file), encoding);
  if (text.includes('\0') || (!isBytes(file) && text.includes('\uFFFD'))) {
    const cure = isBytes(file)
      ? words`Save it as CSV, or set ${option('encoding')}`
      : "Pass the file's bytes, read without an encoding";
    refuse(source, words`is not text, or was decoded wrongly. ${cure}`);
  }
  return plainText(text);
}

function isTooLarge(file: UserFile): boolean {
  if (typeof file !== 'string') return file.byteLength > MAX_FILE_BYTES;
  return (
    file.length > MAX_FILE_BYTES ||
    (file.length > MAX_FILE_BYTES / 3 && new Blob([file]).size > MAX_FILE_BYTES)
  );
}

function decode(source: Source, bytes: Uint8Array, given: string | undefined): string {
  if (startsAsWorkbook(bytes))
    refuse(source, 'is an Excel workbook. For a table, pass await readWorkbook(bytes)');
  const text = decodeText(bytes, given);
  if (text !== undefined) return text;
  if (given)
    throw invalidOption(
      source.operation,
      'encoding',
      'must be one that this runtime knows, such as windows-1250',
    );
  refuse(
    source,
    words`is not text in a known encoding. Save it as CSV in UTF-8, or set ${option('encoding')}`,
  );
}
