// The first phase of a walk, and the only one for a list that holds still: pages lie end to end.
//
// Example: 1,234 users, and nobody changes them.
//
//   page 0, size 500   users 0 to 499       total 1,234
//   page 1, size 500   users 500 to 999     total 1,234   The total is the same, so its offset is believed.
//   page 2, size 500   users 1000 to 1233   total 1,234   A short page that reaches the total.
//
// 1,234 different users were met, so the list is complete.
import type { Page } from './page.js';
import { type FetchedPage, Pass } from './pass.js';
import { OVERLAP, Position } from './position.js';
import { MIN_SHARED } from './same-order.js';
import type { Trail } from './trail.js';
import type { WalkState } from './walk-state.js';

/** Reads until the list is complete, or until the first doubt about its offsets. */
export async function* readWhileStill<Item>(
  state: WalkState<Item>,
): AsyncGenerator<Page<Item>, 'complete' | 'doubted'> {
  let pass: Pass<Item> | undefined = new Pass(state, new Position(state.source.pageSize, OVERLAP.none));
  for (; pass; pass = pass.followUp()) {
    for await (const page of pass.pages()) {
      // Documented: adds and deletes shift offsets.
      if (!page.isFirst && (page.hasMoved || bringsRecordBack(page, state.trail))) return 'doubted';
      const news = pass.join(page);
      if (news) yield news;
      // Observed elsewhere: Elasticsearch stops counting at 10,000. Such a total shows no change.
      if (state.totalIsTooLow) return 'doubted';
    }
  }
  return 'complete';
}

/** A look-alike, or the same record again? Only a page that lies over both can tell. */
function bringsRecordBack({ keys, overlap }: FetchedPage<unknown>, trail: Trail): boolean {
  return overlap < MIN_SHARED && trail.isRepeatedIn(keys.slice(overlap));
}
