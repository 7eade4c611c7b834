// A checkpoint of format 1 holds the length of the exported range, and the hashes of the records at both its ends.
import * as z from 'zod';
import type { Ticket } from '../../index.js';
import { type Checkpoint, emptyCheckpoint } from './checkpoint.js';
import { fingerprintOf, hashOf, judgeTicket } from './fingerprints.js';

/** The outermost record comes last. */
const End = z.object({ mark: z.array(z.number()).min(1) });
const Range = z.object({ front: End, back: End, length: z.number(), isWritten: z.boolean() });
export const CheckpointV1 = z.object({ version: z.literal(1), stretch: Range });
type V1 = z.infer<typeof CheckpointV1>;

/** The same checkpoint in today's format, or `undefined` if its range is not among the records. */
export function migrate(
  { stretch: range }: V1,
  records: object[],
  isTickets: boolean,
): Checkpoint | undefined {
  const checkpoint = emptyCheckpoint();
  if (!range.isWritten) return checkpoint;
  const start = startOf(range, records.map(hashOf));
  if (start === undefined) return undefined;
  for (const record of records.slice(Math.max(0, start), start + range.length)) {
    const fingerprint = fingerprintOf(record);
    const earlier = checkpoint.notes.get(fingerprint);
    // Format 1 saw no changes. So a closed ticket is noted with no content, and goes out as changed.
    const state = (record as Ticket).ticketDetails?.processed ? {} : record;
    if (isTickets) checkpoint.notes.set(fingerprint, judgeTicket(undefined, state).note);
    else checkpoint.notes.set(fingerprint, earlier === undefined ? '' : `${earlier}+`);
  }
  return checkpoint;
}

/** The offset at which most of the two ends fit, if there is just one. Part of the range may have expired. */
function startOf({ front, back, length }: V1['stretch'], hashes: number[]): number | undefined {
  const ends = [
    ...front.mark.toReversed().map((hash, at) => ({ hash, at })),
    ...back.mark.map((hash, at) => ({ hash, at: length - back.mark.length + at })),
  ];
  let best: { start?: number; matched: number } = { matched: 0 };
  for (let start = 1 - length; start < hashes.length; start++) {
    if (!ends.every(({ hash, at }) => (hashes[start + at] ?? hash) === hash)) continue;
    const matched = ends.filter(({ hash, at }) => hashes[start + at] === hash).length;
    if (matched >= best.matched) best = matched > best.matched ? { start, matched } : { matched };
  }
  return best.start;
}
