import pMap from 'p-map';
import * as z from 'zod';
import type { SecurityApiClient, Workspace } from '../../index.js';
import type { Store } from '../../state/store.js';
import { isDamagedEntry } from '../../state/unreadable-entry.js';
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
 * What the service no longer gives once a customer is archived. Each customer has a key of its own, so
 * reports that run at once need no lock and cannot drop each other's customers. The key is
 * `usage-name:BASE_URL ROOT_WORKSPACE_ID CUSTOMER_ID`, and its entry never expires.
 */
export class RememberedNames {
  readonly #store: Store;
  readonly #tenant: string;
  readonly #signal: AbortSignal | undefined;
  readonly #onError: ((error: unknown) => void) | undefined;

  /** With `onError`, a fault of the store is passed to it instead of thrown. */
  constructor(
    store: Store,
    { baseUrl, workspace }: SecurityApiClient,
    signal: AbortSignal | undefined,
    onError?: (error: unknown) => void,
  ) {
    this.#store = store;
    this.#tenant = `${baseUrl} ${workspace}`;
    this.#signal = signal;
    this.#onError = onError;
  }

  /** It replaces a damaged entry, and stops at any other fault: a store that is down would fail slowly for each. */
  async remember(customers: readonly Workspace[]): Promise<void> {
    await this.#each(customers, async (customer) => {
      const known = await this.#read(customer.id).catch((error: unknown) => {
        if (!isDamagedEntry(error)) throw error;
        this.#onError?.(error);
        return undefined;
      });
      const entry: Entry = {
        version: VERSION,
        displayName: customer.displayName || known?.displayName,
        companyName: customer.companyName || known?.companyName,
        domain: customer.domain || known?.domain,
        workspaceCreationTime: customer.workspaceCreationTime ?? known?.workspaceCreationTime,
      };
      const text = JSON.stringify(entry);
      if (text !== JSON.stringify(known)) await this.#store.set(this.#key(customer.id), JSON.parse(text));
    }).catch((error: unknown) => this.#reportOrThrow(error));
  }

  /** The same workspaces, with what is remembered of each. */
  recall(workspaces: readonly Workspace[]): Promise<Workspace[]> {
    return this.#each(workspaces, async (workspace) => ({
      ...(await this.#read(workspace.id).catch((error: unknown) => this.#reportOrThrow(error))),
      ...workspace,
    }));
  }

  #reportOrThrow(error: unknown): undefined {
    if (!this.#onError || this.#signal?.aborted) throw error;
    this.#onError(error);
  }

  #each<Result>(
    workspaces: readonly Workspace[],
    task: (workspace: Workspace) => Promise<Result>,
  ): Promise<Result[]> {
    return pMap(workspaces, task, { concurrency: DEFAULT_CONCURRENCY, signal: this.#signal });
  }

  #key(id: string): string {
    return `usage-name:${this.#tenant} ${id}`;
  }

  #read(id: string): Promise<Entry | undefined> {
    return readStored(this.#store, this.#key(id), FORMAT);
  }
}
