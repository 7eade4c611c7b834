import pMap from 'p-map';
import { sleep } from '../../async/abort.js';
import { backoffMs } from '../../async/backoff.js';
import type { Breaker } from '../job/breaker.js';
import { stopsTheJob } from '../job/options.js';
import type { Attempt } from './attempt.js';
import type { Change, ChangeResult } from './change.js';
import { DEFAULT_SETTLE_MS, type RunSettings } from './options.js';
import { notShown } from './reasons.js';
import type { Sender } from './sender.js';

type Result = ChangeResult<Change>;

const FIRST_WAIT_MS = 100;
const MAX_WAIT_MS = 5000;

/** Gives the service's lists the last word, since a 200 may have changed nothing, and a lost reply may have worked. */
export class ReadBack {
  #open: Result[] = [];
  /** For those that another run sent, its attempt. */
  readonly #earlier = new Map<Result, Attempt>();

  constructor(
    private readonly settings: RunSettings,
    private readonly breaker: Breaker,
    private readonly sender: Sender,
  ) {}

  addSent(result: Result): void {
    if (result.change.look && ['unconfirmed', 'uncertain'].includes(result.status)) this.#open.push(result);
  }

  /** It looks due, but the list may only lag behind that attempt. */
  addSentEarlier(result: Result, attempt: Attempt): void {
    this.#earlier.set(result, attempt);
    this.#open.push(result);
  }

  /** Looks at the chosen changes until each shows, or `settleMs` is up. */
  async confirm(isChosen: (result: Result) => boolean): Promise<void> {
    const { settleMs = DEFAULT_SETTLE_MS, concurrency } = this.settings;
    const { signal } = this.breaker;
    let open = this.#open.filter(isChosen);
    if (open.length === 0) return;
    this.#open = this.#open.filter((result) => !isChosen(result));
    await this.sender.flush();

    const failures = new Map<Result, unknown>();
    const giveUpAt = performance.now() + settleMs;
    for (let round = 0; !signal.aborted; round++) {
      const since = performance.now();
      const settled = await pMap(
        open,
        (result) => {
          failures.delete(result);
          return (
            !signal.aborted &&
            this.#isSettled(result, since).catch((error: unknown) => {
              if (stopsTheJob(error, signal)) this.breaker.stop(error);
              failures.set(result, error);
            })
          );
        },
        { concurrency },
      );
      open = open.filter((_, at) => !settled[at]);
      const leftMs = giveUpAt - performance.now();
      // The next run can simply send a repeatable change again.
      if (leftMs <= 0 || open.every(({ status, change }) => status === 'uncertain' && change.isRepeatable))
        break;
      await sleep(Math.min(leftMs, backoffMs(round, FIRST_WAIT_MS, MAX_WAIT_MS)), signal).catch(() => {});
    }
    const error = notShown();
    for (const result of open) result.error ??= failures.get(result) ?? error;
  }

  async #isSettled(result: Result, since: number): Promise<boolean> {
    const { change, status, error } = result;
    const earlier = this.#earlier.get(result);
    const latest = this.sender.latestOf(change);
    const look = await change.look?.({ since, signal: this.breaker.signal, attempt: earlier ?? latest });
    // Where the service does not say, the reply stands.
    if (look === 'unknown' && (status !== 'unconfirmed' || error)) return true;
    if (look !== 'unknown' && look !== 'holds') return false;
    result.status = earlier ? 'already_done' : 'done';
    result.error = undefined;
    this.sender.recordThatItHolds(change, latest);
    return true;
  }
}
