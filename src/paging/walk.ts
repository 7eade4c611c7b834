import { MIN_PAGE_SIZE, type Page, type PageSource } from './page.js';
import { PageReader, type Snapshot } from './page-reader.js';
import { Position } from './position.js';
import { Seen } from './seen.js';

/** How a pass from the first page ended. `short` found fewer records than a still list should hold. */
type Ending = 'complete' | 'short' | 'disturbed';

const MAX_PASSES = 30;
const CHANGING = 'the list keeps changing faster than it can be read. Try again when it is quieter.';

/**
 * Yields every record once although pages are addressed by offset, which shifts with each add and delete.
 *
 * A page is trusted only when it joins up with those before it: it is the first, or the list has not
 * moved since the previous one, or it holds a record that was already met. Otherwise the walk steps back
 * until a page does. Records without ids cannot show that they join up, so their pass starts again.
 */
export class Walk<Item> {
  readonly #source: PageSource<Item>;
  readonly #reader: PageReader<Item>;
  readonly #seen: Seen;
  readonly #limit: number;
  #pageSize: number;
  #total = 0;
  #firstTotal: number | undefined;
  #everMoved = false;
  #readsWithoutNews = 0;

  /** `limit` only keeps reads ahead from going further than the caller will. */
  constructor(source: PageSource<Item>, limit = Number.POSITIVE_INFINITY) {
    this.#source = source;
    this.#reader = new PageReader(source);
    this.#seen = new Seen(source.idField);
    this.#limit = limit;
    this.#pageSize = source.pageSize;
  }

  async *pages(): AsyncGenerator<Page<Item>, void> {
    try {
      let previous: Ending | undefined;
      for (let pass = 1; pass <= MAX_PASSES; pass++) {
        const yieldedBefore = this.#seen.yielded;
        const ending = yield* this.#pass();
        if (ending === 'complete') return;
        if (ending === 'short' && previous === 'short' && this.#seen.yielded === yieldedBefore) {
          throw this.#source.paginationError(
            `the service counts ${this.#total} records but gives ${this.#seen.metInPass}, so some may be missing. To take what there is, use .page(n).`,
          );
        }
        previous = ending;
        this.#reader.cancel();
        this.#seen.startPass();
      }
      throw this.#source.paginationError(CHANGING);
    } finally {
      this.#reader.cancel();
    }
  }

  async *#pass(): AsyncGenerator<Page<Item>, Ending> {
    const seen = this.#seen;
    const { prefetch, idField } = this.#source;
    const at = new Position(this.#pageSize);
    const signatures = new Set<string>();
    let epoch: number | undefined;
    let lowestTotal = Number.POSITIVE_INFINITY;
    let ahead = 0;
    let moved = false;

    for (;;) {
      const { items, total, epoch: epochNow } = await this.#read(at, ahead);
      const keys = items.map((item) => seen.keyOf(item));

      if (at.page > 0 && epochNow !== epoch) {
        moved = this.#everMoved = true;
        if (idField === undefined) return 'disturbed';
        this.#reader.cancel();
        signatures.clear();
        ahead = 0;
        if (!keys.some((key) => seen.inThisPass(key))) {
          at.stepBack(this.#total - total);
          epoch = undefined;
          continue;
        }
      } else if (!moved) ahead = prefetch;
      // Reads ahead are wasted on a list that moves, so they must be earned back.
      else if (at.page > 0) ahead = Math.min(prefetch, ahead * 2 + 1);

      epoch = epochNow;
      this.#total = total;
      this.#firstTotal ??= total;
      lowestTotal = Math.min(lowestTotal, total);
      if (items.length === 0) {
        if (at.page === 0) at.reached = 0;
        break;
      }

      const signature = `${keys[0]} ${keys.at(-1)} ${keys.length}`;
      if (signatures.has(signature) && (await this.#repeatIsTheEnd(at))) break;
      signatures.add(signature);

      const isLast = at.cover(items.length, total);
      const news = items.filter((_, index) => seen.meet(keys[index] ?? ''));
      if (news.length > 0) {
        this.#readsWithoutNews = 0;
        yield { items: news, totalElements: total };
      }
      if (isLast) break;
      at.page++;
    }

    const reachedTotal = at.reached >= this.#total;
    const isUnbroken = !moved || (reachedTotal && !at.hasGap);
    if ((at.page === 0 && reachedTotal) || (isUnbroken && seen.metInPass >= lowestTotal)) return 'complete';
    // A service that cuts pages short without moving their offsets gives everything at its own size.
    if (at.firstStride > 0)
      this.#pageSize = Math.max(MIN_PAGE_SIZE, Math.min(this.#pageSize, at.firstStride));
    return moved ? 'disturbed' : 'short';
  }

  #read({ page, pageSize, stride }: Position, ahead: number): Promise<Snapshot<Item>> {
    this.#assertProgress(stride);
    const lastUseful = Math.floor(Math.min(this.#total, this.#limit - 1) / (stride || 1));
    return this.#reader.take(page, pageSize, Math.min(page + ahead, lastUseful));
  }

  /** A page came twice. That is look-alikes, the service's answer past the end, or paging that does not work. */
  async #repeatIsTheEnd({ page, pageSize, reached }: Position): Promise<boolean> {
    if (this.#source.idField === undefined) {
      const farPastTheEnd = page + Math.ceil(this.#total / MIN_PAGE_SIZE) + 100;
      if ((await this.#source.read(farPastTheEnd, pageSize)).items.length === 0) return false;
    }
    if (reached === this.#total) return true;
    throw this.#source.paginationError(
      `page ${page} repeats an earlier page, so the service seems to ignore the page parameter. ${this.#seen.metInPass} of ${this.#total} records were read.`,
    );
  }

  #assertProgress(stride: number): void {
    const { yielded } = this.#seen;
    if (this.#readsWithoutNews++ > 60 + (4 * yielded) / (stride || 1))
      throw this.#source.paginationError(CHANGING);
    if (this.#everMoved && yielded > 3 * (this.#firstTotal ?? 0) + 2000) {
      throw this.#source.paginationError(
        'the list grows as fast as it is read. If the loop adds records, read the list first with .toArray().',
      );
    }
  }
}
