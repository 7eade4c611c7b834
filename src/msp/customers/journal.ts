import * as z from 'zod';
import type { SecurityApiClient } from '../../index.js';
import { DAY_MS } from '../../platform/time.js';
import { type Lease, waitForLease } from '../../state/lease.js';
import type { Store } from '../../state/store.js';
import { ifDamaged } from '../../state/unreadable-entry.js';
import { readStored } from '../job/read-stored.js';

/** Snapshots are a day apart and may come a day late, so the newest is always within this time. */
export const USAGE_WINDOW_MS = 3 * DAY_MS;

/** How long a write with no known outcome keeps others from sending it again. */
export const CLAIM_MINUTES = 15;

/** How long a killed apply keeps the next one waiting. */
const LEASE_MS = 5000;

// Stored data: a change to this shape or to the keys needs a new version, and must still read this one.
const Entry = z.object({
  version: z.literal(1),
  /** Epoch milliseconds. */
  at: z.number(),
  /** On `created`: the service answered with this id. */
  workspaceId: z.optional(z.string()),
  /** On `started`: the service answered with success. */
  accepted: z.optional(z.boolean()),
});
type Entry = z.infer<typeof Entry>;

const FORMAT = { operation: 'applyCustomerPlan', schema: Entry, version: 1, otherCure: 'delete it' };

/** `created` is kept by domain, and `started` by workspace id. Each is noted before it is sent, and again after its reply. */
export type Fact = 'created' | 'started';

/** A damaged entry shows only that its write was begun. */
const BEGUN: Entry = { version: 1, at: 0 };

export type Hold = Pick<Lease, 'isHeld' | 'release'>;

/** Without a store there is nobody to keep out. */
const UNSHARED: Hold = { isHeld: () => true, release: async () => {} };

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
    return this.#store && readStored(this.#store, key, FORMAT).catch(ifDamaged(BEGUN));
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

  /** The right to look at a write and send it. Gives `undefined` if another apply that is alive keeps it. */
  async lease(write: string, signal: AbortSignal | undefined): Promise<Hold | undefined> {
    return this.#store
      ? waitForLease(this.#store, this.#key('lease', write), LEASE_MS, { signal })
      : UNSHARED;
  }

  /** Whether an apply has sent this write without learning its outcome. */
  async isClaimed(write: string): Promise<boolean> {
    return (await this.#store?.get(this.#key('claim', write)).catch(ifDamaged(BEGUN))) !== undefined;
  }

  /** Records that a write is about to be sent. Unlike a lease, this outlives a kill. */
  async claim(write: string): Promise<void> {
    const entry: Entry = { version: 1, at: Date.now() };
    await this.#store?.set(this.#key('claim', write), entry, CLAIM_MINUTES * 60_000);
  }

  async dropClaim(write: string): Promise<void> {
    // A claim that cannot be deleted expires.
    await this.#store?.delete(this.#key('claim', write)).catch(() => {});
  }

  #key(kind: Fact | 'claim' | 'lease', id: string): string {
    return `${this.#prefix}:${kind}:${id}`;
  }
}
