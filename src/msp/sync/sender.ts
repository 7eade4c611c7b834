import {
  ApiError,
  InputValidationError,
  PermissionDeniedError,
  ReadOnlyError,
} from '../../errors/classes.js';
import type { ProtectedUser } from '../../index.js';
import { emailKey } from '../../names/email-key.js';
import { asText } from '../../schema/validation.js';
import { type JobSettings, stopsTheJob } from '../job/options.js';
import { ProgressCounter } from '../job/progress.js';
import { type Change, type UserSyncResult, wantsProtection } from './change.js';
import { SendQueue } from './send-queue.js';

type Settings = Pick<JobSettings, 'signal' | 'onProgress'>;

/** Makes one request, and gives the users in its reply. */
type Send = (batch: Change[]) => Promise<ProtectedUser[]>;

/** Sends a sync's changes and notes on each what came of its request. Reading back has the last word. */
export class Sender {
  readonly #settings: Settings;
  readonly #progress: ProgressCounter;
  #stop: { error: unknown } | undefined;

  constructor(total: number, settings: Settings) {
    this.#settings = settings;
    this.#progress = new ProgressCounter(total, settings.onProgress);
  }

  async sendAll(changes: Change[], batchSize: number, concurrency: number, send: Send): Promise<void> {
    const { signal } = this.#settings;
    const queue = new SendQueue(changes, batchSize);
    let lastRefusal: unknown;

    const attempt = async (batch: Change[]): Promise<void> => {
      try {
        noteReply(batch, await send(batch));
        queue.accepted();
        this.#finish(batch, { status: 'unconfirmed' });
      } catch (error) {
        if (stopsTheJob(error, signal) || error instanceof ReadOnlyError) this.#stop ??= { error };
        if (mayRefuseEveryone(error, batch)) {
          lastRefusal = error;
          queue.refused();
        }
        const notApplied = error instanceof InputValidationError || Object(error).outcome === 'not_applied';
        const isBadInput = refusesTheInput(error) || error instanceof InputValidationError;
        if (batch.length > 1 && isBadInput) queue.retryInHalves(batch);
        else this.#finish(batch, { status: notApplied ? 'failed' : 'unconfirmed', error });
      }
    };
    const next = (): Change[] | undefined => {
      if (signal?.aborted) this.#stop ??= { error: signal.reason };
      return this.#stop ? undefined : queue.next();
    };
    const work = async (): Promise<void> => {
      for (let batch = next(); batch; batch = next()) await attempt(batch);
    };
    await Promise.all(Array.from({ length: Math.min(concurrency, changes.length) }, work));

    const rest = queue.remaining();
    if (this.#stop)
      for (const { result } of rest) Object.assign(result, { status: 'not_attempted' }, this.#stop);
    else if (rest.length > 0) this.#finish(rest, { status: 'failed', error: lastRefusal });
  }

  #finish(batch: Change[], outcome: Pick<UserSyncResult, 'status' | 'error'>): void {
    for (const { result } of batch) Object.assign(result, outcome);
    this.#progress.add({ failed: 'error' in outcome, count: batch.length });
  }
}

/** Only 400 is documented, but services also use the other two for a record that they will not take. */
const refusesTheInput = (error: unknown): boolean =>
  error instanceof ApiError && [400, 409, 422].includes(error.status ?? 0);

/** A leaver's 400 is about that one person's group, and must not keep the next leaver on the bill. */
const mayRefuseEveryone = (error: unknown, batch: Change[]): boolean =>
  error instanceof PermissionDeniedError || (refusesTheInput(error) && batch.every(wantsProtection));

function noteReply(batch: Change[], users: ProtectedUser[]): void {
  const replied = new Map(users.map((user) => [emailKey(asText(user?.email)), user?.protectedUser]));
  for (const change of batch)
    change.reply =
      replied.get(emailKey(change.person.email)) === !wantsProtection(change) ? 'declined' : 'made';
}
