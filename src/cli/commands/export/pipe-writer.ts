import { within } from '../../../async/abort.js';
import type { Columns } from '../../output/columns.js';
import { OutputClosed, OutputFailed, OutputStalled } from '../../output/destination.js';
import type { Session } from '../../session.js';

/** A batch goes out in parts of this many records, so that the deadline stops a stalled reader and not a slow one. */
const PART_SIZE = 100;
/** A run holds leases while it waits. This suits a reader that takes 64 kB, and then sends each record on by itself. */
const DEADLINE_MINUTES = 2;

const lost = (how: string): string =>
  `The program that reads the results ${how}. Records that were sent to it count as exported, even if it never read them. To get them again, add --full. With --output FILE, none is lost.`;

function stalled(): never {
  throw new OutputStalled(lost(`took nothing for ${DEADLINE_MINUTES} minutes`));
}

/** Writes batches to standard output, one at a time. Once one has failed, all that follow fail with the same error. */
export function pipeWriter({ results, messages, signal }: Session, columns: Columns) {
  async function write(batch: object[]): Promise<void> {
    // A batch that was begun goes on after Ctrl-C, so that its checkpoint moves.
    signal.throwIfAborted();
    for (let from = 0; from < batch.length; from += PART_SIZE) {
      const part = results.write(batch.slice(from, from + PART_SIZE), columns).catch((error: unknown) => {
        throw error instanceof OutputClosed ? new OutputFailed(lost('ended early')) : error;
      });
      const written = within(DEADLINE_MINUTES * 60_000, part, stalled, undefined);
      await messages.during('Waiting for the program that reads the results.', written);
    }
  }
  let queue = Promise.resolve();
  return (batch: object[]): Promise<void> => (queue = queue.then(() => write(batch)));
}
