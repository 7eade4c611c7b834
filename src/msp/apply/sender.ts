import { ReadOnlyError, SecurityApiError } from '../../errors/classes.js';
import type { Lease } from '../../state/lease.js';
import type { Breaker } from '../job/breaker.js';
import { type Attempt, mayHold } from './attempt.js';
import { type BulkCallOptions, type Change, type ChangeResult, holds, type Sent } from './change.js';
import type { Journal } from './journal.js';
import { type SendOutcome, WatchedSend } from './watched-send.js';

type Result = ChangeResult<Change>;

/** Claims changes, sends them, and records what came of it. It stops the job if the journal fails. */
export class Sender {
  readonly #breaker: Breaker;
  readonly #journal: Journal | undefined;
  readonly #lease: Lease | undefined;
  /** What was found to hold and is not recorded yet, by the attempt that was its latest. */
  readonly #holding = new Map<Attempt | undefined, Change[]>();

  /** With no lease, as in a dry run or with no store, nothing is written. */
  constructor(breaker: Breaker, journal: Journal | undefined, lease: Lease | undefined) {
    this.#breaker = breaker;
    this.#journal = lease && journal;
    this.#lease = lease;
    // Others now take this process for dead, and could repeat what it sends.
    lease?.signal.addEventListener('abort', () => breaker.stop(lease.signal.reason));
  }

  latestOf({ key }: Change): Attempt | undefined {
    return this.#journal?.latest.get(key);
  }

  /** `due` has the attempt that was each change's latest at its look. Gives those that another run has taken since. */
  async send(due: Map<Result, Attempt | undefined>): Promise<Set<Result>> {
    await this.#breaker.turn();
    if (!this.#maySend()) return new Set();
    const all = [...due.keys()];
    const claim = this.#newAttempt('started', all[0]?.change.action);
    await this.#write(keysOf(all), claim, [...due.values()]);
    const claimed = all.filter(({ change }) => !this.#journal || this.latestOf(change) === claim);
    const taken = new Set(all);
    for (const result of claimed) taken.delete(result);
    if (claimed.length > 0) await this.#sendClaimed(claimed, claim, due);
    return taken;
  }

  /** So that a job which finds it undone later does not do it again. */
  recordThatItHolds(change: Change, latest: Attempt | undefined): void {
    if (!this.#journal || (latest && holds(latest))) return;
    if (!this.#holding.get(latest)?.push(change)) this.#holding.set(latest, [change]);
  }

  /** Resolves once all that was recorded is in the journal. */
  async flush(): Promise<void> {
    for (const [latest, changes] of this.#holding) {
      const attempt: Attempt = mayHold(latest)
        ? { ...latest, status: 'done', error: undefined }
        : this.#newAttempt('already_done');
      this.#journal?.writeAll(changes, attempt, latest);
    }
    this.#holding.clear();
    await this.#journal?.written().catch((error: unknown) => this.#breaker.stop(error));
  }

  async end(): Promise<void> {
    await this.flush();
    await this.#journal?.leave().catch((error: unknown) => this.#breaker.stop(error));
  }

  async #sendClaimed(
    results: Result[],
    claim: Attempt,
    before: Map<Result, Attempt | undefined>,
  ): Promise<void> {
    const breaker = this.#breaker;
    const changes = results.map(({ change }) => change);
    let replies: (Sent | undefined)[] = [];
    const outcome = await this.#watch(keysOf(results), claim, async (options) => {
      const [first] = changes as [Change];
      replies = await (first.batch?.send(changes, options) ??
        first.send(options).then((sent) => [sent ?? undefined]));
    });
    const endedAt = Date.now();
    const { traceIds } = outcome;
    const entries = new Map<string, [string[], Attempt]>();
    for (const [at, result] of results.entries()) {
      const { change } = result;
      const sent: Sent = outcome.status === 'done' ? (replies[at] ?? {}) : (outcome as Sent);
      const { error, note } = sent;
      const status = sent.status ?? (change.look ? 'unconfirmed' : 'done');
      const wasStopped = status === 'failed' && breaker.signal.aborted && error === breaker.signal.reason;
      Object.assign(result, { status: wasStopped ? 'not_attempted' : status, error });

      const latest = before.get(result);
      const earlier = change.recall ? change.recall(latest) : latest;
      const attempt: Attempt = {
        ...claim,
        status: wasStopped ? 'not_attempted' : status,
        endedAt,
        traceIds,
        note,
      };
      // Only our own messages are known to hold no secret.
      if (error instanceof SecurityApiError) attempt.error = error.message;
      // That this try was refused says nothing of the one before it.
      if (!mayHold(attempt as Attempt | undefined) && mayHold(earlier) && !change.isRepeatable)
        Object.assign(attempt, { status: earlier.status, note: earlier.note });
      const likeness = JSON.stringify([attempt.status, attempt.error, attempt.note]);
      if (!entries.get(likeness)?.[0].push(change.key)) entries.set(likeness, [[change.key], attempt]);
    }
    const failure = results.find(({ error }) => error instanceof SecurityApiError);
    if (failure?.error instanceof ReadOnlyError) breaker.stop(failure.error);
    else if (failure) breaker.failed(failure.error, endedAt - claim.startedAt);
    else if (outcome.status === 'done') breaker.succeeded();
    // Not awaited: it shares a page with the next claim, or comes before it.
    for (const [keys, attempt] of entries.values()) void this.#write(keys, attempt);
  }

  /** Keeps the attempt marked `queued` while it only waits, so that a kill then does not leave it uncertain. */
  async #watch(
    keys: string[],
    claim: Attempt,
    send: (options: BulkCallOptions) => Promise<void>,
  ): Promise<SendOutcome> {
    const { signal } = this.#breaker;
    if (!this.#maySend()) return { status: 'failed', traceIds: [], error: signal.reason };
    let isQueued = false;
    let written = Promise.resolve();
    const setQueued = (queued: boolean): Promise<void> => {
      if (queued === isQueued) return written;
      isQueued = queued;
      written = written.then(async () => {
        await this.#write(keys, { ...claim, status: queued ? 'queued' : 'started' });
        // Checked after the write: once the lease has expired, another run takes a queued change and sends it.
        if (!this.#maySend()) throw signal.reason;
      });
      written.catch(() => {});
      return written;
    };
    const outcome = await new WatchedSend(signal, setQueued).run(send);
    await setQueued(false).catch(() => {});
    return outcome;
  }

  #newAttempt(status: Attempt['status'], action?: string): Attempt {
    return { status, run: this.#journal?.run ?? '', startedAt: Date.now(), action };
  }

  async #write(...write: Parameters<Journal['write']>): Promise<void> {
    await this.#journal?.write(...write).catch((error: unknown) => this.#breaker.stop(error));
  }

  #maySend(): boolean {
    // A process that was frozen hears here that it has lost its lease.
    return this.#lease?.isHeld() !== false && !this.#breaker.stopped;
  }
}

const keysOf = (results: Result[]): string[] => results.map(({ change }) => change.key);
