import * as z from 'zod';
import { hasMethods } from '../schema/validation.js';

/**
 * Where processes keep what they share: a token, handled webhook deliveries, and each job's record. A key is any
 * text that is not empty, and a value is JSON. An entry with no `ttlMs` stays until it is deleted.
 *
 * `fileStore` and `redisStore` reject a bad key, value or `ttlMs` with `InputValidationError`. For an entry that is
 * damaged or has a later format, `get` rejects with `ConfigurationError`, as a `fileStore`'s `setIfAbsent` does;
 * `set` or `delete` clears a damaged one. If the clock is set back, an entry's lifetime starts again at its next
 * read.
 */
export interface Store {
  /** Gives `undefined` for a key that is absent or has expired. */
  get(key: string): Promise<unknown>;
  /** Replaces the value and its lifetime. */
  set(key: string, value: unknown, ttlMs?: number): Promise<void>;
  delete(key: string): Promise<void>;
  /** Sets the key unless it is there, and says whether it did. Of callers that race, exactly one gets `true`. */
  setIfAbsent(key: string, value: unknown, ttlMs?: number): Promise<boolean>;
}

export const isStore = (value: unknown): value is Store =>
  hasMethods(value, 'get', 'set', 'delete', 'setIfAbsent');

export const StoreOption = z.custom<Store>(
  isStore,
  "must be a store, such as fileStore(folder) from 'workspace-security-sdk/stores'",
);

// Not public. It is registered, because each CommonJS entry has its own copy of this file.
export const LIST_KEYS: unique symbol = Symbol.for('workspace-security-sdk.listKeys');

/** What `fileStore` and `redisStore` are. A wrapper passes the method on with `keysOf`. */
export interface ListableStore extends Store {
  [LIST_KEYS](prefix: string): AsyncIterable<string>;
}

/**
 * The complete keys that start with `prefix`, each once and in no order. It reads the entire store, so it is slow.
 * A damaged file has lost its key, and is skipped.
 */
export function keysOf(store: Store, prefix: string): AsyncIterable<string> {
  if (!(LIST_KEYS in store)) throw new TypeError('Only fileStore and redisStore can list their keys.');
  return (store as ListableStore)[LIST_KEYS](prefix);
}
