import * as z from 'zod';
import type { Schema } from '../../schema/validation.js';
import { acquireLease, type Lease } from '../../state/lease.js';
import { keysOf, LIST_KEYS, type Store } from '../../state/store.js';
import { ifDamaged, isDamagedEntry } from '../../state/unreadable-entry.js';
import { readStored } from '../job/read-stored.js';

export const VERSION = 1;
export const KEY_PREFIX = 'workspace-security-sdk:bulk:';

// Stored data: a change to these shapes or to the keys needs a new version, and must still read this one.
const Attempt = z.object({
  version: z.literal(VERSION),
  status: z.enum(['started', 'done', 'failed', 'uncertain']),
  /** On a `started` attempt: it has changed nothing, and waits for its turn to be sent. */
  queued: z.optional(z.boolean()),
  runId: z.string(),
  startedAt: z.number(),
  endedAt: z.optional(z.number()),
  traceIds: z.array(z.string()),
  error: z.optional(z.string()),
});
export type Attempt = z.infer<typeof Attempt>;

/** What a damaged attempt reads as. Its entry shows that it was begun, and no more. */
export const DAMAGED: Attempt = {
  version: VERSION,
  status: 'uncertain',
  runId: '',
  startedAt: 0,
  traceIds: [],
  error: 'The record of this attempt is damaged.',
};

const IndexPage = z.object({ version: z.literal(VERSION), keys: z.array(z.string()) });

/**
 * What a job has done, in a store that need not list its keys or compare and set:
 *
 * - `attempt, key, n` is the nth attempt at an item, from 0. Whoever creates the entry may send, and alone writes
 *   the outcome to it. A retry creates the next one, so it is claimed as atomically as the first.
 * - `index, n` is a page of item keys, written before their first attempts. A key can be on several pages.
 * - `run, runId` is a lease, which shows that the process behind a `started` attempt is alive.
 *
 * Attempts and pages are numbered without gaps, so the first number that is absent is the end.
 */
export class BulkRecord {
  readonly #operation: string;
  readonly #store: Store;
  readonly #name: string;
  #nextPage = 0;
  #unwrittenKeys: string[] | undefined;
  #pageWritten: Promise<void> = Promise.resolve();

  constructor(operation: string, { store, name }: { store: Store; name: string }) {
    this.#operation = operation;
    this.#store = store;
    this.#name = name;
  }

  startRun(runId: string, leaseMs: number): Promise<Lease | undefined> {
    return acquireLease(this.#store, this.#key('run', runId), leaseMs);
  }

  async isAlive(runId: string): Promise<boolean> {
    return (await this.#store.get(this.#key('run', runId))) !== undefined;
  }

  /** An attempt is `started` only while its process lives. After that it is `uncertain`, or `failed` if it was queued. */
  async attempt(key: string, number: number): Promise<Attempt | undefined> {
    const read = (): Promise<Attempt | undefined> =>
      this.#read(Attempt, 'attempt', key, number).catch(ifDamaged(DAMAGED));
    const attempt = await read();
    if (attempt?.status !== 'started') return attempt;
    const isAlive = await this.isAlive(attempt.runId).catch(ifDamaged(undefined));
    if (isAlive) return attempt;
    // Its process may have finished and left between the two reads.
    const last = await read();
    if (last?.status !== 'started') return last;
    // A damaged lease points to a power cut, which may have lost the write that ended `queued`.
    return { ...last, status: last.queued && isAlive === false ? 'failed' : 'uncertain' };
  }

  latest(key: string): Promise<{ count: number; last?: Attempt }> {
    return findEnd((number) => this.attempt(key, number), 0);
  }

  /** Says whether this process got the attempt, and so may send. */
  async claim(key: string, number: number, attempt: Attempt): Promise<boolean> {
    if (number === 0) await this.addToIndex(key);
    return this.#create(attempt, 'attempt', key, number);
  }

  async replace(key: string, number: number, attempt: Attempt): Promise<void> {
    await this.#store.set(this.#key('attempt', key, number), attempt);
  }

  /** If a page is damaged, the store is searched for the items. One that cannot list its keys rejects. */
  async readIndex(): Promise<{ keys: Set<string>; pages: number }> {
    const keys = new Set<string>();
    let isComplete = true;
    let pages = 0;
    for (; ; pages++) {
      try {
        const page = await this.#read(IndexPage, 'index', pages);
        if (!page) break;
        for (const key of page.keys) keys.add(key);
      } catch (error) {
        if (!isDamagedEntry(error) || !(LIST_KEYS in this.#store)) throw error;
        isComplete = false;
      }
    }
    if (!isComplete) {
      for await (const stored of keysOf(this.#store, this.#key('attempt').replace(/]$/, ',')))
        keys.add(JSON.parse(stored.slice(KEY_PREFIX.length))[2]);
    }
    return { keys, pages };
  }

  /** From the end, so that a removal that is cut short leaves no gap. */
  async removeLast(count: number, ...series: ['attempt', string] | ['index']): Promise<void> {
    for (let number = count - 1; number >= 0; number--)
      await this.#store.delete(this.#key(...series, number));
  }

  /** Keys that come while a page is being written share the next one. */
  addToIndex(key: string): Promise<void> {
    if (!this.#unwrittenKeys) {
      const keys: string[] = [];
      this.#unwrittenKeys = keys;
      this.#pageWritten = this.#pageWritten.then(() => this.#writePage(keys));
    }
    this.#unwrittenKeys.push(key);
    return this.#pageWritten;
  }

  async #writePage(keys: string[]): Promise<void> {
    this.#unwrittenKeys = undefined;
    const page = { version: VERSION, keys };
    const read = (number: number): Promise<unknown> =>
      this.#read(IndexPage, 'index', number).catch(ifDamaged('damaged'));
    while (!(await this.#create(page, 'index', this.#nextPage++)))
      this.#nextPage = (await findEnd(read, this.#nextPage)).count;
  }

  async #create(value: unknown, ...parts: (string | number)[]): Promise<boolean> {
    return this.#store.setIfAbsent(this.#key(...parts), value).catch(ifDamaged(false));
  }

  /** JSON keeps any two names and keys apart, whatever they hold. */
  #key(...parts: (string | number)[]): string {
    return KEY_PREFIX + JSON.stringify([this.#name, ...parts]);
  }

  #read<Value>(schema: Schema<Value>, ...parts: (string | number)[]): Promise<Value | undefined> {
    const format = { operation: this.#operation, schema, version: VERSION, otherCure: 'use another name' };
    return readStored(this.#store, this.#key(...parts), format);
  }
}

/** Finds the end of a series by exponential search, so that joining a long one costs few reads. */
async function findEnd<Value>(
  read: (number: number) => Promise<Value | undefined>,
  from: number,
): Promise<{ count: number; last?: Value }> {
  let end: { count: number; last?: Value } = { count: from };
  let absent: number | undefined;
  while (end.count !== absent) {
    const { count } = end;
    const number =
      absent === undefined ? count + Math.floor((count - from) / 2) : Math.floor((count + absent) / 2);
    const last = await read(number);
    if (last === undefined) absent = number;
    else end = { count: number + 1, last };
  }
  return end;
}
