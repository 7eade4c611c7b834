import pMap from 'p-map';
import * as z from 'zod/mini';
import type { SecurityApiClient, Workspace } from '../../index.js';
import type { Store } from '../../state/store.js';
import { DEFAULT_CONCURRENCY } from '../job/options.js';
import { readStored } from '../job/read-stored.js';

const VERSION = 1;

const Entry = z.object({
  version: z.literal(VERSION),
  displayName: z.optional(z.string()),
  companyName: z.optional(z.string()),
  domain: z.optional(z.string()),
  workspaceCreationTime: z.optional(z.number()),
});
type Entry = z.infer<typeof Entry>;

const FORMAT = { operation: 'usageReport', schema: Entry, version: VERSION, otherCure: 'delete it' };

/**
 * What the service stops telling once a customer is archived. Each customer has a key of its own, so
 * reports that run at once need no lock and cannot drop each other's customers.
 */
export class RememberedNames {
  readonly #store: Store;
  readonly #tenant: string;
  readonly #signal: AbortSignal | undefined;

  constructor(store: Store, { baseUrl, workspace }: SecurityApiClient, signal: AbortSignal | undefined) {
    this.#store = store;
    this.#tenant = `${baseUrl} ${workspace}`;
    this.#signal = signal;
  }

  async remember(customers: readonly Workspace[]): Promise<void> {
    await this.#each(customers, async (customer) => {
      const known = await this.#read(customer.id);
      const entry: Entry = {
        version: VERSION,
        displayName: customer.displayName || known?.displayName,
        companyName: customer.companyName || known?.companyName,
        domain: customer.domain || known?.domain,
        workspaceCreationTime: customer.workspaceCreationTime ?? known?.workspaceCreationTime,
      };
      const text = JSON.stringify(entry);
      if (text !== JSON.stringify(known)) await this.#store.set(this.#key(customer.id), JSON.parse(text));
    });
  }

  /** The same workspaces, with what is remembered of each. */
  recall(workspaces: readonly Workspace[]): Promise<Workspace[]> {
    return this.#each(workspaces, async (workspace) => ({
      ...(await this.#read(workspace.id)),
      ...workspace,
    }));
  }

  #each<Result>(workspaces: readonly Workspace[], task: (workspace: Workspace) => Promise<Result>) {
    return pMap(workspaces, task, { concurrency: DEFAULT_CONCURRENCY, signal: this.#signal });
  }

  #key(id: string): string {
    return `usage-name:${this.#tenant} ${id}`;
  }

  #read(id: string): Promise<Entry | undefined> {
    return readStored(this.#store, this.#key(id), FORMAT);
  }
}
