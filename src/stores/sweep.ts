import type { EntryFiles } from './entry-files.js';

export const WRITES_BETWEEN_SWEEPS = 500;

// Twice what can have been added since the last sweep, so that at most about half of a folder is waste.
const ENTRIES_IN_A_SWEEP = 2 * WRITES_BETWEEN_SWEEPS;

// A draft lives for milliseconds. If its writer was only frozen, it starts again.
const ABANDONED_AFTER_MS = 60_000;

/** Lets timers and sockets run between two spells of synchronous file work. */
export const nextTurn = (): Promise<void> =>
  process.getBuiltinModule('node:timers/promises').setImmediate(undefined);

/** Removes abandoned drafts, and what has expired in a part of the folder that is picked at random. */
export async function sweep(files: EntryFiles): Promise<void> {
  await nextTurn();
  files.removeDraftsBefore(Date.now() - ABANDONED_AFTER_MS);
  const shards = files.shards();
  const start = Math.floor(Math.random() * shards.length);
  let seen = 0;
  for (const shard of [...shards.slice(start), ...shards.slice(0, start)]) {
    for (const id of files.idsIn(shard)) {
      await nextTurn();
      seen++;
      const isGone = (): boolean => !files.read(id);
      try {
        if (isGone()) files.remove(id, isGone);
      } catch {
        // An entry that is being written, is damaged or has a later format stays.
      }
    }
    if (seen >= ENTRIES_IN_A_SWEEP) return;
  }
}
