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
import { asCount } from '../schema/validation.js';
import { MIN_PAGE_SIZE, type PageReply, type PageSource } from './page.js';
import { PageReader } from './page-reader.js';
import { OVERLAP, Position } from './position.js';
import { isId, type Key, recordKey } from './record-key.js';
import { type Join, Trail } from './trail.js';
import { Watchdog } from './watchdog.js';

/** Pages of this size can always be made to overlap. The smallest cannot. */
const OVERLAPPING_PAGE_SIZE = 100;

const FROM_THE_START: Join = { index: 0, from: 0 };

/** The records of a list, as they come. `limit` only keeps reads ahead from going further than the caller will. */
export class Walk<Item> {
  readonly #source: PageSource<Item>;
  readonly #reader: PageReader<Item>;
  readonly #trail = new Trail();
  readonly #watchdog: Watchdog<Item>;
  #pageSize: number;
  #at: Position;
  #readsAhead = 0;
  /** Of the last page that joined the trail. */
  #total = 0;
  /** Whether the total has stayed the same since the trail began to count. */
  #hasHeldStill = false;
  /** Whether pages have reached beyond the total. */
  #totalIsTooLow = false;
  /** Whether each page of this pass has shared records with the one before it. */
  #isUnbroken = true;
  /** Observed elsewhere: PostgreSQL may give ties, records that sort alike, in another order for each page. */
  #isShuffled = false;
  /** Where the list last seemed to end. */
  #end: { offset: number; key: Key | undefined } | undefined;

  constructor(
    source: PageSource<Item>,
    readonly limit = Number.POSITIVE_INFINITY,
  ) {
    this.#source = source;
    this.#pageSize = source.pageSize;
    this.#at = new Position(source.pageSize);
    this.#reader = new PageReader(source);
    this.#watchdog = new Watchdog(source, this.#reader, this.#trail);
  }

  /** Makes passes from the first page to the last, until no record can be missing. Most lists need just one. */
  async *[Symbol.asyncIterator](): AsyncGenerator<PageReply<Item>, void> {
    for (;;) {
      const { yielded } = this.#trail;
      try {
        yield* this.#pass();
      } finally {
        this.#reader.cancel();
      }
      if (this.#isComplete(yielded)) return;
      this.#watchdog.afterPass(this.#total, this.#hasHeldStill, this.#isShuffled);
      // Another size cuts ties elsewhere.
      const pageSize = this.#isShuffled ? Math.max(MIN_PAGE_SIZE, this.#at.longest - 1) : this.#pageSize;
      this.#at = new Position(pageSize, this.#at.overlap);
      this.#readsAhead = 0;
    }
  }

  /** Gives the records of each page that the walk has not given before. */
  async *#pass(): AsyncGenerator<PageReply<Item>, void> {
    for (let hasEnded = false; !hasEnded; ) {
      const at = this.#at;
      // The last page of a list that moves is not read early, so that the walk ends where the list then does.
      const end = this.#total - (this.#hasHeldStill ? 1 : at.longest);
      const ahead = at.upcoming(this.#readsAhead, Math.min(end, this.limit - 1));
      const { items, totalElements } = await this.#reader.take(at.request, ahead);
      const total = asCount(totalElements);
      const keys = items.map((item) => recordKey(item, this.#source.identity));
      const offset = at.offsetOf(keys.length);
      const hasMoved = total !== this.#total;
      this.#watchdog.afterRead(at, total, hasMoved);
      if (await this.#watchdog.isTheLastPageAgain(at, keys, total)) return;
      if (hasMoved) this.#hasHeldStill = false;

      const join =
        at.request.page === 0 ? this.#restart() : this.#findJoin(keys, at.reached - offset, hasMoved);
      if (!join || (keys.length === 0 && this.#isEndInDoubt())) {
        this.#stepBack(this.#total - total);
        continue;
      }
      this.#total = total;
      // Only a count can show that a broken trail is complete, and only while the list holds still.
      if (keys.length === 0 || !(this.#isUnbroken || this.#hasHeldStill)) return;

      const isNew = this.#trail.lay(join.index, keys.slice(join.from));
      const news = items.slice(join.from).filter((_, index) => isNew[index]);
      hasEnded = this.#advance(keys.length);
      if (news.length > 0) yield { items: news, totalElements: total };
    }
  }

  /** The first page always joins, also when a step back has led to it. */
  #restart(): Join {
    if (!this.#hasHeldStill) this.#trail.recount();
    this.#hasHeldStill = true;
    this.#isUnbroken = true;
    this.#isShuffled = false;
    this.#at.reached = 0;
    return FROM_THE_START;
  }

  /** `overlap` is how many of the page's records were read before, going by its offset. */
  #findJoin(keys: Key[], overlap: number, hasMoved: boolean): Join | undefined {
    const trail = this.#trail;
    if (hasMoved) return trail.joinByContent(keys);
    // Observed elsewhere: Google's APIs may send a short page before the end. Only at the end is the next one empty.
    if (overlap < 0 && keys.length > 0 && this.#totalIsTooLow)
      throw this.#source.paginationError(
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
    this.#reader.cancel();
    this.#watchdog.forgetPages();
    this.#readsAhead = 0;
  }

  /** Moves past a page, and says whether the list ends with it. */
  #advance(length: number): boolean {
    const at = this.#at;
    const hasEnded = at.advance(length, this.#total) && !this.#totalIsTooLow;
    this.#totalIsTooLow ||= at.reached > this.#total;
    if (!hasEnded && this.#pageSize < OVERLAPPING_PAGE_SIZE) {
      this.#pageSize = OVERLAPPING_PAGE_SIZE;
      this.#at = new Position(this.#pageSize);
      return false;
    }
    const { prefetch } = this.#source;
    // Reads ahead are wasted by a step back, so after one they start few.
    this.#readsAhead = at.overlap > OVERLAP.least ? Math.min(prefetch, this.#readsAhead * 2 + 1) : prefetch;
    return hasEnded;
  }

  /** Under a total that is too low, the last page may have been cut short, so the list must end alike twice. */
  #isEndInDoubt(): boolean {
    const before = this.#end;
    this.#end = { offset: this.#at.reached, key: this.#trail.lastKey };
    const isAlike = before?.offset === this.#end.offset || before?.key === this.#end.key;
    return this.#totalIsTooLow && this.#isUnbroken && !isAlike;
  }

  #isComplete(yieldedBeforePass: number): boolean {
    const [total, trail] = [this.#total, this.#trail];
    const { reached } = this.#at;
    // A record can move back to a page that was read. Under a steady total, the count shows that.
    if (this.#isUnbroken) return reached >= total && (!this.#hasHeldStill || trail.counted >= total);

    // Adds and deletes that cancel out show as more records than the list has, or as new ones in each pass.
    const length = Math.max(total, reached);
    if (trail.counted > length) this.#hasHeldStill = false;
    return this.#hasHeldStill && trail.counted === length && trail.yielded === yieldedBeforePass;
  }
}
