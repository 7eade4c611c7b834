import { onAbort } from '../async/abort.js';

/** A Web stream, or the Node stream that some `fetch` libraries give in its place. */
type Body = ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

interface Reader {
  read(): Promise<{ done?: boolean; value?: Uint8Array }>;
  cancel(): Promise<unknown>;
}

function readerOf(body: Body): Reader {
  if ('getReader' in body) return body.getReader();
  const chunks = body[Symbol.asyncIterator]();
  return { read: () => chunks.next(), cancel: async () => chunks.return?.() };
}

/** Reads a body, and lets go of it on an abort or once it passes `maxBytes`. `bytes` is then what had come. */
export async function readCapped(
  body: Body | null | undefined,
  maxBytes: number,
  signal?: AbortSignal,
): Promise<{ bytes: Uint8Array; tooLarge: boolean }> {
  const reader = body ? readerOf(body) : undefined;
  const cancel = (): void => void reader?.cancel().catch(() => {});
  const unsubscribe = onAbort(signal, cancel);
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    while (reader && size <= maxBytes && !signal?.aborted) {
      const { done, value } = await reader.read();
      if (done || !value) return { bytes: join(chunks, size), tooLarge: false };
      chunks.push(value);
      size += value.length;
    }
    cancel();
    return { bytes: join(chunks, size), tooLarge: size > maxBytes };
  } finally {
    unsubscribe();
  }
}

function join(chunks: Uint8Array[], size: number): Uint8Array {
  if (chunks.length === 1 && chunks[0]) return chunks[0];
  const bytes = new Uint8Array(size);
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}
