import { sleep } from '../../async/abort.js';
import type { Lease } from '../../state/lease.js';
import type { Store } from '../../state/store.js';
import { chunks } from '../job/chunks.js';
import { type Attempt, type Entry, isOpen, type JournalPlace } from './attempt.js';
import type { Change } from './change.js';
import { readFormat1 } from './format-1.js';
import { type Head, JournalPages, newHead } from './journal-pages.js';

/** A page gathers writes for as long as the last took to store, up to this. On a disk that halves the flushes. */
const MAX_GATHER_MS = 5;
const KEYS_IN_A_PAGE = 5000;
/** A page takes a block of the disk, 4 kB, however little it holds. */
const PACK_EVERY_PAGES = 5000;
const PACK_BELOW_KEYS_A_PAGE = 100;

interface Write {
  keys: string[];
  attempt: Attempt;
  /** For each key, what must still be its latest attempt. */
  seen: (Attempt | undefined)[] | undefined;
}

/** The pages that have been read, added up. */
interface Log {
  /** Whose pages they are. */
  head: Pick<Head, 'id' | 'series'> | undefined;
  nextPage: number;
  latest: Map<string, Attempt>;
  earlier: [string, Attempt][];
}
const emptyLog = (head: Log['head']): Log => ({ head, nextPage: 0, latest: new Map(), earlier: [] });

/** A queue's worker runs one job once for each customer. Each run reads on from where the last one left. */
const lastLeft = new WeakMap<Store, { name: string; log: Log }>();

/**
 * What a job has done: a log of attempts, in numbered pages that any process may add to.
 *
 * Only one process can create a page, and only after reading all before it, so adding one is a compare-and-set.
 * Writes that come while a page is being written share the next, so a busy job flushes the disk once for many.
 * A run that finds itself alone packs the small pages into a few large ones.
 */
export class Journal {
  readonly run = crypto.randomUUID().slice(-12);
  readonly #pages: JournalPages;
  #log: Log;
  #lease: Lease | undefined;
  #line: Promise<unknown> = Promise.resolve();
  #unwritten: { writes: Write[]; size: number; written: Promise<void> } | undefined;
  #lastPageMs = 0;
  #failure: { error: unknown } | undefined;

  constructor(place: JournalPlace) {
    this.#pages = new JournalPages(place);
    const left = lastLeft.get(place.store);
    this.#log = left?.name === place.name ? left.log : emptyLog(undefined);
    lastLeft.delete(place.store);
  }

  /** Each change's latest attempt, as far as the journal has been read. */
  get latest(): ReadonlyMap<string, Attempt> {
    return this.#log.latest;
  }

  /** Every attempt, and for one change the oldest first. */
  *attempts(): Generator<[key: string, attempt: Attempt]> {
    yield* this.#log.earlier;
    yield* this.#log.latest;
  }

  /** Reads what other runs have added, and closes the attempts of those that died. */
  async read(): Promise<this> {
    await this.#inTurn(() => this.#read());
    return this;
  }

  /** Needed before any write. If the lease is lost, others take this run for dead, and it must send no more. */
  async join(leaseMs: number): Promise<Lease> {
    // First, so that a long reading keeps no other run waiting.
    if (await this.#pages.readHead()) await this.#read();
    const lease = await this.#pages.startRun(this.run, leaseMs);
    if (!lease) throw new Error('The store refused a new key. Check its setIfAbsent.');
    const joining = this.#pages.changeHead(async () => {
      const head = await this.#read();
      // The attempts of an earlier format are not in pages yet.
      const next = head ?? (await this.#writeSeries(newHead()));
      return { ...next, runs: [...next.runs, this.run] };
    });
    await joining.catch((error: unknown) => lease.release().then(() => Promise.reject(error)));
    this.#lease = lease;
    return lease;
  }

  /** Resolves once it is stored. With `seen`, it is stored only for the keys whose latest attempt is still that one. */
  write(keys: string[], attempt: Attempt, seen?: Write['seen']): Promise<void> {
    if (!this.#unwritten || this.#unwritten.size >= KEYS_IN_A_PAGE) {
      const writes: Write[] = [];
      this.#unwritten = { writes, size: 0, written: this.#inTurn(() => this.#addPage(writes)) };
    }
    this.#unwritten.writes.push({ keys, attempt, seen });
    this.#unwritten.size += keys.length;
    return this.#unwritten.written;
  }

  /** The same for any number of changes whose latest attempt is still `seen`. `written` tells how it went. */
  writeAll(changes: readonly Change[], attempt: Attempt, seen: Attempt | undefined): void {
    for (const action of new Set(changes.map((change) => change.action))) {
      const keys = changes.filter((change) => change.action === action).map(({ key }) => key);
      for (const part of chunks(keys, KEYS_IN_A_PAGE))
        this.write(
          part,
          { ...attempt, action },
          part.map(() => seen),
        ).catch(() => {});
    }
  }

  /** Waits for the writes so far. Rejects if any has failed. */
  async written(): Promise<void> {
    await this.#line;
    if (this.#failure) throw this.#failure.error;
  }

  /** Waits for the last writes. Rejects if any write has failed. */
  async leave(): Promise<void> {
    try {
      await this.written();
      await this.#checkOwnLease();
      await this.#packIfAlone([]);
      const { store, name } = this.#pages.place;
      lastLeft.set(store, { name, log: this.#log });
    } finally {
      await this.#lease?.release();
    }
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const result = this.#line.then(work);
    this.#line = result.catch(() => {});
    return result;
  }

  /** Gives the head, with only the runs that are alive. */
  async #read(): Promise<Head | undefined> {
    const head = await this.#pages.readHead();
    if (!head || head.id !== this.#log.head?.id || head.series !== this.#log.head.series) {
      if (this.#lease) throw recordsLost();
      this.#log = emptyLog(head);
    }
    // Before the pages, so that a run that is found dead has nothing more to add.
    const runs = await this.#pages.liveRuns(head);
    if (head) await this.#readNewPages(head.series);
    else this.#take(await readFormat1(this.#pages.place));
    if (JSON.stringify(head) !== JSON.stringify(await this.#pages.readHead())) return this.#read();
    if (head && this.#log.nextPage < head.pages) throw recordsLost();
    for (const attempt of this.#log.latest.values())
      if (isOpen(attempt) && !runs.includes(attempt.run))
        attempt.status = attempt.status === 'queued' ? 'not_attempted' : 'uncertain';
    return head && { ...head, runs };
  }

  async #readNewPages(series: number): Promise<void> {
    for (; ; this.#log.nextPage++) {
      const entries = await this.#pages.read(series, this.#log.nextPage);
      if (!entries) return;
      this.#take(entries);
    }
  }

  #take(entries: Entry[]): void {
    for (const [keys, attempt] of entries)
      for (const key of keys) {
        const before = this.#log.latest.get(key);
        if (before && before.run !== attempt.run && before.status !== 'not_attempted')
          this.#log.earlier.push([key, isOpen(before) ? { ...before, status: 'uncertain' } : before]);
        this.#log.latest.set(key, attempt);
      }
  }

  async #addPage(writes: Write[]): Promise<void> {
    try {
      if (this.#failure) throw this.#failure.error;
      const gatherMs = this.#unwritten?.writes === writes ? Math.min(this.#lastPageMs, MAX_GATHER_MS) : 0;
      if (gatherMs > 1) await sleep(gatherMs, undefined);
      // In a store that has been emptied, every page looks free.
      await this.#checkOwnLease();
      if (this.#unwritten?.writes === writes) this.#unwritten = undefined;
      const startedAt = performance.now();
      while (!(await this.#tryPage(writes))) await this.#readNewPages(this.#log.head?.series ?? 0);
      this.#lastPageMs = performance.now() - startedAt;
      if (this.#log.nextPage % PACK_EVERY_PAGES === 0) await this.#packIfAlone([this.run]);
    } catch (error) {
      this.#failure ??= { error };
      throw error;
    }
  }

  async #tryPage(writes: Write[]): Promise<boolean> {
    const entries = writes
      .map(
        ({ keys, attempt, seen }): Entry => [
          keys.filter((key, at) => !seen || this.#log.latest.get(key) === seen[at]),
          attempt,
        ],
      )
      .filter(([keys]) => keys.length > 0);
    if (entries.length === 0) return true;
    if (!(await this.#pages.add(this.#log.head?.series ?? 0, this.#log.nextPage, entries))) return false;
    this.#log.nextPage++;
    this.#take(entries);
    return true;
  }

  async #checkOwnLease(): Promise<void> {
    if (!(await this.#pages.isAlive(this.run))) throw recordsLost();
  }

  async #packIfAlone(staying: string[]): Promise<void> {
    let packed: Head | undefined;
    await this.#pages.changeHead(async () => {
      const read = (await this.#read()) ?? newHead();
      const others = read.runs.filter((run) => run !== this.run);
      const head = { ...read, pages: this.#log.nextPage, runs: [...others, ...staying] };
      if (others.length > 0 || head.pages <= 1 + this.#log.latest.size / PACK_BELOW_KEYS_A_PAGE) return head;
      packed = head;
      return this.#writeSeries(head);
    });
    if (packed) await this.#pages.removeSeries(packed.series, packed.pages);
  }

  /** Writes all attempts to the series that follows `head`'s, and gives the head for it. */
  async #writeSeries(head: Head): Promise<Head> {
    const series = head.series + 1;
    for (const leftOver of [series - 2, series]) await this.#pages.removeSeries(leftOver);
    let pages = 0;
    for (const part of chunks(this.attempts(), KEYS_IN_A_PAGE)) {
      const entries: Entry[] = [];
      for (const [key, attempt] of part) {
        const last = entries.at(-1);
        if (last?.[1] === attempt) last[0].push(key);
        else entries.push([[key], attempt]);
      }
      if (!(await this.#pages.add(series, pages++, entries))) throw recordsLost();
    }
    Object.assign(this.#log, { head: { ...head, series }, nextPage: pages });
    return { ...head, series, pages };
  }
}

const recordsLost = (): Error =>
  new Error(
    "The store has lost some of this job's records, so a rerun could repeat what was done. Leave out what is done, use a new name, and check that nothing empties the store. Redis needs appendonly yes and maxmemory-policy noeviction.",
  );
