import pMap from 'p-map';
import { sleep } from '../../async/abort.js';
import { ReadOnlyError, SecurityApiError, TimeoutError } from '../../errors/classes.js';
import { clip } from '../../schema/validation.js';
import type { Lease } from '../../state/lease.js';
import { Breaker } from '../job/breaker.js';
import type { WriteStatus } from '../job/status.js';
import { ItemCalls, type ItemOutcome } from './item-calls.js';
import type { KeyedItem } from './items.js';
import type { BulkSettings } from './options.js';
import { type Attempt, BulkRecord, DAMAGED, VERSION } from './record.js';

/** What became of one item. */
export interface BulkResult {
  key: string;
  /**
   * - `done`: by this run.
   * - `already_done`: by an earlier run, or by another process.
   * - `failed`: surely not applied. The next run tries it again.
   * - `uncertain`: it may have been applied, completely or in part. Only `retryUncertain` runs it again.
   * - `not_attempted`: this run stopped before it sent the item, or is a dry run.
   */
  status: WriteStatus | 'uncertain';
  /** Why it failed or is uncertain, or what stopped the run. */
  error?: unknown;
}

const POLL_MS = 100;

/** One process's part in a job: it decides for each item whether to send, and records what came of it. */
export class BulkRun {
  readonly breaker: Breaker;
  readonly #settings: BulkSettings;
  readonly #record: BulkRecord;
  readonly #runId = crypto.randomUUID();
  /** For each item that this run may have applied, the number of its attempt. */
  readonly #sent = new Map<string, number>();
  #lease: Lease | undefined;

  constructor(settings: BulkSettings) {
    this.#settings = settings;
    this.#record = new BulkRecord('runBulk', settings);
    this.breaker = new Breaker(settings);
  }

  async start(): Promise<void> {
    if (this.#settings.dryRun || this.breaker.stopped) return;
    try {
      const lease = await this.#record.startRun(this.#runId, this.#settings.leaseMs);
      if (!lease) throw new Error('runBulk: the store refused a new key. Check its setIfAbsent.');
      // Others now take this process for dead, and could repeat what it sends.
      lease.signal.addEventListener('abort', () => this.breaker.stop(lease.signal.reason));
      this.#lease = lease;
    } catch (error) {
      this.breaker.stop(error);
    }
  }

  /** Gives what stopped the run, or else what is wrong with its record. */
  async end(): Promise<{ error: unknown } | undefined> {
    this.breaker.close();
    const [lost] = await Promise.all([
      this.#countLost().catch((error: unknown) => this.breaker.stop(error)),
      this.#lease?.release(),
    ]);
    return lost
      ? { error: recordsLost(`the records of ${lost} of the items just sent`) }
      : this.breaker.stopped;
  }

  /** If a live process is working on the item, this waits for it or gives `undefined`. It never rejects. */
  async runItem(entry: KeyedItem, ifBusy: 'wait' | 'skip'): Promise<BulkResult | undefined> {
    const { key } = entry;
    const { dryRun, retryUncertain, leaseMs, maxOutageMs } = this.#settings;
    // Long enough for a dead process's lease to expire, or for a live one to get through an outage.
    const maxWaitMs = 2 * leaseMs + maxOutageMs;
    const giveUpAt = performance.now() + maxWaitMs;
    try {
      while (!this.breaker.stopped) {
        const { count, last } = await this.#record.latest(key);
        // What damaged the attempt may have damaged its page of the index too.
        if (last === DAMAGED && !dryRun) await this.#record.addToIndex(key);
        if (last?.status === 'done') return { key, status: 'already_done' };
        if (last?.status === 'uncertain' && !retryUncertain)
          return { key, status: 'uncertain', error: leftUncertain(key, last) };
        if (last?.status === 'started') {
          if (ifBusy === 'skip') return undefined;
          if (performance.now() > giveUpAt) throw stillBusy(key, maxWaitMs);
          await sleep(POLL_MS, this.breaker.signal);
          continue;
        }
        if (dryRun) return { key, status: 'not_attempted' };
        await this.breaker.turn();
        const result = await this.#attempt(entry, count);
        if (result) return result;
      }
    } catch (error) {
      // Without its record, the job could do an item twice.
      this.breaker.stop(error);
    }
    return { key, status: 'not_attempted', ...this.breaker.stopped };
  }

  /** Gives `undefined` if the job has stopped, or another process claimed the attempt first. */
  async #attempt({ key, item }: KeyedItem, number: number): Promise<BulkResult | undefined> {
    const { breaker } = this;
    // In a store that has been emptied, an item that was done looks new. This run's lease is then gone too.
    if (!(await this.#record.isAlive(this.#runId)) && this.#maySend())
      throw recordsLost("this job's records");
    const startedAt = Date.now();
    const intent: Attempt = {
      version: VERSION,
      status: 'started',
      runId: this.#runId,
      startedAt,
      traceIds: [],
    };
    if (!this.#maySend() || !(await this.#record.claim(key, number, intent))) return undefined;

    const write = (change: Partial<Attempt>): Promise<void> =>
      this.#record
        .replace(key, number, { ...intent, ...change })
        .catch((error: unknown) => breaker.stop(error));
    const { status, traceIds, ...failure } = this.#maySend()
      ? await this.#runAction(item, write)
      : { status: 'failed' as const, traceIds: [], ...breaker.stopped };
    const { error } = failure;
    const wasStopped = status === 'failed' && breaker.signal.aborted && error === breaker.signal.reason;
    const endedAt = Date.now();
    if (status === 'done') breaker.succeeded();
    else if (error instanceof ReadOnlyError) breaker.stop(error);
    else breaker.failed(error, endedAt - startedAt);

    // Only our own messages are known to hold no secret.
    const note = !wasStopped && error instanceof SecurityApiError && { error: error.message };
    await write({ status, endedAt, traceIds, ...note });
    if (status !== 'failed') this.#sent.set(key, number);
    return { key, status: wasStopped ? 'not_attempted' : status, ...failure };
  }

  /** Keeps the attempt marked `queued` while it only waits, so that a kill then does not leave it uncertain. */
  async #runAction(item: unknown, write: (change: Partial<Attempt>) => Promise<void>): Promise<ItemOutcome> {
    const { signal } = this.breaker;
    let isQueued = false;
    let written = Promise.resolve();
    const setQueued = (queued: boolean): Promise<void> => {
      if (queued === isQueued) return written;
      isQueued = queued;
      written = written.then(async () => {
        await write({ queued });
        // Checked after the write: once the lease has expired, another run takes a queued item and sends it.
        if (!this.#maySend()) throw signal.reason;
      });
      written.catch(() => {});
      return written;
    };
    const outcome = await new ItemCalls(signal, setQueued).run((options) =>
      this.#settings.run(item, options),
    );
    await setQueued(false).catch(() => {});
    return outcome;
  }

  #maySend(): boolean {
    // A process that was frozen hears here that it has lost its lease.
    return this.#lease?.isHeld() !== false && !this.breaker.stopped;
  }

  /** How many of the items that this run may have applied a rerun would send again. */
  async #countLost(): Promise<number> {
    let lost = 0;
    const check = async ([key, number]: [string, number]): Promise<void> => {
      const attempt = await this.#record.attempt(key, number);
      if (!attempt || attempt.queued) lost++;
    };
    await pMap(this.#sent, check, { concurrency: this.#settings.concurrency });
    return lost;
  }
}

function leftUncertain(key: string, attempt: Attempt): Error {
  const cure = 'Check it, and pass retryUncertain to run it again.';
  const item = `"${clip(key, 80)}"`;
  if (attempt === DAMAGED)
    return new Error(`runBulk: the record of ${item} is damaged, so it may have been applied. ${cure}`);
  const when = new Date(attempt.startedAt).toISOString();
  const text = `runBulk: the attempt at ${item} of ${when} may have been applied. ${cure}`;
  return new Error(attempt.error ? `${text} It ended with: ${attempt.error}` : text);
}

const stillBusy = (key: string, waitedMs: number): Error =>
  new TimeoutError(
    `runBulk: another run of this job still has "${clip(key, 80)}" after ${Math.round(waitedMs / 1000)} s. Let it finish, or stop it, and run this again.`,
    { operation: 'runBulk' },
  );

const recordsLost = (what: string): Error =>
  new Error(
    `runBulk: the store has lost ${what}, so a rerun would repeat what was done. Leave out what is done before you run it again, and check that nothing empties the store. Redis needs appendonly yes and maxmemory-policy noeviction.`,
  );
