// A mark is the hashes of the outermost records at one end of the exported range, by which that end is found again.
// Look-alikes are identical records with no id. They are only possible: the reference names no field of an audit
// record. The same goes for runs and cycles of them, and so for all that makes a match unsure.
import { type LogPage, opposite, outward, reachesEnd, type Side } from './log-page.js';

// With these, a checkpoint is about 2 kB, or 6 kB with the longest marks, which are 166 records.
/** Long enough to hold ordinary ties, and short enough to leave most of a page for new records. */
const MARK_LENGTH = 64;
/** The most of a page that a usual mark takes, and that one in a run of look-alikes does. */
const PAGE_SHARE = { usual: 1 / 4, longest: 1 / 3 };

/** A mark whose runs of look-alikes are this long on average is easily matched by chance. */
const LONG_RUN = 4;

/** A position in a page where a mark fits. */
export interface MarkMatch {
  side: Side;
  page: LogPage;
  /** The offset at which the exported range ends on this side. */
  edge: number;
  /** The indexes in the page of the records beyond it, the nearest first. */
  fresh: number[];
  /** How many records of the mark are there. The rest have expired. */
  matched: number;
  isComplete: boolean;
  /** False if the mark could as well be somewhere else: it is a cycle, or its like has been seen twice. */
  isSure: boolean;
}

export const usualMarkLength = (pageSize: number): number =>
  Math.min(MARK_LENGTH, Math.ceil(pageSize * PAGE_SHARE.usual));

/** The last hashes. Look-alikes fit anywhere in their run, so it reaches in to the nearest record that differs. */
export function markOf(hashes: number[], pageSize: number): number[] {
  const toDiffering = hashes.length - hashes.findLastIndex((hash) => hash !== hashes.at(-1));
  const longest = Math.floor(pageSize * PAGE_SHARE.longest);
  return hashes.slice(-Math.max(usualMarkLength(pageSize), Math.min(toDiffering, longest)));
}

export const isCycle = (mark: number[]): boolean => repeatsItself(mark, mark.length);

/** Whether a mark fits before the end of `hashes`. Cycles, and look-alikes within one run, are unsure anyway. */
export function holdsCopy(hashes: number[], mark: number[]): boolean {
  const isRun = mark.every((hash) => hash === mark[0]);
  if (!isRun && isCycle(mark)) return false;
  return hashes.some(
    (next, end) => endsAlike(hashes, end, mark, mark.length) && !(isRun && next === mark[0]),
  );
}

const runsOf = (hashes: number[]): number[] => hashes.filter((hash, index) => hash !== hashes[index - 1]);

/** Whether a mark is just a few runs, of contents that come back in the page. */
export function isFewRuns(mark: number[], page: LogPage): boolean {
  const runs = runsOf(mark);
  if (runs.length * LONG_RUN > mark.length) return false;
  const inPage = runsOf(page.hashes);
  return runs.some((hash) => inPage.indexOf(hash) !== inPage.lastIndexOf(hash));
}

/** Every position in a page where a mark fits. */
export function matchMark(page: LogPage, side: Side, mark: number[]): MarkMatch[] {
  const hashes = outward(side, page.hashes);
  const indexes = outward(side, [...hashes.keys()]);
  const matchAt = (depth: number, fresh: number[], matched: number): MarkMatch => {
    const edge = side === 'back' ? page.start + depth : page.end - depth;
    return {
      side,
      page,
      edge,
      fresh,
      matched,
      isComplete: matched === mark.length,
      isSure: !repeatsItself(mark, matched),
    };
  };

  const found: MarkMatch[] = [];
  // Only where the list ends can a mark have lost its inner part.
  for (let depth = reachesEnd(page, opposite(side)) ? 1 : mark.length; depth <= hashes.length; depth++) {
    const matched = Math.min(depth, mark.length);
    if (endsAlike(hashes, depth, mark, matched)) found.push(matchAt(depth, indexes.slice(depth), matched));
  }
  // A short remnant fits by chance, so it casts no doubt on a complete mark.
  const complete = found.filter(({ isComplete }) => isComplete);
  for (const each of found) each.isSure &&= (each.isComplete ? complete : found).length === 1;
  if (complete.length > 0) return found;

  const core = coreOfShuffled(hashes, mark);
  if (core === undefined) return found;
  const fresh = indexes.filter((_, depth) => depth >= core && !mark.includes(hashes[depth] as number));
  return [matchAt(hashes.length - fresh.length, fresh, mark.length)];
}

/**
 * Whether the hashes that end a list hold what is left of a mark when its outermost `expired` records are gone.
 * Once all of it is gone, nothing shows how many more have expired, and any number passes.
 */
export function hasLostExactly(expired: number, mark: number[], hashes: number[]): boolean {
  const left = mark.slice(0, -expired);
  if (endsAlike(hashes, hashes.length, left, left.length)) return true;
  // Ties may have changed places, so the records are counted too.
  const gone = [...mark];
  for (const hash of hashes) if (gone.includes(hash)) gone.splice(gone.indexOf(hash), 1);
  return gone.length === expired;
}

/** Whether the `length` hashes before `end` are the last of the mark. */
function endsAlike(hashes: number[], end: number, mark: number[], length: number): boolean {
  for (let back = 1; back <= length; back++)
    if (hashes[end - back] !== mark[mark.length - back]) return false;
  return true;
}

/** Whether the last `length` of a mark also fit further in, or the mark is a cycle. */
function repeatsItself(mark: number[], length: number): boolean {
  for (let end = mark.length - 1; end >= Math.min(length, mark.length / 2); end--) {
    if (endsAlike(mark, end, mark, Math.min(length, end))) return true;
  }
  return false;
}

/**
 * Observed elsewhere: ties change places. They can mix with older records at one end of a mark and with new ones at
 * the other. If all of the mark is there, and half of it is still side by side, this gives the end of that half.
 */
function coreOfShuffled(hashes: number[], mark: number[]): number | undefined {
  const members = new Set(mark);
  const present = hashes.filter((hash) => members.has(hash));
  if (members.size <= mark.length / 2 || String(present.sort()) !== String([...mark].sort()))
    return undefined;
  let length = 0;
  for (const [depth, hash] of hashes.entries()) {
    length = members.has(hash) ? length + 1 : 0;
    if (length > mark.length / 2) return depth + 1;
  }
  return undefined;
}
