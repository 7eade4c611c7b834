import type { ExportedRange } from './checkpoint.js';
import { headOf, type LogPage, opposite, type Side } from './log-page.js';
import { holdsCopy, markOf, usualMarkLength } from './marks.js';

/** A range of no records, at the start of the list whose first page this is. */
export const emptyRange = (first: Pick<LogPage, 'total' | 'hashes'>): ExportedRange => ({
  front: { mark: [], serial: 0 },
  back: { mark: [], serial: 0 },
  length: 0,
  total: first.total,
  head: headOf(first),
  hasCopies: false,
  isWritten: false,
});

/** A range with more records at one end, given the nearest first. */
export function grow(range: ExportedRange, side: Side, hashes: number[], pageSize: number): ExportedRange {
  const [end, other] = [range[side], range[opposite(side)]];
  const passage = [...end.mark, ...hashes];
  const grown = { ...range, length: range.length + hashes.length };
  grown[side] = { ...end, mark: markOf(passage, pageSize) };
  // The marks of a short range both hold all of it.
  if (other.mark.length === range.length) {
    grown[opposite(side)] = { ...other, mark: markOf([...[...hashes].reverse(), ...other.mark], pageSize) };
  }

  // Only possible: a mark comes twice in the list. One of only a few records does so by chance, and is not counted.
  const isCopied = ({ mark }: ExportedRange[Side], within: number[]): boolean =>
    mark.length >= usualMarkLength(pageSize) && holdsCopy(within, mark);
  grown.hasCopies ||=
    isCopied(grown[side], passage) || isCopied(grown[opposite(side)], [...passage].reverse());
  return grown;
}
