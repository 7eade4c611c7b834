import type { Store } from '../../../stores/index.js';

/** Reads the real checkpoints, and keeps every change in memory. So a preview moves none, and holds up no export. */
export function previewStore(real: Store): Store {
  const changed = new Map<string, unknown>();
  return {
    get: async (key) => (changed.has(key) ? changed.get(key) : real.get(key)),
    set: async (key, value) => void changed.set(key, value),
    delete: async (key) => void changed.set(key, undefined),
    async setIfAbsent(key, value) {
      if (changed.get(key) !== undefined) return false;
      changed.set(key, value);
      return true;
    },
  };
}
