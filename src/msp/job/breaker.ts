import { onAbort, within } from '../../async/abort.js';
import { backoffMs } from '../../async/backoff.js';
import { type ErrorCode, SecurityApiError } from '../../errors/classes.js';
import { type JobSettings, stopsTheJob } from './options.js';

const TRANSIENT: readonly ErrorCode[] = ['server_error', 'connection', 'timeout', 'rate_limit'];

/** So many workspaces failing, with no success between them, are an outage. Fewer are broken customers. */
const OUTAGE_WORKSPACES = 5;

// The first wait is as long as the last failure took, within these bounds, so it follows the client's retry delay.
const MIN_FIRST_WAIT_MS = 20;
const MAX_FIRST_WAIT_MS = 1000;
const MAX_WAIT_MS = 30_000;

interface Outage {
  giveUpAt: number;
  firstWaitMs: number;
  probes: number;
}

/**
 * A job's circuit breaker, which says when the next task may start. In an outage it lets one task through
 * after each growing wait, until one gets an answer. It repeats no task, since any may have written.
 */
export class Breaker {
  /** Lets go of the caller's signal. Call it when the job ends. */
  readonly close: () => void;
  readonly #maxOutageMs: number;
  readonly #controller = new AbortController();
  readonly #failing = new Set<string | undefined>();
  #outage: Outage | undefined;
  #stop: { error: unknown } | undefined;
  #line: Promise<unknown> = Promise.resolve();
  #wake = (): void => {};

  constructor({ maxOutageMs, signal }: JobSettings) {
    this.#maxOutageMs = maxOutageMs;
    this.close = onAbort(signal, () => this.stop(signal?.reason));
    if (signal?.aborted) this.stop(signal.reason);
  }

  /** Aborts when the job stops, for whatever reason. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** What ended the job early, if anything did. */
  get stopped(): { error: unknown } | undefined {
    return this.#stop;
  }

  get inOutage(): boolean {
    return this.#outage !== undefined;
  }

  /** Resolves when a task may start, or when the job has stopped. */
  async turn(): Promise<void> {
    if (!this.#outage) return;
    this.#line = this.#line.then(() => this.#waitToProbe());
    await this.#line;
  }

  stop(error: unknown): void {
    this.#stop ??= { error };
    this.#controller.abort(error);
    this.#wake();
  }

  succeeded(): void {
    this.#failing.clear();
    this.#outage = undefined;
    this.#wake();
  }

  failed(error: unknown, tookMs: number): void {
    if (stopsTheJob(error, undefined)) this.stop(error);
    else if (!(error instanceof SecurityApiError)) return;
    else if (TRANSIENT.includes(error.code)) this.#countFault(error, tookMs);
    // A refusal shows that the service is up, as a success does.
    else if (error.status !== undefined) this.succeeded();
  }

  #countFault(error: SecurityApiError, tookMs: number): void {
    if (this.#failing.add(error.workspace).size < OUTAGE_WORKSPACES) return;
    this.#outage ??= {
      giveUpAt: performance.now() + this.#maxOutageMs,
      firstWaitMs: Math.min(Math.max(tookMs, MIN_FIRST_WAIT_MS), MAX_FIRST_WAIT_MS),
      probes: 0,
    };
    if (performance.now() >= this.#outage.giveUpAt) this.stop(error);
  }

  async #waitToProbe(): Promise<void> {
    const outage = this.#outage;
    if (!outage || this.stopped) return;
    const backoff = backoffMs(outage.probes++, outage.firstWaitMs, MAX_WAIT_MS);
    const leftMs = outage.giveUpAt - performance.now();
    const woken = new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
    // The last probe goes when the time is up. Timers can fire a millisecond early.
    const waitMs = leftMs > 0 ? Math.min(backoff, leftMs + 1) : backoff;
    await within(waitMs, woken, () => {}, undefined);
  }
}
