import { ReadOnlyError, SecurityApiError } from '../../errors/classes.js';
import type { Breaker } from '../job/breaker.js';
import { type Attempt, mayHold } from './attempt.js';
import { type BulkCallOptions, type Change, type ChangeResult, holds, type Sent } from './change.js';
import type { Journal } from './journal.js';
import { type SendOutcome, WatchedSend } from './watched-send.js';

/** A change on its way through a run. */
export interface Step extends ChangeResult<Change> {
  /** The journal's latest attempt when the change was looked at. */
  latest?: Attempt | undefined;
  /** The attempt that counted then. */
  earlier?: Attempt | undefined;
  /** That attempt kept it from being sent. */
  isHeldBack?: true;
}

/** Claims changes, sends them, and records what came of it. With no journal, nothing is written. */
export class Sender {
  constructor(
    private readonly breaker: Breaker,
    readonly journal: Journal | undefined,
  ) {}

  /** Gives those that another run has taken since their look. */
  async send(due: Step[]): Promise<Step[]> {
    const { journal } = this;
    await this.breaker.turn();
    if (!this.#maySend()) return [];
    const claim = this.#newAttempt('started', due[0]?.change);
    await Promise.all(due.map(({ change, latest = null }) => journal?.write(change.key, claim, latest)));
    const taken = due.filter(({ change }) => journal && journal.latest.get(change.key) !== claim);
    const claimed = due.filter((step) => !taken.includes(step));
    if (claimed.length > 0) await this.#sendClaimed(claimed, claim);
    return taken;
  }

  /** So that a job which finds it undone later does not do it again. */
  recordThatItHolds(change: Change, latest: Attempt | undefined): void {
    if (!this.journal || (latest && holds(latest))) return;
    const attempt: Attempt = mayHold(latest)
      ? { ...latest, status: 'done', error: undefined }
      : this.#newAttempt('already_done', change);
    void this.journal.write(change.key, attempt, latest ?? null);
  }

  async #sendClaimed(steps: Step[], claim: Attempt): Promise<void> {
    const { breaker } = this;
    const changes = steps.map(({ change }) => change);
    let replies: (Sent | undefined)[] = [];
    const outcome = await this.#watch(changes, claim, async (options) => {
      const [first] = changes as [Change];
      replies = first.batch ? await first.batch.send(changes, options) : [(await first.send(options)) ?? {}];
    });
    const endedAt = Date.now();
    for (const [at, step] of steps.entries()) {
      const { change, earlier } = step;
      const sent: Sent = outcome.status === 'done' ? (replies[at] ?? {}) : (outcome as Sent);
      const { error, note } = sent;
      const wasStopped = sent.status === 'failed' && breaker.stopped && error === breaker.signal.reason;
      const status = wasStopped ? 'not_attempted' : (sent.status ?? (change.look ? 'unconfirmed' : 'done'));
      Object.assign(step, { status, error });

      const attempt: Attempt = { ...claim, status, endedAt, traceIds: outcome.traceIds, note };
      // Only our own messages are known to hold no secret.
      if (error instanceof SecurityApiError) attempt.error = error.message;
      // That this try was refused says nothing of the one before it.
      if (!mayHold(attempt as Attempt | undefined) && mayHold(earlier) && !change.isRepeatable)
        Object.assign(attempt, { status: earlier.status, note: earlier.note });
      // Not awaited: it shares a page with the next claim, or comes before it.
      void this.journal?.write(change.key, attempt);
    }
    const failure = steps.find(({ error }) => error instanceof SecurityApiError);
    if (failure?.error instanceof ReadOnlyError) breaker.stop(failure.error);
    else if (failure) breaker.failed(failure.error, endedAt - claim.startedAt);
    else if (outcome.status === 'done') breaker.succeeded();
  }

  /** Keeps the attempt marked `queued` while it only waits, so that a kill then does not leave it uncertain. */
  async #watch(
    changes: Change[],
    claim: Attempt,
    send: (options: BulkCallOptions) => Promise<void>,
  ): Promise<SendOutcome> {
    const { signal } = this.breaker;
    if (!this.#maySend()) return { status: 'failed', traceIds: [], error: signal.reason };
    let isQueued = false;
    let written = Promise.resolve();
    const setQueued = (queued: boolean): Promise<void> => {
      if (queued === isQueued) return written;
      isQueued = queued;
      written = written.then(async () => {
        const attempt: Attempt = { ...claim, status: queued ? 'queued' : 'started' };
        await Promise.all(changes.map(({ key }) => this.journal?.write(key, attempt)));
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

  #newAttempt(status: Attempt['status'], change: Change | undefined): Attempt {
    return { status, run: this.journal?.run ?? '', startedAt: Date.now(), action: change?.action };
  }

  #maySend(): boolean {
    return this.journal?.isJoined() !== false && !this.breaker.stopped;
  }
}
