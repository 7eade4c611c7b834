import { words } from '../errors/words.js';
import { decodeText } from '../platform/decode-text.js';
import { invalidOption } from '../schema/check.js';
import { MAX_FILE_BYTES, MAX_LINES, refusePast } from './limits.js';
import { asBytes, isBytes, orSet, refuse, type Source, startsAsWorkbook, type UserFile } from './source.js';

/** A zero, or a byte order mark that is the wrong way round. */
const NOT_TEXT = /\0|^\uFFFE/;

/** The file as text with plain line feeds, whatever it was saved as. */
export function fileText(source: Source, file: UserFile, encoding?: string): string {
  if (!isBytes(file) && typeof file !== 'string')
    refuse(
      source,
      "must be the file's text or bytes, such as await readFile(name), or await readWorkbook(bytes)",
    );
  if ((isBytes(file) ? file.byteLength : new Blob([file]).size) > MAX_FILE_BYTES)
    refuse(source, 'is larger than 50 MB. Keep only the columns that are needed');
  if (isBytes(file)) return plainText(source, decode(source, asBytes(file), encoding));

  if (/^[^\n@]{1,260}\.(csv|tsv|txt|xlsx?)$/i.test(file))
    refuse(source, "is a file's name. Pass its bytes, from readFile()");
  if (NOT_TEXT.test(file) || file.includes('\uFFFD'))
    refuse(source, "is not text, or was decoded wrongly. Pass the file's bytes, read without an encoding");
  return plainText(source, file);
}

/** With plain line feeds, and without byte order marks (also as read in Latin-1) or the end-of-file mark of DOS. */
function plainText(source: Source, text: string): string {
  // Replacing more line ends than this would fill the heap.
  if (text.split('\r', MAX_LINES + 2).length > MAX_LINES + 1) refusePast(source, MAX_LINES, 'lines');
  return text
    .replace(/^(\uFEFF|ï»¿)+/, '')
    .replace('\x1a', '')
    .replace(/\r{1,3}\n|\r/g, '\n');
}

function decode(source: Source, bytes: Uint8Array, given: string | undefined): string {
  if (startsAsWorkbook(bytes))
    refuse(source, 'is an Excel workbook. For a table, pass await readWorkbook(bytes)');
  const text = decodeText(bytes, given);
  if (text !== undefined && !NOT_TEXT.test(text)) return text;
  if (given)
    throw invalidOption(source.operation, 'encoding', "must be the file's own, such as windows-1250");
  refuse(source, words`is not text in a known encoding. Save it in UTF-8${orSet(source, 'encoding')}`);
}
