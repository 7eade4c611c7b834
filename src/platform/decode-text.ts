import { chardet } from 'jschardet';

// The whole file is looked at, because its first accent may be on the last line.
const DETECTION = {
  includeEncodings: ['ascii', 'utf-8', 'windows-1252', 'utf-16'],
  maxBytes: Number.MAX_SAFE_INTEGER,
};

/** Bytes as text, in the `given` encoding or the one that they seem to have. `undefined` if they are not such text. */
export function decodeText(bytes: Uint8Array, given?: string): string | undefined {
  try {
    const decoder = new TextDecoder(given ?? chardet.detect(bytes, DETECTION).encoding ?? undefined, {
      fatal: true,
    });
    // Without `stream`, some versions of Node read Windows-1252 as Latin-1, which has no € or Š.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}
