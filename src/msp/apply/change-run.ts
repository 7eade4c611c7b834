import pMap from 'p-map';
import { sleep } from '../../async/abort.js';
import { notify } from '../../async/listener.js';
import type { Lease } from '../../state/lease.js';
import { Breaker } from '../job/breaker.js';
import { chunks } from '../job/chunks.js';
import { ProgressCounter } from '../job/progress.js';
import { type Attempt, isOpen, mayHold } from './attempt.js';
import {
  type Change,
  type ChangeReport,
  type ChangeResult,
  type ChangeStatus,
  holds,
  isOk,
  type Look,
} from './change.js';
import type { Journal } from './journal.js';
import { DEFAULT_LEASE_MS, type RunSettings } from './options.js';
import { ReadBack } from './read-back.js';
import { heldBack, mustFollow, reason, stillBusy } from './reasons.js';
import { Sender } from './sender.js';
import { inStages, inTasks } from './stages.js';

type Result = ChangeResult<Change>;

const POLL_MS = 100;

/** One process's part in a job. Each change goes: look, claim, send, record, look again. */
export class ChangeRun {
  readonly #settings: RunSettings;
  readonly #journal: Journal | undefined;
  readonly #breaker: Breaker;
  readonly #sender: Sender;
  readonly #readBack: ReadBack;
  readonly #progress: ProgressCounter;
  /** The results that some change has in its `after`. */
  #needed = new Map<string, Result>();
  /** Those that another run has, or took first. */
  #busy: Result[] = [];
  readonly #failedLooks = new Set<unknown>();

  /** Unless this is a dry run, the journal has been joined, which gave `lease`. */
  constructor(settings: RunSettings, journal?: Journal, lease?: Lease) {
    this.#settings = settings;
    this.#journal = journal;
    this.#breaker = new Breaker(settings);
    this.#sender = new Sender(this.#breaker, journal, lease);
    this.#readBack = new ReadBack(settings, this.#breaker, this.#sender);
    this.#progress = new ProgressCounter(0, settings.onProgress);
  }

  /** It never rejects. A stream is read as it is needed, and has no stages, `after` or batches. */
  async apply<Item extends Change>(
    changes: readonly Item[] | ((stopped: AbortSignal) => AsyncIterable<Item>),
  ): Promise<ChangeReport<Item>> {
    const resultOf = (change: Item): ChangeResult<Item> => ({
      change,
      status: 'not_attempted',
      error: undefined,
    });
    const results = typeof changes === 'function' ? [] : changes.map(resultOf);
    const [breaker, progress] = [this.#breaker, this.#progress];
    progress.total = results.length;
    async function* streamed(source: AsyncIterable<Item>): AsyncGenerator<Result[]> {
      for await (const change of source) {
        progress.total = results.push(resultOf(change));
        yield results.slice(-1);
      }
    }
    try {
      if (typeof changes === 'function') await this.#runStage(streamed(changes(breaker.signal)));
      const { stages, needed } = inStages(typeof changes === 'function' ? [] : results);
      this.#needed = needed;
      for (const stage of stages) {
        await this.#runStage(inTasks(stage));
        await this.#readBack.confirm(({ change }) => needed.has(change.key));
      }
      await this.#readBack.confirm(() => true);
    } catch (error) {
      breaker.stop(error);
    }
    await this.#sender.end();
    breaker.close();
    const { stopped } = breaker;
    for (const result of results) if (result.status === 'not_attempted') result.error ??= stopped?.error;
    return { ok: !stopped && results.every(isOk), results, ...stopped };
  }

  async #runStage(tasks: Iterable<Result[]> | AsyncIterable<Result[]>): Promise<void> {
    await this.#runTasks(tasks, 0);
    if (this.#busy.length === 0) return;
    // Last, so that waiting for another process, or for a dead one's lease to end, holds up no work.
    const waited = this.#waitForOtherRuns().catch((error: unknown) => this.#breaker.stop(error));
    notify(this.#settings.onWait, waited);
    await waited;
  }

  async #waitForOtherRuns(): Promise<void> {
    const { operation, leaseMs = DEFAULT_LEASE_MS, maxOutageMs } = this.#settings;
    // Long enough for a dead process's lease to expire, or for a live one to get through an outage.
    const maxWaitMs = 2 * leaseMs + maxOutageMs;
    let giveUpAt = performance.now() + maxWaitMs;
    while (this.#busy[0]) {
      if (performance.now() > giveUpAt) throw stillBusy(operation, this.#busy[0].change.key, maxWaitMs);
      await sleep(POLL_MS, this.#breaker.signal);
      await this.#journal?.read();
      const waiting = this.#busy;
      this.#busy = [];
      await this.#runTasks(inTasks(waiting), performance.now());
      if (this.#busy.length < waiting.length) giveUpAt = performance.now() + maxWaitMs;
    }
  }

  async #runTasks(tasks: Iterable<Result[]> | AsyncIterable<Result[]>, since: number): Promise<void> {
    const runTask = async (task: Result[]): Promise<void> => {
      for (const part of chunks(task, task[0]?.change.batch?.size ?? 1)) await this.#lookAndSend(part, since);
    };
    await pMap(tasks, runTask, { concurrency: this.#settings.concurrency });
  }

  async #lookAndSend(results: Result[], since: number): Promise<void> {
    const due = new Map<Result, Attempt | undefined>();
    for (const result of results) {
      if (this.#breaker.stopped) return;
      const latest = this.#journal?.latest.get(result.change.key);
      if (isOpen(latest)) this.#busy.push(result);
      else if (await this.#isDue(result, latest, since)) due.set(result, latest);
      else this.#count(result);
    }
    if (due.size === 0) return;
    const taken = await this.#sender.send(due);
    for (const result of due.keys()) {
      if (taken.has(result)) this.#busy.push(result);
      else {
        this.#readBack.addSent(result);
        if (result.status !== 'not_attempted') this.#count(result);
      }
    }
  }

  /** Says whether to send the change now. If not, it sets the result. */
  async #isDue(result: Result, latest: Attempt | undefined, since: number): Promise<boolean> {
    const { change } = result;
    const { dryRun, retryUncertain } = this.#settings;
    const end = (status: ChangeStatus, error?: unknown): false => {
      Object.assign(result, { status, error });
      return false;
    };
    const obstacle = change.after?.find((key) => !isOk(this.#needed.get(key) as Result));
    if (obstacle !== undefined) return end('not_attempted', mustFollow(obstacle));

    const attempt = change.recall ? change.recall(latest) : latest;
    let look: Look;
    const startedAt = performance.now();
    try {
      look = (await change.look?.({ since, signal: this.#breaker.signal, attempt })) ?? 'unknown';
    } catch (error) {
      if (this.#breaker.stopped) return false;
      await this.#lookFailed(error, performance.now() - startedAt);
      return end('failed', error);
    }
    if (typeof look === 'object')
      return 'refused' in look
        ? end('refused', reason(look.refused))
        : end('uncertain', reason(look.uncertain));
    if (look === 'holds') {
      this.#breaker.succeeded();
      this.#sender.recordThatItHolds(change, latest);
      return end('already_done');
    }

    if (mayHold(attempt)) {
      if (holds(attempt) && look === 'unknown') return end('already_done');
      const isInDoubt = attempt.status === 'uncertain' || attempt.status === 'started';
      if (holds(attempt) || !(retryUncertain || (isInDoubt && change.isRepeatable))) {
        if (!dryRun && look === 'due') this.#readBack.addSentEarlier(result, attempt);
        const status = holds(attempt) ? 'refused' : isInDoubt ? 'uncertain' : 'unconfirmed';
        return end(status, heldBack(change.key, attempt));
      }
    }
    return dryRun ? end('planned') : true;
  }

  /** Looks that share a reading share its failure, which counts once towards an outage. */
  async #lookFailed(error: unknown, tookMs: number): Promise<void> {
    if (this.#failedLooks.has(error)) return;
    this.#failedLooks.add(error);
    this.#breaker.failed(error, tookMs);
    await this.#breaker.turn();
  }

  #count(result: Result): void {
    this.#progress.add({ failed: !isOk(result) && result.status !== 'unconfirmed' });
  }
}
