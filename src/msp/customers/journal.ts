import * as z from 'zod/mini';
import type { SecurityApiClient } from '../../index.js';
import type { Store } from '../../state/store.js';
import { readStored } from '../job/read-stored.js';
import { DAY_MS } from '../job/time.js';

/** Snapshots are a day apart and may come a day late, so the newest is always within this time. */
export const USAGE_WINDOW_MS = 3 * DAY_MS;

/** How long a write with no known outcome keeps others from sending it again. */
export const CLAIM_MINUTES = 15;

// Stored data: a change to this shape or to the keys needs a new version, and must still read this one.
const Entry = z.object({
  version: z.literal(1),
  /** Epoch milliseconds. */
  at: z.number(),
  /** On `created`. */
  workspaceId: z.optional(z.string()),
  /** On `started`: the service answered with success. */
  accepted: z.optional(z.boolean()),
});
type Entry = z.infer<typeof Entry>;

const FORMAT = { operation: 'applyCustomerPlan', schema: Entry, version: 1, otherCure: 'delete it' };

/** `created` is kept by domain, and `started` by workspace id. */
type Fact = 'created' | 'started';

const notesByClient = new WeakMap<SecurityApiClient, Map<string, Entry>>();

/** What applies have sent that the service may not show yet. Without a store, it knows of this client's alone. */
export class Journal {
  readonly #store: Store | undefined;
  readonly #ownNotes: Map<string, Entry>;
  readonly #prefix: string;

  constructor(client: SecurityApiClient, store: Store | undefined) {
    const { baseUrl, workspace = '' } = client;
    this.#store = store;
    this.#ownNotes = (!store && notesByClient.get(client)) || new Map();
    if (!store) notesByClient.set(client, this.#ownNotes);
    this.#prefix = `customers:${encodeURIComponent(baseUrl)}:${encodeURIComponent(workspace)}`;
  }

  get knowsOtherRuns(): boolean {
    return this.#store !== undefined;
  }

  async recall(fact: Fact, id: string): Promise<Entry | undefined> {
    const key = this.#key(fact, id);
    const own = this.#ownNotes.get(key);
    if (own && own.at + USAGE_WINDOW_MS > Date.now()) return own;
    return this.#store && readStored(this.#store, key, FORMAT);
  }

  /** Kept until usage is sure to show it. */
  async note(fact: Fact, id: string, details: Pick<Entry, 'workspaceId' | 'accepted'> = {}): Promise<void> {
    const entry: Entry = { version: 1, at: Date.now(), ...details };
    this.#ownNotes.set(this.#key(fact, id), entry);
    await this.#store?.set(this.#key(fact, id), entry, USAGE_WINDOW_MS);
  }

  async forget(fact: Fact, id: string): Promise<void> {
    this.#ownNotes.delete(this.#key(fact, id));
    await this.#store?.delete(this.#key(fact, id));
  }

  /** Whether this run alone may send a write. */
  async claim(write: string): Promise<boolean> {
    const entry: Entry = { version: 1, at: Date.now() };
    return (await this.#store?.setIfAbsent(this.#key('claim', write), entry, CLAIM_MINUTES * 60_000)) ?? true;
  }

  async release(write: string): Promise<void> {
    // A claim that cannot be deleted expires.
    await this.#store?.delete(this.#key('claim', write)).catch(() => {});
  }

  #key(kind: Fact | 'claim', id: string): string {
    return `${this.#prefix}:${kind}:${id}`;
  }
}
