/**
 * The words that every job uses for what became of one write. A job adds only what is particular to it, and
 * `uncertain` for a write that may have been made. A user sync was released with the spelling `unconfirmed`.
 *
 * - `done`: this run made the change.
 * - `already_done`: it held already, so nothing was sent.
 * - `failed`: it was surely not made.
 * - `not_attempted`: the run stopped first.
 */
export type WriteStatus = 'done' | 'already_done' | 'failed' | 'not_attempted';

/** Whether what was asked for is known to hold. Nothing else counts as success. */
export const holds = ({ status }: { status: string }): boolean =>
  status === 'done' || status === 'already_done';
