import { Presets, SingleBar } from 'cli-progress';
import type { Progress } from '../../msp/index.js';
import { explain } from '../errors.js';
import { EXIT, type Host } from '../host.js';
import { NoState } from '../state/no-state.js';
import { messageLine } from './escape.js';

/** A longer wait says what it is for. */
export const QUIET_WAIT_MS = 5000;

/** Waits of one kind are reported no more often than this. */
const REMINDER_MS = 60_000;

/** What the tenants of one run share. */
interface Shared {
  host: Host;
  bar: SingleBar | undefined;
  failures: Set<string>;
  hasDrift: boolean;
}

/** Standard error: notes, failures and the progress bar. What it has reported decides the exit code. */
export class Messages {
  readonly #shared: Shared;
  readonly #prefix: string;
  readonly #remindedAt = new Map<string, number>();

  private constructor(shared: Shared, prefix: string) {
    this.#shared = shared;
    this.#prefix = prefix;
  }

  static on(host: Host): Messages {
    // It draws only on a terminal. Line wrapping is left alone, since a kill could not restore it.
    const options = {
      stream: host.stderr,
      format: '{bar} {value}/{total}',
      clearOnComplete: true,
      linewrap: true,
    };
    const bar = host.env['TERM'] === 'dumb' ? undefined : new SingleBar(options, Presets.shades_classic);
    return new Messages({ host, bar, failures: new Set(), hasDrift: false }, '');
  }

  /** The same messages, each starting with `tenant`. */
  ofTenant(tenant: string): Messages {
    return new Messages(this.#shared, `${tenant}: `);
  }

  get exitCode(): number {
    if (this.#shared.failures.size > 0) return EXIT.failure;
    return this.#shared.hasDrift ? EXIT.drift : EXIT.ok;
  }

  /** Whether nothing has failed so far, and the run was not stopped. */
  get isSuccess(): boolean {
    return this.#shared.failures.size === 0 && !this.#shared.host.signal.aborted;
  }

  tell(text: string): void {
    this.clearProgress();
    this.#shared.host.stderr.write(messageLine(this.#prefix + text));
  }

  /** Reports a failure once. What Ctrl-C cut short is no failure. */
  fail(error: unknown, subject?: string): void {
    const { host, failures } = this.#shared;
    if (host.signal.aborted && error === host.signal.reason) return;
    const text = subject && !(error instanceof NoState) ? `${subject}: ${explain(error)}` : explain(error);
    if (!failures.has(this.#prefix + text)) this.tell(text);
    failures.add(this.#prefix + text);
  }

  /** For `--check`. */
  noteDrift(): void {
    this.#shared.hasDrift = true;
  }

  /** Waits for `work`, and prints `text`, such as "Waiting for …", if that takes long. */
  during<Value>(text: string, work: Promise<Value>): Promise<Value> {
    return work.finally(this.beginWait(text));
  }

  /** Prints `text`, unless the function that it returns is called soon. */
  beginWait(text: string, kind = text): () => void {
    const timer = setTimeout(() => this.remind(text, kind), QUIET_WAIT_MS).unref();
    return () => clearTimeout(timer);
  }

  /** Prints `text`, unless a line of its kind was printed in the last minute. */
  remind(text: string, kind: string): void {
    const now = performance.now();
    if (now - (this.#remindedAt.get(kind) ?? Number.NEGATIVE_INFINITY) < REMINDER_MS) return;
    this.#remindedAt.set(kind, now);
    this.tell(text);
  }

  readonly progress = ({ done, total }: Progress): void => {
    const { bar } = this.#shared;
    if (bar && !bar.isActive) bar.start(total, done);
    bar?.setTotal(total);
    bar?.update(done);
  };

  /** Takes the bar off its line. The next progress draws it again. */
  clearProgress(): void {
    this.#shared.bar?.stop();
  }
}
