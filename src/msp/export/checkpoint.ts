import * as z from 'zod';
import { Count } from '../../schema/validation.js';
import type { Store } from '../../state/store.js';
import { readStored } from '../job/read-stored.js';

export const VERSION = 1;

// Stored data: a change to these shapes, or to the store's keys, needs a new version that still reads this one.
// A checkpoint holds no record's content. It is 2 to 6 kB, and up to 13 kB more while a batch is being written.
const End = z.object({
  /** Hashes of the last records exported at this end, the outermost last. */
  mark: z.array(z.number()).check(z.minLength(1)),
  /** How many records were exported at this end. It numbers them, so that look-alikes differ in their keys. */
  serial: Count,
});

/** The range of a list that has been exported. New records lie before it or after it, so order does not matter. */
const ExportedRange = z.object({
  front: End,
  back: End,
  length: Count,
  /** The service's total when the range last grew. One below `length` is capped. */
  total: z.number(),
  /** A hash of the first page and the total, when the range was last known to start the list. */
  head: z.number(),
  /** A mark was met again among the exported records, so finding one proves nothing. */
  hasCopies: z.boolean(),
  /** A first batch is noted before it is written, since nothing else could find it again after a crash. */
  isWritten: z.boolean(),
});
export type ExportedRange = z.infer<typeof ExportedRange>;

const Checkpoint = z.object({
  version: z.literal(VERSION),
  /** How many times everything was read again. Serials start again from 0 in each round. */
  round: Count,
  /** The exported range. Absent until a reading of everything has finished. */
  stretch: z.optional(ExportedRange),
  /** The hash and serial of each record of the batch being written, in case the marks have expired by the next run. */
  pending: z.optional(z.array(z.tuple([z.number(), z.string()]))),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

/**
 * Takes the place of a damaged checkpoint. Its round is the time, which is above any that the lost one reached: a
 * serial that was given before would make the destination drop a new look-alike as a repeat.
 */
export const checkpointAfterDamage = (): Checkpoint => ({ version: VERSION, round: Date.now() });

/** It throws for one that is damaged, or from a later release. */
export const readCheckpoint = (store: Store, key: string): Promise<Checkpoint | undefined> =>
  readStored(store, key, {
    operation: 'exportNew',
    schema: Checkpoint,
    version: VERSION,
    otherCure: 'delete it to export everything again',
  });
