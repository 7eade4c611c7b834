import { chardet } from 'jschardet';

/** The largest file of a user's that is read. */
export const MAX_FILE_BYTES = 50_000_000;

// The detector reads the whole file, because the first accent may be on the last line.
const DETECTION = {
  includeEncodings: ['utf-8', 'windows-1252', 'utf-16', 'utf-16le', 'utf-16be'],
  maxBytes: 2 * MAX_FILE_BYTES,
};
const [SPACE, DOS_END_MARK] = [0x20, 0x1a];

/** Bytes as text, in the `given` encoding or the one that they seem to have. `undefined` if that fails. */
export function decodeText(bytes: Uint8Array, given?: string): string | undefined {
  const encoding = given ?? chardet.detect(withPlainEnds(bytes), DETECTION).encoding;
  // TextDecoder spells the two byte orders otherwise, and takes a bare "UTF-16" for little-endian.
  const label = encoding?.replace(/-(?=[lb]e$)/, '').replace(/^UTF-16$/, bytes[0] === 0xfe ? '$&be' : '$&le');
  try {
    const decoder = new TextDecoder(label, { fatal: !encoding });
    // Streaming avoids a shortcut in some Node versions that reads Windows-1252 as Latin-1, losing € and Š.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

/** With plain line feeds, and without byte order marks (also as read in Latin-1) or the end-of-file mark of DOS. */
export const plainText = (text: string): string =>
  text
    .replace(/^(\uFEFF|ï»¿)+/, '')
    .replaceAll('\x1a', '')
    .replace(/\r{1,3}\n|\r/g, '\n');

/**
 * The detector reads too much into a file's ends: BMiller is a bitmap's signature, a DOS end mark is binary
 * data, and a last é is UTF-8 that was cut short.
 */
function withPlainEnds(bytes: Uint8Array): Uint8Array {
  const copy = new Uint8Array(bytes.length + 2).fill(SPACE);
  copy.set(bytes.at(-1) === DOS_END_MARK ? bytes.subarray(0, -1) : bytes);
  if (/[a-z]/i.test(String.fromCharCode(bytes[0] ?? 0))) copy[0] = SPACE;
  return copy;
}
