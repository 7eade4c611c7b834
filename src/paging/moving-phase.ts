// The second phase of a walk, once offsets are in doubt: pages overlap, and join by the records that they share.
// It starts from the first page again, since a capped total may have hidden earlier changes.
//
// Example: 1,234 users. Users 0 to 2 are deleted after the first request, and users 3 to 102 after the fourth.
//
//   page 0, size 500   users 0 to 499       total 1,234   The still phase yields them.
//   page 1, size 500   users 503 to 1002    total 1,231   The total moved, and 500 to 502 fell between the pages.
//
//   page 0, size 500   users 3 to 502       total 1,231   This phase begins. It yields 500 to 502.
//   page 1, size 437   users 440 to 876     total 1,231   The size is chosen to overlap by an eighth of a page.
//   page 2, size 405   users 913 to 1233    total 1,131   It shares nothing with the trail, so it does not join.
//   page 1, size 500   users 603 to 1102    total 1,131   A step back. It joins, and 877 to 1102 are yielded.
//   page 2, size 437   users 977 to 1233    total 1,131   The overlap has doubled. The list ends.
//
// The trail runs unbroken from the first page to the last, so the list is complete.
import type { Page } from './page.js';
import { Pass } from './pass.js';
import { OVERLAP, Position } from './position.js';
import type { WalkState } from './walk-state.js';

/** Pages of this size can always be made to overlap. The smallest cannot. */
const OVERLAPPING_PAGE_SIZE = 100;

/** Reads until the list is complete. What the still phase yielded is not yielded again. */
export async function* readWhileMoving<Item>(state: WalkState<Item>): AsyncGenerator<Page<Item>, void> {
  const pageSize = Math.max(state.source.pageSize, OVERLAPPING_PAGE_SIZE);
  let pass: Pass<Item> | undefined = new Pass(state, new Position(pageSize, OVERLAP.least));
  for (; pass; pass = pass.followUp()) {
    for await (const page of pass.pages()) {
      const news = pass.join(page);
      if (news) yield news;
    }
  }
}
