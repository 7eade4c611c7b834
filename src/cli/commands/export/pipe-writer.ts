import { within } from '../../../async/abort.js';
import type { Columns } from '../../output/columns.js';
import { OutputStalled } from '../../output/destination.js';
import type { Session } from '../../session.js';

/** A batch goes out in parts of this many records, so that the deadline stops a stalled reader and not a slow one. */
const PART_SIZE = 100;
/** Long enough for a reader that takes 64 kB at a time, some 300 records, and then sends each on by itself. */
const DEADLINE_MINUTES = 2;

/** Writes batches to standard output, one at a time. Once one has failed, all that follow fail with the same error. */
export function pipeWriter(session: Session, columns: Columns): (batch: readonly object[]) => Promise<void> {
  let queue = Promise.resolve();
  return (batch) => {
    queue = queue.then(async () => {
      // A batch that was begun goes on after Ctrl-C, so that its checkpoint moves.
      session.signal.throwIfAborted();
      for (let from = 0; from < batch.length; from += PART_SIZE)
        await inTime(session, session.results.write(batch.slice(from, from + PART_SIZE), columns));
    });
    return queue;
  };
}

/** Waits for a write, unless the deadline passes. A reader may stall, and a run holds leases while it waits. */
export function inTime({ messages }: Session, write: Promise<void>): Promise<void> {
  const written = within(DEADLINE_MINUTES * 60_000, write, stalled, undefined);
  return messages.during('Waiting for the program that reads the results.', written);
}

function stalled(): never {
  throw new OutputStalled(`The program that reads the results took nothing for ${DEADLINE_MINUTES} minutes.`);
}
