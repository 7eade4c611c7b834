// A walk is one reading of a list. It yields every record once, although pages are addressed by offset and every
// add or delete shifts the offsets after it. A steady total proves nothing, since adds and deletes can cancel out.
//
// So pages overlap, and a page counts only if it joins the trail, which is the pages that counted before it.
//
// Example: 1,234 users. Users 0 to 99 are deleted after the second request.
//
//   page 0, size 500   users 0 to 499       total 1,234
//   page 1, size 437   users 437 to 873     total 1,234   The size is chosen to overlap by an eighth of a page.
//   page 2, size 405   users 910 to 1233    total 1,134   It shares nothing with the trail, so it does not join.
//   page 1, size 500   users 600 to 1099    total 1,134   A step back. It joins, and 874 to 1099 are yielded.
//   page 2, size 437   users 974 to 1233    total 1,134   The overlap has doubled. The list ends.
//
// The trail runs unbroken from the first page to the last, so the list is complete.
//
// Simpler pagers lost records in silence, so keep each defence, and add none without evidence from a real tenant.
// Each says how its case is known:
//
//   Documented          It follows from this service's reference.
//   Observed elsewhere  Other services do it. Nobody knows whether this one does.
//   Only possible       Nothing rules it out.
import type { PageReply, PageSource } from './page.js';
import { Pass } from './pass.js';
import { Position } from './position.js';
import { WalkState } from './walk-state.js';

/** The records of a list, as they come. `limit` only keeps reads ahead from going further than the caller will. */
export async function* walk<Item>(
  source: PageSource<Item>,
  limit = Number.POSITIVE_INFINITY,
): AsyncGenerator<PageReply<Item>, void> {
  const state = new WalkState(source, limit);
  try {
    let pass: Pass<Item> | undefined = new Pass(state, new Position(source.pageSize));
    for (; pass; pass = pass.followUp()) yield* pass.read();
  } finally {
    state.reader.cancel();
  }
}
