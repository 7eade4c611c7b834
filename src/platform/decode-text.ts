import { chardet } from 'jschardet';

// The first accent may come late, but the detector takes a second for 20 MB. Past its sample, decoding fails cleanly.
const DETECTION = { includeEncodings: ['ascii', 'utf-8', 'windows-1252', 'utf-16'], maxBytes: 5_000_000 };

/** Bytes as text, in the `given` encoding or the one that they seem to have. `undefined` if they are not such text. */
export function decodeText(bytes: Uint8Array, given?: string): string | undefined {
  try {
    const encoding = given ?? chardet.detect(bytes, DETECTION).encoding?.replace('ascii', 'utf-8');
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Without `stream`, some versions of Node read Windows-1252 as Latin-1, which has no € or Š.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}
