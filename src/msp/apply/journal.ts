import { sleep } from '../../async/abort.js';
import type { Lease } from '../../state/lease.js';
import type { Store } from '../../state/store.js';
import { chunks } from '../job/chunks.js';
import { type Attempt, type Entry, isOpen, type JournalPlace } from './attempt.js';
import { readFormat1 } from './format-1.js';
import { type Head, JournalPages, newHead } from './journal-pages.js';

/** A page gathers writes for as long as the last took to store, up to this. On a disk that halves the flushes. */
const MAX_GATHER_MS = 5;
const KEYS_IN_A_PAGE = 5000;
/** A page takes a block of the disk, 4 kB, however little it holds. */
const PACK_BELOW_KEYS_A_PAGE = 100;

/** `ifLatest` is what must still be the key's latest attempt, where `null` is none. */
type Write = [...Entry, ifLatest?: Attempt | null];

/** The pages that have been read, added up. */
interface Log extends Pick<Head, 'id' | 'series'> {
  nextPage: number;
  latest: Map<string, Attempt>;
  earlier: Entry[];
}
const emptyLog = ({ id, series } = newHead()): Log => ({
  id,
  series,
  nextPage: 0,
  latest: new Map(),
  earlier: [],
});

/** A queue's worker runs one job once for each customer. Each run reads on from where the last one left. */
const lastLeft = new WeakMap<Store, Log>();

/**
 * What a job has done: a log of attempts, in numbered pages that any process may add to.
 *
 * Only one process can create a page, and only after reading all before it, so adding one is a compare-and-set.
 * Writes that come while a page is being written share the next, so a busy job flushes the disk once for many.
 * The last run to leave packs the small pages into a few large ones.
 */
export class Journal {
  readonly run = crypto.randomUUID().slice(-12);
  readonly #pages: JournalPages;
  readonly #failed = new AbortController();
  /** Aborts when a write fails, or others may take this run for dead. It must then send no more. */
  readonly signal = this.#failed.signal;
  #log: Log;
  #lease: Lease | undefined;
  #line: Promise<unknown> = Promise.resolve();
  #unwritten: { writes: Write[]; written: Promise<void> } | undefined;
  #lastPageMs = 0;
  #hasFailedToWrite = false;

  constructor(place: JournalPlace) {
    this.#pages = new JournalPages(place);
    this.#log = lastLeft.get(place.store) ?? emptyLog();
    lastLeft.delete(place.store);
  }

  /** Each change's latest attempt, as far as the journal has been read. */
  get latest(): ReadonlyMap<string, Attempt> {
    return this.#log.latest;
  }

  /** Every attempt, and for one change the oldest first. */
  *attempts(): Generator<Entry> {
    yield* this.#log.earlier;
    yield* this.#log.latest;
  }

  /** Reads what other runs have added, and closes the attempts of those that died. */
  async read(): Promise<this> {
    await this.#inTurn(() => this.#read());
    return this;
  }

  /** Needed before any write. */
  async join(leaseMs: number): Promise<this> {
    // First, so that a long reading keeps no other run waiting.
    if (await this.#pages.readHead()) await this.#read();
    const lease = await this.#pages.startRun(this.run, leaseMs);
    if (!lease) throw new Error('The store refused a new key. Check its setIfAbsent.');
    lease.signal.addEventListener('abort', () => this.#failed.abort(lease.signal.reason));
    const joining = this.#pages.changeHead(async () => {
      // The attempts of an earlier format are not in pages yet.
      const head = (await this.#read()) ?? (await this.#writeSeries(newHead()));
      return { ...head, runs: [...head.runs, this.run] };
    });
    await joining.catch((error: unknown) => lease.release().then(() => Promise.reject(error)));
    this.#lease = lease;
    return this;
  }

  /** Ask just before sending: a process that was frozen hears here that it has lost its lease. */
  isJoined(): boolean {
    return this.#lease?.isHeld() === true;
  }

  /** Resolves once it is stored, or `signal` has aborted. */
  write(...write: Write): Promise<void> {
    if (!this.#unwritten || this.#unwritten.writes.length >= KEYS_IN_A_PAGE) {
      const writes: Write[] = [];
      this.#unwritten = { writes, written: this.#writeInTurn(() => this.#addPage(writes)) };
    }
    this.#unwritten.writes.push(write);
    return this.#unwritten.written;
  }

  /** Waits for the writes so far. */
  async written(): Promise<void> {
    await this.#line;
  }

  /** Waits for the last writes, and packs the pages if no other run is at work. A failure aborts `signal`. */
  async leave(): Promise<void> {
    await this.#writeInTurn(async () => {
      await this.#checkOwnLease();
      let packed: Head | undefined;
      await this.#pages.changeHead(async () => {
        const read = (await this.#read()) ?? newHead();
        const head = {
          ...read,
          pages: this.#log.nextPage,
          runs: read.runs.filter((run) => run !== this.run),
        };
        if (head.runs.length > 0 || head.pages <= 1 + this.latest.size / PACK_BELOW_KEYS_A_PAGE) return head;
        packed = head;
        return this.#writeSeries(head);
      });
      if (packed) await this.#pages.removeSeries(packed.series, packed.pages);
      lastLeft.set(this.#pages.place.store, this.#log);
    });
    await this.#lease?.release();
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const result = this.#line.then(work);
    this.#line = result.catch(() => {});
    return result;
  }

  /** Once a write has failed, no other is tried. */
  #writeInTurn(write: () => Promise<void>): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#hasFailedToWrite) return;
      await write().catch((error: unknown) => {
        this.#hasFailedToWrite = true;
        this.#failed.abort(error);
      });
    });
  }

  /** Gives the head, with only the runs that are alive. */
  async #read(): Promise<Head | undefined> {
    const head = await this.#pages.readHead();
    if (head?.id !== this.#log.id || head.series !== this.#log.series) {
      if (this.#lease) throw recordsLost();
      this.#log = emptyLog(head);
    }
    // Before the pages, so that a run that is found dead has nothing more to add.
    const runs = await this.#pages.liveRuns(head);
    if (head) await this.#readNewPages();
    else this.#take(await readFormat1(this.#pages.place));
    if (JSON.stringify(head) !== JSON.stringify(await this.#pages.readHead())) return this.#read();
    if (head && this.#log.nextPage < head.pages) throw recordsLost();
    for (const attempt of this.latest.values())
      if (isOpen(attempt) && !runs.includes(attempt.run))
        attempt.status = attempt.status === 'queued' ? 'not_attempted' : 'uncertain';
    return head && { ...head, runs };
  }

  async #readNewPages(): Promise<void> {
    for (; ; this.#log.nextPage++) {
      const entries = await this.#pages.read(this.#log.series, this.#log.nextPage);
      if (!entries) return;
      this.#take(entries);
    }
  }

  #take(entries: (Entry | Write)[]): void {
    for (const [key, attempt] of entries) {
      const before = this.latest.get(key);
      // One that was still waiting for its turn when its run died had sent nothing.
      if (before && before.run !== attempt.run && !['not_attempted', 'queued'].includes(before.status))
        this.#log.earlier.push([key, isOpen(before) ? { ...before, status: 'uncertain' } : before]);
      this.#log.latest.set(key, attempt);
    }
  }

  async #addPage(writes: Write[]): Promise<void> {
    const gatherMs = this.#unwritten?.writes === writes ? Math.min(this.#lastPageMs, MAX_GATHER_MS) : 0;
    if (gatherMs > 1) await sleep(gatherMs, undefined);
    // In a store that has been emptied, every page looks free.
    await this.#checkOwnLease();
    if (this.#unwritten?.writes === writes) this.#unwritten = undefined;
    const startedAt = performance.now();
    while (!(await this.#tryPage(writes))) await this.#readNewPages();
    this.#lastPageMs = performance.now() - startedAt;
  }

  async #tryPage(writes: Write[]): Promise<boolean> {
    const entries = writes.filter(
      ([key, , ifLatest]) => ifLatest === undefined || ifLatest === (this.latest.get(key) ?? null),
    );
    if (entries.length === 0) return true;
    if (!(await this.#pages.add(this.#log.series, this.#log.nextPage, entries))) return false;
    this.#log.nextPage++;
    this.#take(entries);
    return true;
  }

  async #checkOwnLease(): Promise<void> {
    if (!(await this.#pages.isAlive(this.run))) throw recordsLost();
  }

  /** Writes all attempts to the series that follows `head`'s, and gives the head for it. */
  async #writeSeries(head: Head): Promise<Head> {
    const series = head.series + 1;
    for (const leftOver of [series - 2, series]) await this.#pages.removeSeries(leftOver);
    let pages = 0;
    for (const entries of chunks(this.attempts(), KEYS_IN_A_PAGE))
      if (!(await this.#pages.add(series, pages++, entries))) throw recordsLost();
    Object.assign(this.#log, { id: head.id, series, nextPage: pages });
    return { ...head, series, pages };
  }
}

const recordsLost = (): Error =>
  new Error(
    "The store has lost some of this job's records, so a rerun could repeat what was done. Leave out what is done, use a new name, and check that nothing empties the store. Redis needs appendonly yes and maxmemory-policy noeviction.",
  );
