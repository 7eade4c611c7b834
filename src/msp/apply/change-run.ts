import pMap from 'p-map';
import { sleep } from '../../async/abort.js';
import { notify } from '../../async/listener.js';
import { Breaker } from '../job/breaker.js';
import { chunks } from '../job/chunks.js';
import { ProgressCounter } from '../job/progress.js';
import { isOpen, mayHold } from './attempt.js';
import { type Change, type ChangeReport, type ChangeStatus, holds, isOk, type Look } from './change.js';
import type { Journal } from './journal.js';
import { DEFAULT_LEASE_MS, type RunSettings } from './options.js';
import { readBack } from './read-back.js';
import { heldBack, mustFollow, reason, stillBusy } from './reasons.js';
import { Sender, type Step } from './sender.js';
import { inStages, inTasks } from './stages.js';

const POLL_MS = 100;

/** One process's part in a job. Each change goes: look, claim, send, record, look again. */
export class ChangeRun<Item extends Change> {
  readonly #steps: (Step & { change: Item })[];
  readonly #breaker: Breaker;
  readonly #sender: Sender;
  readonly #progress: ProgressCounter;
  /** The steps that some change has in its `after`. */
  #needed = new Map<string, Step>();
  /** Those that another run has, or took first. */
  #busy: Step[] = [];
  /** Those to look at again. */
  #open: Step[] = [];
  readonly #failedLooks = new Set<unknown>();

  /** For a dry run the journal has been read, and for any other joined. */
  constructor(
    changes: readonly Item[],
    private readonly settings: RunSettings,
    private readonly journal: Journal | undefined,
  ) {
    this.#steps = changes.map((change) => ({ change, status: 'not_attempted' }));
    this.#breaker = new Breaker(settings);
    this.#sender = new Sender(this.#breaker, settings.dryRun ? undefined : journal);
    this.#progress = new ProgressCounter(changes.length, settings.onProgress);
  }

  /** It never rejects. */
  async apply(): Promise<ChangeReport<Item>> {
    const [breaker, results, { journal }] = [this.#breaker, this.#steps, this.#sender];
    journal?.signal.addEventListener('abort', () => breaker.stop(journal.signal.reason));
    try {
      await journal?.written();
      journal?.signal.throwIfAborted();
      const { stages, needed } = inStages(results);
      this.#needed = needed;
      for (const stage of stages) {
        await this.#runAll(stage, 0);
        // Last, so that waiting for another process, or for a dead one's lease to end, holds up no work.
        if (this.#busy.length > 0) {
          const waited = this.#waitForOtherRuns().catch((error: unknown) => breaker.stop(error));
          notify(this.settings.onWait, waited);
          await waited;
        }
        const isAwaited = ({ change }: Step): boolean => stage === stages.at(-1) || needed.has(change.key);
        await readBack(this.#open.filter(isAwaited), this.settings, breaker, this.#sender);
        this.#open = this.#open.filter((step) => !isAwaited(step));
      }
    } catch (error) {
      breaker.stop(error);
    }
    await journal?.leave();
    breaker.close();
    const { stopped } = breaker;
    for (const result of results) if (result.status === 'not_attempted') result.error ??= stopped?.error;
    return { ok: !stopped && results.every(isOk), results, ...stopped };
  }

  async #waitForOtherRuns(): Promise<void> {
    const { operation, leaseMs = DEFAULT_LEASE_MS, maxOutageMs } = this.settings;
    // Long enough for a dead process's lease to expire, or for a live one to get through an outage.
    const maxWaitMs = 2 * leaseMs + maxOutageMs;
    let giveUpAt = performance.now() + maxWaitMs;
    while (this.#busy[0]) {
      if (performance.now() > giveUpAt) throw stillBusy(operation, this.#busy[0].change.key, maxWaitMs);
      await sleep(POLL_MS, this.#breaker.signal);
      await this.journal?.read();
      const waiting = this.#busy.splice(0);
      await this.#runAll(waiting, performance.now());
      if (this.#busy.length < waiting.length) giveUpAt = performance.now() + maxWaitMs;
    }
  }

  async #runAll(steps: Step[], since: number): Promise<void> {
    const runTask = async (task: Step[]): Promise<void> => {
      for (const part of chunks(task, task[0]?.change.batch?.size ?? 1)) await this.#lookAndSend(part, since);
    };
    await pMap(inTasks(steps), runTask, { concurrency: this.settings.concurrency });
  }

  async #lookAndSend(steps: Step[], since: number): Promise<void> {
    const due: Step[] = [];
    for (const step of steps) {
      if (this.#breaker.stopped) return;
      step.latest = this.journal?.latest.get(step.change.key);
      if (isOpen(step.latest)) this.#busy.push(step);
      else if (await this.#isDue(step, since)) due.push(step);
      else this.#count(step);
    }
    const taken = due.length > 0 ? await this.#sender.send(due) : [];
    this.#busy.push(...taken);
    for (const step of due.filter(({ status }) => status !== 'not_attempted')) {
      if (step.change.look && ['unconfirmed', 'uncertain'].includes(step.status)) this.#open.push(step);
      this.#count(step);
    }
  }

  /** Says whether to send the change now. If not, it sets the result. */
  async #isDue(step: Step, since: number): Promise<boolean> {
    const { change, latest } = step;
    const { dryRun, retryUncertain } = this.settings;
    const end = (status: ChangeStatus, error?: unknown): false => {
      Object.assign(step, { status, error });
      return false;
    };
    const obstacle = change.after?.find((key) => !isOk(this.#needed.get(key) as Step));
    if (obstacle !== undefined) return end('not_attempted', mustFollow(obstacle));

    const attempt = change.recall ? change.recall(latest) : latest;
    step.earlier = attempt;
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
        step.isHeldBack = true;
        // It looks due, but the list may only lag behind that attempt.
        if (!dryRun && look === 'due') this.#open.push(step);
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

  #count(step: Step): void {
    this.#progress.add({ failed: !isOk(step) && step.status !== 'unconfirmed' });
  }
}
