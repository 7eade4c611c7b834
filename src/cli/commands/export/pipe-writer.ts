import { within } from '../../../async/abort.js';
import { OutputStalled } from '../../output/destination.js';
import type { Session } from '../../session.js';
import { COLUMNS } from './file-layout.js';

/** A batch goes out in parts of this many records, so that the deadline stops a stalled reader and not a slow one. */
const PART_SIZE = 100;
/** Long enough for a reader that takes 64 kB at a time, some 300 records, and then sends each on by itself. */
const DEADLINE_MINUTES = 2;

/** Writes batches to standard output, one at a time. Its reader may stall, and a run holds leases while it waits. */
export class PipeWriter {
  readonly #session: Session;
  readonly #hasDeadline: boolean;
  #queue = Promise.resolve();

  constructor(session: Session, hasDeadline: boolean) {
    this.#session = session;
    this.#hasDeadline = hasDeadline;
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

  /** Waits for a write, unless the deadline passes. A batch that was begun goes on after Ctrl-C, so that its checkpoint moves. */
  waitFor(write: Promise<void>): Promise<void> {
    if (!this.#hasDeadline) return write;
    const written = within(DEADLINE_MINUTES * 60_000, write, stalled, undefined);
    return this.#session.messages.during('Waiting for the program that reads the results.', written);
  }
}

function stalled(): never {
  throw new OutputStalled(`The program that reads the results took nothing for ${DEADLINE_MINUTES} minutes.`);
}
