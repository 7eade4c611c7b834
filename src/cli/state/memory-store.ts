import { LIST_KEYS, type ListableStore } from '../../state/store.js';

/** State that ends with the run. */
export function memoryStore(): ListableStore {
  const entries = new Map<string, { json: string; expiresAt: number }>();
  const has = (key: string): boolean => (entries.get(key)?.expiresAt ?? 0) > performance.now();
  function put(key: string, value: unknown, ttlMs = Number.POSITIVE_INFINITY): true {
    entries.set(key, { json: JSON.stringify(value), expiresAt: performance.now() + ttlMs });
    return true;
  }
  return {
    get: async (key) => (has(key) ? JSON.parse(entries.get(key)?.json ?? '') : undefined),
    set: async (key, value, ttlMs) => void put(key, value, ttlMs),
    delete: async (key) => void entries.delete(key),
    setIfAbsent: async (key, value, ttlMs) => !has(key) && put(key, value, ttlMs),
    async *[LIST_KEYS](prefix) {
      yield* [...entries.keys()].filter((key) => key.startsWith(prefix) && has(key));
    },
  };
}
