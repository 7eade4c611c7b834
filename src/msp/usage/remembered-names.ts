import pMap from 'p-map';
import * as z from 'zod';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { keysOf, LIST_KEYS, type Store } from '../../state/store.js';
import { isDamagedEntry } from '../../state/unreadable-entry.js';
import { DEFAULT_CONCURRENCY } from '../job/options.js';
import { readStored } from '../job/read-stored.js';

const text = z.string().optional();
// Stored data.
const Entry = z.object({
  version: z.literal(1),
  displayName: text,
  companyName: text,
  domain: text,
  workspaceCreationTime: z.number().optional(),
});
const FORMAT = { operation: 'usageReport', schema: Entry, version: 1, otherCure: 'delete it' };

/**
 * What the service no longer gives once a customer is archived. Each customer has a key of its own, which never
 * expires, so reports that run at once need no lock and cannot drop each other's customers.
 */
export class RememberedNames {
  readonly #store: Store;
  readonly #prefix: string;
  readonly #pool: { concurrency: number; signal: AbortSignal | undefined };

  constructor(store: Store, { baseUrl, workspace }: SecurityApiClient, signal: AbortSignal | undefined) {
    this.#store = store;
    this.#prefix = `usage-name:${baseUrl} ${workspace} `;
    this.#pool = { concurrency: DEFAULT_CONCURRENCY, signal };
  }

  /** It replaces a damaged entry, and stops at any other fault. */
  async remember(customers: readonly Workspace[], onDamaged?: (error: unknown) => void): Promise<void> {
    const update = async (customer: Workspace): Promise<void> => {
      const key = this.#prefix + customer.id;
      const known = await readStored(this.#store, key, FORMAT).catch((error: unknown) =>
        isDamagedEntry(error) ? void onDamaged?.(error) : Promise.reject(error),
      );
      const entry = JSON.stringify({
        version: 1,
        displayName: customer.displayName || known?.displayName,
        companyName: customer.companyName || known?.companyName,
        domain: customer.domain || known?.domain,
        workspaceCreationTime: customer.workspaceCreationTime ?? known?.workspaceCreationTime,
      });
      if (entry !== JSON.stringify(known)) await this.#store.set(key, JSON.parse(entry));
    };
    await pMap(customers, update, this.#pool);
  }

  /** The same workspaces, with what is remembered of each. */
  recall(workspaces: readonly Workspace[]): Promise<Workspace[]> {
    const read = ({ id }: Workspace) => readStored(this.#store, this.#prefix + id, FORMAT);
    return pMap(workspaces, async (workspace) => ({ ...(await read(workspace)), ...workspace }), this.#pool);
  }

  /** Every customer that is remembered, listed or not. A user's own store cannot list its keys, so it gives none. */
  async all(): Promise<Workspace[]> {
    const customers: Workspace[] = [];
    if (LIST_KEYS in this.#store)
      for await (const key of keysOf(this.#store, this.#prefix))
        customers.push({ id: key.slice(this.#prefix.length) });
    return this.recall(customers);
  }
}
