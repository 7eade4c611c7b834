import { asCount } from '../schema/validation.js';
import { MIN_PAGE_SIZE, type PageReply } from './page.js';
import { OVERLAP, Position } from './position.js';
import { isId, type Key, recordKey } from './record-key.js';
import type { Join } from './trail.js';
import type { WalkState } from './walk-state.js';

/** Pages of this size can always be made to overlap. The smallest cannot. */
const OVERLAPPING_PAGE_SIZE = 100;

const FROM_THE_START: Join = { index: 0, from: 0 };

/** One pass over a list, from its first page to its last. Most walks need just one. */
export class Pass<Item> {
  readonly #state: WalkState<Item>;
  readonly #yieldedBefore: number;
  #at: Position;
  #readsAhead = 0;
  #hasEnded = false;
  /** Whether each page has shared records with the one before it. */
  #isUnbroken = true;
  /** Observed elsewhere: PostgreSQL may give ties, records that sort alike, in another order for each page. */
  #isShuffled = false;

  constructor(state: WalkState<Item>, start: Position) {
    this.#state = state;
    this.#yieldedBefore = state.trail.yielded;
    this.#at = start;
  }

  /** Gives the records of each page that the walk has not given before. */
  async *read(): AsyncGenerator<PageReply<Item>, void> {
    const state = this.#state;
    while (!this.#hasEnded) {
      const at = this.#at;
      // The last page of a list that moves is not read early, so that the walk ends where the list then does.
      const end = state.hasHeldStill ? state.total - 1 : state.total - at.longest;
      const ahead = at.upcoming(this.#readsAhead, Math.min(end, state.limit - 1));
      const { items, totalElements } = await state.reader.take(at.request, ahead);
      const total = asCount(totalElements);
      const keys = items.map((item) => recordKey(item, state.source.identity));
      const offset = at.offsetOf(keys.length);
      const hasMoved = total !== state.total;
      state.watchdog.afterRead(at, total, hasMoved);
      if (await state.watchdog.isTheLastPageAgain(at, keys, total)) return;
      if (hasMoved) state.hasHeldStill = false;

      const join =
        at.request.page === 0 ? this.#restart() : this.#findJoin(keys, at.reached - offset, hasMoved);
      if (!join) {
        this.#stepBack(state.total - total);
        continue;
      }
      state.total = total;
      // Only a count can show that a broken trail is complete, and only while the list holds still.
      if (keys.length === 0 || !(this.#isUnbroken || state.hasHeldStill)) return;

      const isNew = state.trail.lay(join.index, keys.slice(join.from));
      const news = items.slice(join.from).filter((_, index) => isNew[index]);
      this.#advance(keys.length);
      if (news.length > 0) yield { items: news, totalElements: total };
    }
  }

  /** After the last page: another pass if records may be missing, or `undefined` if the list is complete. */
  followUp(): Pass<Item> | undefined {
    const state = this.#state;
    state.reader.cancel();
    if (this.#isComplete()) return undefined;
    state.watchdog.afterPass(state.total, state.hasHeldStill, this.#isShuffled);
    // Another size cuts ties elsewhere.
    const pageSize = this.#isShuffled ? Math.max(MIN_PAGE_SIZE, this.#at.longest - 1) : state.pageSize;
    return new Pass(state, new Position(pageSize, this.#at.overlap));
  }

  /** The first page always joins, also when a step back has led to it. */
  #restart(): Join {
    const state = this.#state;
    if (!state.hasHeldStill) state.trail.recount();
    state.hasHeldStill = true;
    this.#isUnbroken = true;
    this.#isShuffled = false;
    this.#at.reached = 0;
    return FROM_THE_START;
  }

  /** `overlap` is how many of the page's records were read before, going by its offset. */
  #findJoin(keys: Key[], overlap: number, hasMoved: boolean): Join | undefined {
    const { trail, source, totalIsTooLow } = this.#state;
    if (hasMoved) return trail.joinByContent(keys);
    // Observed elsewhere: Google's APIs may send a short page before the end. Only at the end is the next one empty.
    if (overlap < 0 && keys.length > 0 && totalIsTooLow)
      throw source.paginationError(
        'the service cuts pages short and its total is too low, so the end is unknown.',
      );
    if (overlap < 0) return keys.length === 0 ? FROM_THE_START : undefined;
    if (overlap === 0) this.#isUnbroken = false;

    const join = trail.joinByOffset(keys, overlap) ?? trail.joinByContent(keys);
    if (join || this.#at.overlap < OVERLAP.most) return join;
    if (!keys.some((key) => trail.hasMet(key))) {
      // The page is nowhere near its offset, as a short last page is when the service ignores its size.
      this.#at.sizeIsIgnored ||= keys.some(isId);
      return undefined;
    }
    // Ties are longer than any overlap, so no page will join. The trail starts again.
    this.#isShuffled = true;
    this.#isUnbroken = false;
    return FROM_THE_START;
  }

  #stepBack(removed: number): void {
    this.#at.stepBack(removed);
    this.#state.reader.cancel();
    this.#state.watchdog.forgetPages();
    this.#readsAhead = 0;
  }

  #advance(length: number): void {
    const [state, at] = [this.#state, this.#at];
    this.#hasEnded = at.advance(length, state.total) && !state.totalIsTooLow;
    state.totalIsTooLow ||= at.reached > state.total;
    if (!this.#hasEnded && state.pageSize < OVERLAPPING_PAGE_SIZE) {
      state.pageSize = OVERLAPPING_PAGE_SIZE;
      this.#at = new Position(state.pageSize);
      return;
    }
    const { prefetch } = state.source;
    // Reads ahead are wasted by a step back, so after one they start few.
    this.#readsAhead = at.overlap > OVERLAP.least ? Math.min(prefetch, this.#readsAhead * 2 + 1) : prefetch;
  }

  #isComplete(): boolean {
    const state = this.#state;
    const { total, trail } = state;
    const { reached } = this.#at;
    // A record can move back to a page that was read. Under a steady total, the count shows that.
    if (this.#isUnbroken) return reached >= total && (!state.hasHeldStill || trail.counted >= total);

    // Adds and deletes that cancel out show as more records than the list has, or as new ones in each pass.
    const length = Math.max(total, reached);
    if (trail.counted > length) state.hasHeldStill = false;
    return state.hasHeldStill && trail.counted === length && trail.yielded === this.#yieldedBefore;
  }
}
