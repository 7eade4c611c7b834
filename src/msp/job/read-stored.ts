import { clip, type Schema } from '../../schema/validation.js';
import type { Store } from '../../state/store.js';
import { type Expected, unreadableEntry } from '../../state/unreadable-entry.js';

/** One kind of stored data. */
interface StoredFormat<Value> extends Expected {
  operation: string;
  schema: Schema<Value>;
}

/** The value under `key`, or `undefined` if there is none. It throws if the value does not have the format. */
export async function readStored<Value>(
  store: Store,
  key: string,
  format: StoredFormat<Value>,
): Promise<Value | undefined> {
  const stored = await store.get(key);
  if (stored === undefined) return undefined;
  const parsed = format.schema.safeParse(stored);
  if (parsed.success) return parsed.data;
  throw unreadableEntry(`${format.operation}: the store's entry ${clip(key)}`, stored, format);
}
