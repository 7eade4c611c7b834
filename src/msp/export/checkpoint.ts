import * as z from 'zod';
import { FINGERPRINT_LENGTH } from './fingerprints.js';

const Words = z.string().transform((text): string[] => text.match(/\S+/g) ?? []);
const split = (word: string) => [word.slice(0, FINGERPRINT_LENGTH), word.slice(FINGERPRINT_LENGTH)] as const;

/** Stored data: what was exported from one list of one workspace. It holds no record's content. */
export const Checkpoint = z.object({
  version: z.literal(2),
  /** When the last daily reading began. Absent while a complete reading is unfinished. */
  readAt: z.number().optional(),
  /** The workspace's name, if it had to be looked up. */
  customer: z.string().optional(),
  /** By fingerprint. */
  notes: Words.transform((words) => new Map(words.map(split))),
  /** The fingerprints that the last daily reading lacked. */
  missing: Words.transform((words) => new Set(words)),
});
export type Checkpoint = z.output<typeof Checkpoint>;

export const emptyCheckpoint = (): Checkpoint => ({ version: 2, notes: new Map(), missing: new Set() });

export const toStored = (checkpoint: Checkpoint): z.input<typeof Checkpoint> => ({
  ...checkpoint,
  notes: Array.from(checkpoint.notes, ([fingerprint, note]) => fingerprint + note).join(' '),
  missing: [...checkpoint.missing].join(' '),
});
