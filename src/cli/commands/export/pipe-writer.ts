import { abortable, onAbort, within } from '../../../async/abort.js';
import { EXIT } from '../../host.js';
import { OutputFailed } from '../../output/destination.js';
import type { Session } from '../../session.js';
import { COLUMNS } from './file-layout.js';

/** A batch goes out in parts of this many records, so that the deadline stops a stalled reader and not a slow one. */
const PART_SIZE = 100;
/** Long enough for a reader that takes 64 kB at a time, some 300 records, and then sends each on by itself. */
const DEADLINE_MINUTES = 2;
/** After Ctrl-C, a batch that was begun has this long to finish, so that its checkpoint moves. */
const GRACE_MS = 2000;
/** Time for the run to print why it ended. */
const CLOSING_MS = 500;

/** Writes batches to standard output, one at a time. Its reader may stall, and a run holds leases while it waits. */
export class PipeWriter {
  readonly #session: Session;
  readonly #hasDeadline: boolean;
  readonly #graceOver = new AbortController();
  #queue = Promise.resolve();

  constructor(session: Session, hasDeadline: boolean) {
    this.#session = session;
    this.#hasDeadline = hasDeadline;
    const { signal } = session;
    onAbort(signal, () => setTimeout(() => this.#graceOver.abort(signal.reason), GRACE_MS).unref());
  }

  /** Once one batch has failed, all that follow fail with the same error. */
  write(batch: readonly object[]): Promise<void> {
    const { signal, results } = this.#session;
    this.#queue = this.#queue.then(async () => {
      signal.throwIfAborted();
      for (let from = 0; from < batch.length; from += PART_SIZE)
        await this.waitFor(results.write(batch.slice(from, from + PART_SIZE), COLUMNS));
    });
    return this.#queue;
  }

  /** Waits for a write, unless the deadline passes or the run is stopped. */
  waitFor(write: Promise<void>): Promise<void> {
    const { signal } = this.#graceOver;
    if (!this.#hasDeadline) return abortable(write, signal);
    const written = within(DEADLINE_MINUTES * 60_000, write, stalled, signal);
    return this.#session.messages.during('Waiting for the program that reads the results.', written);
  }
}

/** The reader is still there, and takes nothing. */
export class OutputStalled extends OutputFailed {}

function stalled(): never {
  throw new OutputStalled(`The program that reads the results took nothing for ${DEADLINE_MINUTES} minutes.`);
}

/** Node cannot cancel a write, and one that is stuck would keep the process alive. Call it once leases are released. */
export function exitIfStuck(signal: AbortSignal): void {
  setTimeout(() => {
    if (process.stdout.writableLength > 0) process.exit(signal.aborted ? EXIT.stopped : EXIT.failure);
  }, CLOSING_MS).unref();
}
