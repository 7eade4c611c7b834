import * as z from 'zod';
import type { Store } from '../../state/store.js';

// Stored data: a change to this shape needs a new version of the journal, which must still read this one.
export const Attempt = z.object({
  /** A `started` attempt may have left. A `queued` one has changed nothing, and waits for its turn. */
  status: z.enum([
    'queued',
    'started',
    'done',
    'already_done',
    'failed',
    'still_protected',
    'unconfirmed',
    'uncertain',
    'not_attempted',
  ]),
  /** The run that made it. A run makes at most one attempt at a change. */
  run: z.string(),
  startedAt: z.number(),
  endedAt: z.number().optional(),
  traceIds: z.array(z.string()).optional(),
  error: z.string().optional(),
  action: z.string().optional(),
  note: z.string().optional(),
});
/** One run's try at a change. Changes that were sent together share one. */
export interface Attempt extends z.infer<typeof Attempt> {}

export type Entry = [key: string, attempt: Attempt];

/** Where one journal is kept. */
export interface JournalPlace {
  /** The function that the user called. */
  operation: string;
  store: Store;
  name: string;
}

/** A run that is alive is working on it. */
export const isOpen = (attempt: Attempt | undefined): boolean =>
  attempt?.status === 'started' || attempt?.status === 'queued';

/** The change was made, or may have been. */
export const mayHold = (attempt: Attempt | undefined): attempt is Attempt =>
  attempt !== undefined &&
  ['started', 'done', 'already_done', 'unconfirmed', 'uncertain'].includes(attempt.status);
