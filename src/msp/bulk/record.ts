import * as z from 'zod/mini';
import type { Schema } from '../../schema/validation.js';
import { acquireLease, type Lease } from '../../state/lease.js';
import type { Store } from '../../state/store.js';
import { readStored } from '../job/read-stored.js';

export const VERSION = 1;

// Stored data: a change to these shapes or to the keys needs a new version, and must still read this one.
const Attempt = z.object({
  version: z.literal(VERSION),
  status: z.enum(['started', 'done', 'failed', 'uncertain']),
  runId: z.string(),
  startedAt: z.number(),
  endedAt: z.optional(z.number()),
  traceIds: z.array(z.string()),
  error: z.optional(z.string()),
});
export type Attempt = z.infer<typeof Attempt>;

const IndexPage = z.object({ version: z.literal(VERSION), keys: z.array(z.string()) });

/**
 * What a job has done, in a store that cannot list its keys or compare and set:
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

  /** An attempt is `started` only while its process lives. One that a dead process left is `uncertain`. */
  async attempt(key: string, number: number): Promise<Attempt | undefined> {
    const read = (): Promise<Attempt | undefined> => this.#read(Attempt, 'attempt', key, number);
    const attempt = await read();
    if (attempt?.status !== 'started') return attempt;
    if ((await this.#store.get(this.#key('run', attempt.runId))) !== undefined) return attempt;
    // Its process may have finished and left between the two reads.
    const last = await read();
    return last?.status === 'started' ? { ...last, status: 'uncertain' } : last;
  }

  latest(key: string): Promise<{ count: number; last?: Attempt }> {
    return findEnd((number) => this.attempt(key, number), 0);
  }

  /** Says whether this process got the attempt, and so may send. */
  async claim(key: string, number: number, attempt: Attempt): Promise<boolean> {
    if (number === 0) await this.#addToIndex(key);
    return this.#store.setIfAbsent(this.#key('attempt', key, number), attempt);
  }

  finish(key: string, number: number, attempt: Attempt): Promise<void> {
    return this.#store.set(this.#key('attempt', key, number), attempt);
  }

  async readIndex(): Promise<{ keys: Set<string>; pages: number }> {
    const keys = new Set<string>();
    for (let pages = 0; ; pages++) {
      const page = await this.#read(IndexPage, 'index', pages);
      if (!page) return { keys, pages };
      for (const key of page.keys) keys.add(key);
    }
  }

  /** From the end, so that a removal that is cut short leaves no gap. */
  async removeLast(count: number, ...series: ['attempt', string] | ['index']): Promise<void> {
    for (let number = count - 1; number >= 0; number--)
      await this.#store.delete(this.#key(...series, number));
  }

  /** Keys that come while a page is being written share the next one. */
  #addToIndex(key: string): Promise<void> {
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
    while (!(await this.#store.setIfAbsent(this.#key('index', this.#nextPage++), page))) {
      this.#nextPage = (
        await findEnd((number) => this.#read(IndexPage, 'index', number), this.#nextPage)
      ).count;
    }
  }

  /** JSON keeps any two names and keys apart, whatever they hold. */
  #key(...parts: (string | number)[]): string {
    return `workspace-security-sdk:bulk:${JSON.stringify([this.#name, ...parts])}`;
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
