/** Where servers record the deliveries that they have handled. A Keyv instance fits. */
export interface DeliveryStore {
  get(key: string): unknown;
  set(key: string, entry: { version: number }, ttlMs: number): unknown;
}

const REMEMBERED_IN_MEMORY = 10_000;
const STORE_TTL_MS = 7 * 86_400_000;

// Stored data: the key must stay as it is, and any entry under it means "handled".
const keyOf = (id: string): string => `workspace-security-sdk:webhook:${id}`;

/** Runs the work for each delivery id until it succeeds once. Copies that arrive together share one run. */
export function oncePerId(store: DeliveryStore | undefined, onStoreError: (error: unknown) => void) {
  const running = new Map<string, Promise<void>>();
  const succeeded = new Set<string>();

  async function run(id: string, work: () => unknown): Promise<void> {
    if (succeeded.has(id) || (await store?.get(keyOf(id)))) return;
    await work();
    succeeded.add(id);
    const [oldest] = succeeded;
    if (oldest !== undefined && succeeded.size > REMEMBERED_IN_MEMORY) succeeded.delete(oldest);
    try {
      await store?.set(keyOf(id), { version: 1 }, STORE_TTL_MS);
    } catch (error) {
      // The work is done, and failing now would ask for it again.
      onStoreError(error);
    }
  }

  return (id: string, work: () => unknown): Promise<void> => {
    const current = running.get(id) ?? run(id, work).finally(() => running.delete(id));
    running.set(id, current);
    return current;
  };
}
