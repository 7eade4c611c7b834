import { MIN_PAGE_SIZE, type Page } from './page.js';
import { OVERLAP, Position } from './position.js';
import { type Key, recordKey } from './record-key.js';
import type { Join } from './trail.js';
import type { WalkState } from './walk-state.js';

/** A page that has come, and has not joined the trail yet. */
export interface FetchedPage<Item> {
  items: Item[];
  keys: Key[];
  total: number;
  epoch: number;
  isFirst: boolean;
  /** Whether the list has changed since the last page that joined. */
  hasMoved: boolean;
  /** By its offset: how many of its records were read before, and whether some were left out before it. */
  overlap: number;
  followsGap: boolean;
}

const FROM_THE_START: Join = { index: 0, from: 0 };

/** One pass over a list, from its first page to its last. Most walks need just one. */
export class Pass<Item> {
  readonly #state: WalkState<Item>;
  readonly #at: Position;
  #readsAhead = 0;
  #hasEnded = false;
  /** Observed elsewhere: Google's APIs may send a short or empty page before the end. */
  #hasGap = false;
  /** Observed elsewhere: PostgreSQL may give ties, records that sort alike, in another order for each page. */
  #isShuffled = false;

  constructor(state: WalkState<Item>, start: Position) {
    this.#state = state;
    this.#at = start;
  }

  /** Give each page to `join`, which decides where the next one lies. */
  async *pages(): AsyncGenerator<FetchedPage<Item>, void> {
    const [state, at] = [this.#state, this.#at];
    while (!this.#hasEnded) {
      const ahead = at.upcoming(this.#readsAhead, state.last.total, state.limit);
      const snapshot = await state.reader.take(at.request, ahead);
      const { items, total, epoch, refusal } = snapshot;
      const keys = items.map((item) => recordKey(item, state.source.identity));
      const offset = at.offsetOf(keys.length);
      const hasMoved = epoch !== state.last.epoch;
      state.watchdog.afterRead(at, snapshot, hasMoved);
      if (refusal && !hasMoved && offset < total) throw refusal;
      if (await state.watchdog.isTheLastPageAgain(at, keys, total)) return;
      if (hasMoved) state.hasHeldStill = false;
      const [overlap, followsGap] = [Math.max(0, at.reached - offset), offset > at.reached];
      yield { items, keys, total, epoch, isFirst: at.request.page === 0, hasMoved, overlap, followsGap };
    }
  }

  /** Joins a page to the trail, and gives its new records, if it has any. If it does not join, the pass steps back. */
  join(page: FetchedPage<Item>): Page<Item> | undefined {
    const state = this.#state;
    const { items, keys, total, epoch } = page;
    const join = page.isFirst ? this.#restart(page) : this.#findJoin(page);
    if (!join) {
      this.#stepBack(state.last.total - total);
      return undefined;
    }
    state.last = { total, epoch };
    // Only a count can show that a shuffled pass is complete, and only while the list holds still.
    this.#hasEnded = keys.length === 0 || (this.#isShuffled && !state.hasHeldStill);
    if (this.#hasEnded) return undefined;

    const isNew = state.trail.lay(join.index, keys.slice(join.from));
    const news = items.slice(join.from).filter((_, index) => isNew[index]);
    this.#advance(page);
    return news.length > 0 ? { items: news, totalElements: total } : undefined;
  }

  /** After the last page: another pass if records may be missing, or `undefined` if the list is complete. */
  followUp(): Pass<Item> | undefined {
    const state = this.#state;
    state.reader.cancel();
    if (this.#isComplete()) return undefined;
    state.watchdog.afterPass(state.last.total, state.hasHeldStill, this.#isShuffled);
    // A service that cuts pages short gives everything at its own size. Another size cuts ties elsewhere.
    const pageSize = (this.#at.longest || state.source.pageSize) - (this.#isShuffled ? 1 : 0);
    return new Pass(state, new Position(Math.max(MIN_PAGE_SIZE, pageSize), this.#at.overlap));
  }

  /** The first page always joins, also when a step back has led to it. */
  #restart({ keys }: FetchedPage<Item>): Join {
    const state = this.#state;
    if (!state.hasHeldStill) state.trail.recount();
    state.hasHeldStill = true;
    this.#hasGap = false;
    this.#isShuffled = false;
    if (keys.length === 0) this.#at.reached = 0;
    return FROM_THE_START;
  }

  /** A later page joins by its offset if the list has not moved, and otherwise by what it shares with the trail. */
  #findJoin({ keys, hasMoved, overlap, followsGap }: FetchedPage<Item>): Join | undefined {
    const { trail } = this.#state;
    if (hasMoved) return trail.joinByContent(keys);

    if (keys.length === 0 && overlap > 0) return undefined;
    if (keys.length > 0 && followsGap) this.#hasGap = true;
    const join = trail.joinByOffset(keys, overlap) ?? trail.joinByContent(keys);
    if (join || this.#at.overlap < OVERLAP.most || !keys.some((key) => trail.hasMet(key))) return join;
    // Ties are longer than any overlap, so no page will join. The trail starts again, and the count decides.
    this.#isShuffled = true;
    return FROM_THE_START;
  }

  #stepBack(removed: number): void {
    this.#at.stepBack(removed);
    this.#state.reader.cancel();
    this.#state.watchdog.forgetPages();
    this.#readsAhead = 0;
  }

  #advance({ keys, total }: FetchedPage<Item>): void {
    const [state, at] = [this.#state, this.#at];
    this.#hasEnded = at.advance(keys.length, total) && !state.totalIsTooLow;
    state.totalIsTooLow ||= at.reached > total && !this.#hasGap;
    const { prefetch } = state.source;
    // Reads ahead are wasted by a step back, so where pages overlap they start few.
    this.#readsAhead = at.overlap ? Math.min(prefetch, this.#readsAhead * 2 + 1) : prefetch;
  }

  /**
   * A list that held still is complete when as many records were met as it has, in however many passes. One that
   * moved is complete when the trail runs unbroken from its first page to its last.
   */
  #isComplete(): boolean {
    const state = this.#state;
    const { reached } = this.#at;
    const { total } = state.last;
    // With no total to go by, a list has held still only if it ends where it did before.
    if (state.totalIsTooLow && reached !== state.lastEnd) state.hasHeldStill = false;
    state.lastEnd = reached;
    if (!state.hasHeldStill) return !this.#hasGap && !this.#isShuffled && reached >= total;
    return state.trail.counted >= Math.max(total, state.totalIsTooLow ? reached : 0);
  }
}
