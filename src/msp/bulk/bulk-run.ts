import { sleep } from '../../async/abort.js';
import { ReadOnlyError, SecurityApiError } from '../../errors/classes.js';
import { clip } from '../../schema/validation.js';
import type { Lease } from '../../state/lease.js';
import { Breaker } from '../job/breaker.js';
import type { Uncertain, WriteStatus } from '../job/status.js';
import type { KeyedItem } from './items.js';
import type { BulkSettings } from './options.js';
import { perform } from './perform.js';
import { type Attempt, BulkRecord, VERSION } from './record.js';

/** What became of one item. */
export interface BulkResult {
  key: string;
  /**
   * - `done`: by this run.
   * - `already_done`: by an earlier run, or by another process.
   * - `failed`: surely not applied. The next run tries it again.
   * - `uncertain`: it may have been applied, in whole or in part. Only `retryUncertain` runs it again.
   * - `not_attempted`: this run stopped before it sent the item, or is a dry run.
   */
  status: WriteStatus | Uncertain;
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
      // Others now take this process for dead, and `retryUncertain` there could repeat what it sends.
      lease?.signal.addEventListener('abort', () => this.breaker.stop(lease.signal.reason));
      this.#lease = lease;
    } catch (error) {
      this.breaker.stop(error);
    }
  }

  async end(): Promise<void> {
    this.breaker.close();
    await this.#lease?.release();
  }

  /** If a live process is working on the item, this waits for it or gives `undefined`. It never rejects. */
  async settle(entry: KeyedItem, ifBusy: 'wait' | 'skip'): Promise<BulkResult | undefined> {
    const { key } = entry;
    const { dryRun, retryUncertain } = this.#settings;
    try {
      while (!this.breaker.stopped) {
        const { count, last } = await this.#record.latest(key);
        if (last?.status === 'done') return { key, status: 'already_done' };
        if (last?.status === 'uncertain' && !retryUncertain)
          return { key, status: 'uncertain', error: leftUncertain(key, last) };
        if (last?.status === 'started') {
          if (ifBusy === 'skip') return undefined;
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
    const startedAt = Date.now();
    const intent: Attempt = {
      version: VERSION,
      status: 'started',
      runId: this.#runId,
      startedAt,
      traceIds: [],
    };
    if (!this.#maySend() || !(await this.#record.claim(key, number, intent))) return undefined;

    const { status, traceIds, ...failure } = this.#maySend()
      ? await perform((options) => this.#settings.run(item, options), breaker.signal)
      : { status: 'failed' as const, traceIds: [], ...breaker.stopped };
    const { error } = failure;
    const heldBack = status === 'failed' && breaker.signal.aborted && error === breaker.signal.reason;
    const endedAt = Date.now();
    if (status === 'done') breaker.succeeded();
    else if (error instanceof ReadOnlyError) breaker.stop(error);
    else breaker.failed(error, endedAt - startedAt);

    // Only our own messages are known to hold no secret.
    const note = !heldBack && error instanceof SecurityApiError && { error: error.message };
    await this.#record
      .finish(key, number, { ...intent, status, endedAt, traceIds, ...note })
      .catch((storeError: unknown) => breaker.stop(storeError));
    return { key, status: heldBack ? 'not_attempted' : status, ...failure };
  }

  #maySend(): boolean {
    // A process that was frozen hears here that it has lost its lease.
    return this.#lease?.isHeld() !== false && !this.breaker.stopped;
  }
}

function leftUncertain(key: string, { startedAt, error }: Attempt): Error {
  const when = new Date(startedAt).toISOString();
  const cure = 'Check it, and pass retryUncertain to run it again.';
  const text = `runBulk: the attempt at "${clip(key, 80)}" of ${when} may have been applied. ${cure}`;
  return new Error(error ? `${text} It ended with: ${error}` : text);
}
