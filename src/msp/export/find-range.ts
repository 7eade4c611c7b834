import type { ExportedRange } from './checkpoint.js';
import { headOf, type LogPage, opposite, outward, reachesEnd, type Side } from './log-page.js';
import { type LogPages, RangeNotFound } from './log-pages.js';
import { hasLostExactly, isCycle, isFewRuns, type MarkMatch, markOf, matchMark } from './marks.js';

/** Where a range lies now: both its ends, or the one that has not expired. */
interface FoundRange {
  range: ExportedRange;
  ends: [MarkMatch] | [MarkMatch, MarkMatch];
}

export function matchEnd(pages: LogPages, range: ExportedRange, page: LogPage, side: Side): MarkMatch[] {
  const { mark } = range[side];
  // Judged by the complete mark, since the part that a small page shows may look unique.
  const isDoubtful = range.hasCopies || isCycle(mark) || isFewRuns(mark, page);
  const matches = matchMark(page, side, markOf(mark, pages.size));
  return isDoubtful ? matches.map((match) => ({ ...match, isSure: false })) : matches;
}

/**
 * Searches for either end of the range, and believes it only if the other end lies the range's length away or
 * has expired. That shows that nothing was put in between them, which is only possible: no order is documented.
 */
export async function findRange(pages: LogPages, range: ExportedRange): Promise<FoundRange> {
  // Only possible: look-alikes. An unsure mark is believed only where it was left, and only in a list that shows no change.
  const unmoved = matchEnd(pages, range, pages.first, 'front').find(({ edge }) => edge === 0);
  if (unmoved && headOf(pages.first) === range.head) {
    const found = await withOtherEnd(pages, range, unmoved);
    if (found?.ends.length === 2) return found;
  }

  // Only possible: records expire, and leave a remnant of a mark. That can fit by chance, so it counts only if no
  // complete mark is anywhere.
  const remnants: MarkMatch[] = [];
  for await (const page of likeliestFirst(pages, range)) {
    const matches = (['front', 'back'] as const).flatMap((side) => matchEnd(pages, range, page, side));
    for (const match of matches.filter(({ isSure }) => isSure)) {
      if (!match.isComplete) remnants.push(match);
      const found = match.isComplete && (await withOtherEnd(pages, range, match));
      if (found) return found;
    }
  }
  for (const remnant of remnants.sort((a, b) => b.matched - a.matched)) {
    const found = await withOtherEnd(pages, range, remnant);
    if (found) return found;
  }
  throw new RangeNotFound();
}

/** New records push the front end down the list, and expired ones pull the back end up, so it looks both ways in turn. */
async function* likeliestFirst(pages: LogPages, range: ExportedRange): AsyncGenerator<LogPage> {
  let down = pages.first;
  yield down;
  if (down.isLast) return;
  let up = await pages.around('back', range.length, range);
  const turn = up;
  yield up;
  for (let hasMet = false; !down.isLast; ) {
    const previous = down;
    // What lies between the two has been searched from below.
    down = await pages.around('back', hasMet ? Math.max(down.end, turn.end) : down.end, range);
    if (down.end <= previous.end && !down.isLast) return;
    yield down;
    if (!hasMet) {
      up = await pages.around('front', up.start, range);
      yield up;
    }
    hasMet ||= up.start + pages.roomFor(range) <= down.end;
  }
}

async function withOtherEnd(
  pages: LogPages,
  range: ExportedRange,
  known: MarkMatch,
): Promise<FoundRange | undefined> {
  const side = opposite(known.side);
  const expected = known.edge + (side === 'back' ? range.length : -range.length);
  const page = await pages.around(side, expected, range);
  // Documented: new records shift offsets, also between these two pages.
  const slack = Math.abs(page.total - known.page.total);
  const matches = matchEnd(pages, range, page, side);
  const other = matches.find(({ edge, isSure }) => Math.abs(edge - expected) <= (isSure ? slack : 0));
  if (other) return { range, ends: [known, other] };

  const expired = side === 'back' ? expected - page.end : -expected;
  if (!reachesEnd(page, side) || expired + slack <= 0) return undefined;
  // Records beyond the mark would be new ones, and what is left of the mark must be where the list ends.
  if (matches.some(({ isSure, isComplete, fresh }) => isSure && isComplete && fresh.length > 0))
    return undefined;
  const { mark, serial } = range[side];
  const hashes = outward(side, page.hashes);
  if (mark.length > 2 * (expired + slack) && !mark.includes(hashes.at(-1) as number)) return undefined;
  // The old mark is kept, so the next run that sees no shift makes the check below.
  if (slack > 0) return { range, ends: [known] };
  // Only possible: a late record among the old ones, which makes it seem that one less has expired.
  if (!hasLostExactly(expired, markOf(mark, pages.size), hashes)) return undefined;

  const length = range.length - expired;
  const kept = range[known.side];
  const shortened: ExportedRange = { ...range, length };
  shortened[side] = { serial, mark: markOf(hashes.slice(-length), pages.size) };
  shortened[known.side] = { ...kept, mark: kept.mark.slice(-length) };
  return { range: shortened, ends: [known] };
}
