import { keysOf, LIST_KEYS, type ListableStore, type Store } from '../../state/store.js';

/** The same store, with the work of each method passed through `around`. */
export const wrapStore = (
  store: Store,
  around: <Value>(work: Promise<Value>) => Promise<Value>,
): ListableStore => ({
  get: (key) => around(store.get(key)),
  set: (key, value, ttlMs) => around(store.set(key, value, ttlMs)),
  delete: (key) => around(store.delete(key)),
  setIfAbsent: (key, value, ttlMs) => around(store.setIfAbsent(key, value, ttlMs)),
  async *[LIST_KEYS](prefix) {
    const keys = keysOf(store, prefix)[Symbol.asyncIterator]();
    for (let key = await around(keys.next()); !key.done; key = await around(keys.next())) yield key.value;
  },
});
