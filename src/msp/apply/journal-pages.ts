import * as z from 'zod';
import { ConfigurationError } from '../../errors/classes.js';
import { clip, type Schema } from '../../schema/validation.js';
import { acquireLease, type Lease, withLease } from '../../state/lease.js';
import { ifDamaged } from '../../state/unreadable-entry.js';
import { readStored } from '../job/read-stored.js';
import { Attempt, type Entry, type JournalPlace } from './attempt.js';
import { removeFormat1 } from './format-1.js';

// Stored data: a change to these shapes or to the keys needs a new version, and must still read this one.
const VERSION = 2;
const KEY_PREFIX = 'workspace-security-sdk:journal:';

const Head = z.object({
  version: z.literal(VERSION),
  /** New each time that a journal of this name is begun. */
  id: z.string(),
  /** Which series of pages is the journal. Packing writes the next one. */
  series: z.number(),
  /** It has at least so many pages. */
  pages: z.number(),
  /** The runs that have joined and not left. Each holds a lease while it lives. */
  runs: z.array(z.string()),
});
export type Head = z.infer<typeof Head>;
export const newHead = (): Head => ({
  version: VERSION,
  id: crypto.randomUUID(),
  series: 0,
  pages: 0,
  runs: [],
});

const Page = z.object({
  version: z.literal(VERSION),
  entries: z.array(z.tuple([z.array(z.string()), Attempt])),
});

/** A journal's keys in a store. Pages are numbered without gaps, so the first number that is absent is the end. */
export class JournalPages {
  constructor(readonly place: JournalPlace) {}

  readHead(): Promise<Head | undefined> {
    return this.#read(Head, 'head');
  }

  /** Lets `change` give the next head, or `undefined` for none, while no other process can. */
  changeHead(change: () => Promise<Head | undefined>): Promise<void> {
    const { store } = this.place;
    return withLease(store, this.#key('lease'), change, (head) =>
      head ? store.set(this.#key('head'), head) : store.delete(this.#key('head')),
    );
  }

  async read(series: number, page: number): Promise<Entry[] | undefined> {
    const stored = await this.#read(Page, series, page);
    return stored?.entries.flatMap(([keys, attempt]) => keys.map((key): Entry => [key, attempt]));
  }

  /** Says whether the page was still free. Neighbours with equal attempts, as those of a batch, are stored with one. */
  add(series: number, page: number, written: [...Entry, ...unknown[]][]): Promise<boolean> {
    const entries: [string[], Attempt][] = [];
    for (const [key, attempt] of written) {
      const last = entries.at(-1);
      if (last && JSON.stringify(last[1]) === JSON.stringify(attempt)) last[0].push(key);
      else entries.push([[key], attempt]);
    }
    return this.place.store.setIfAbsent(this.#key(series, page), { version: VERSION, entries });
  }

  /** From the end, so that a removal that is cut short leaves no gap. */
  async removeSeries(series: number, knownPages = 0): Promise<void> {
    const { store } = this.place;
    let pages = knownPages;
    while (await store.get(this.#key(series, pages)).catch(ifDamaged(true))) pages++;
    while (pages > 0) await store.delete(this.#key(series, --pages));
  }

  /** Removes the journal, unless a run is working on it. If it is cut short, it can be run again. */
  remove(): Promise<void> {
    const { operation, name } = this.place;
    return this.changeHead(async () => {
      const head = (await this.readHead()) ?? newHead();
      if ((await this.liveRuns(head)).length > 0) {
        const cure = 'Wait for it to end. A killed process counts as running for 15 s.';
        throw new ConfigurationError(`${operation}: "${clip(name, 80)}" is running. ${cure}`, { operation });
      }
      await removeFormat1(this.place);
      // A packing that was cut short leaves pages in a neighbouring series.
      for (const series of [head.series - 1, head.series + 1]) await this.removeSeries(series);
      await this.removeSeries(head.series, head.pages);
      return undefined;
    });
  }

  startRun(run: string, leaseMs: number): Promise<Lease | undefined> {
    return acquireLease(this.place.store, this.#key('run', run), leaseMs);
  }

  async isAlive(run: string): Promise<boolean> {
    return (await this.place.store.get(this.#key('run', run)).catch(ifDamaged(undefined))) !== undefined;
  }

  async liveRuns(head: Head | undefined): Promise<string[]> {
    const alive = await Promise.all(head?.runs.map((run) => this.isAlive(run)) ?? []);
    return head?.runs.filter((_, at) => alive[at]) ?? [];
  }

  /** JSON keeps any two names apart, whatever they hold. */
  #key(...parts: (string | number)[]): string {
    return KEY_PREFIX + JSON.stringify([this.place.name, ...parts]);
  }

  #read<Value>(schema: Schema<Value>, ...parts: (string | number)[]): Promise<Value | undefined> {
    const { operation, store } = this.place;
    const format = { operation, schema, version: VERSION, otherCure: 'give the job another name' };
    return readStored(store, this.#key(...parts), format);
  }
}
