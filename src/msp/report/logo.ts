import * as z from 'zod';

const MAX_BYTES = 1_000_000;

/** How each kind of image starts. */
const TYPES = Object.entries({
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8/,
  'image/webp': /^RIFF....WEBP/s,
  'image/svg+xml': /^(\xef\xbb\xbf)?(\s|<\?[^>]*>|<![^>]*>)*<svg[\s>]/,
});

/** Fewer than a call can take as arguments. */
const CHUNK = 8192;

function binaryText(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += CHUNK)
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + CHUNK));
  return text;
}

const typeOf = (bytes: Uint8Array): string | undefined => {
  const start = binaryText(bytes.subarray(0, CHUNK));
  return TYPES.find(([, pattern]) => pattern.test(start))?.[0];
};

/** An image's bytes, as the address of an `img`. There even an SVG is only a picture, and runs and fetches nothing. */
export const Logo = z
  .custom<Uint8Array>((bytes) => ArrayBuffer.isView(bytes), "must be the bytes of an image's file")
  .refine(typeOf, 'must be a PNG, JPEG, GIF, WebP or SVG image')
  .refine(({ length }) => length <= MAX_BYTES, 'must be at most 1 MB, since each page holds a copy')
  .transform((bytes) => `data:${typeOf(bytes)};base64,${btoa(binaryText(bytes))}`);
