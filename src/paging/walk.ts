import { MIN_PAGE_SIZE, type Page, type PageSource } from './page.js';
import { PageReader } from './page-reader.js';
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
      for (let pass = 1; pass <= MAX_PASSES; pass++) {
        const yieldedBefore = this.#seen.yielded;
        const ending = yield* this.#pass();
        if (ending === 'complete') return;
        if (ending === 'short' && pass > 1 && this.#seen.yielded === yieldedBefore) {
          throw this.#source.paginationError(
            `the service counts ${this.#total} records but gives ${this.#seen.metInPass}, so some may be missing. To take what there is, use .page(n).`,
          );
        }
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
    const signatures = new Set<string>();
    let page = 0;
    let pageSize = this.#pageSize;
    // The length of a full page, now and at first. The service may cap it below what was asked.
    let stride = 0;
    let firstStride = 0;
    // The offset just past the last trusted page.
    let reached = 0;
    let epoch = Number.NaN;
    let lowestTotal = Number.POSITIVE_INFINITY;
    let ahead = 0;
    let misses = 0;
    let moved = false;
    let hasGap = false;

    for (;;) {
      this.#assertProgress(stride);
      const lastUseful = Math.floor(Math.min(this.#total, this.#limit - 1) / (stride || 1));
      const snapshot = await this.#reader.take(page, pageSize, Math.min(page + ahead, lastUseful));
      const { items, total } = snapshot;
      const keys = items.map((item) => seen.keyOf(item));

      if (page > 0 && snapshot.epoch !== epoch) {
        moved = this.#everMoved = true;
        if (idField === undefined) return 'disturbed';
        this.#reader.cancel();
        signatures.clear();
        ahead = 0;
        if (!keys.some((key) => seen.inThisPass(key))) {
          const removed = Math.max(0, this.#total - total);
          const edge = Math.max(0, reached - removed - (2 ** misses++ - 1) * stride);
          stride = sizeThatStraddles(edge, firstStride);
          pageSize = Math.max(stride, MIN_PAGE_SIZE);
          page = Math.floor(Math.max(0, edge - 1) / stride);
          epoch = Number.NaN;
          continue;
        }
      } else if (!moved) ahead = prefetch;
      else if (page > 0) ahead = Math.min(prefetch, ahead * 2 + 1);

      misses = 0;
      epoch = snapshot.epoch;
      this.#total = total;
      this.#firstTotal ??= total;
      lowestTotal = Math.min(lowestTotal, total);

      const signature = `${keys[0]} ${keys.at(-1)} ${keys.length}`;
      if (signatures.has(signature) && (idField !== undefined || (await this.#ignoresPage(page, pageSize)))) {
        if (reached === total) break;
        throw this.#source.paginationError(
          `page ${page} repeats an earlier page, so the service seems to ignore the page parameter. ${seen.metInPass} of ${total} records were read.`,
        );
      }
      signatures.add(signature);

      if (items.length === 0) {
        if (page === 0) reached = 0;
        break;
      }
      const isFull = items.length === (stride || pageSize);
      hasGap ||= stride > 0 && items.length > stride;
      stride = Math.max(stride, items.length);
      firstStride ||= stride;
      reached = page * stride + items.length;
      hasGap ||= items.length < stride && reached < total;

      const news = items.filter((_, index) => seen.meet(keys[index] ?? ''));
      if (news.length > 0) {
        this.#readsWithoutNews = 0;
        yield { items: news, totalElements: total };
      }
      // After a full page the total is not taken on trust: only the next page shows that it is not too low.
      if (reached === total && !isFull) break;
      page++;
    }

    const accountedFor = moved ? !hasGap && reached >= this.#total : true;
    if ((page === 0 && reached >= this.#total) || (accountedFor && seen.metInPass >= lowestTotal))
      return 'complete';
    // A service that cuts pages short without moving their offsets gives everything at its own size.
    if (firstStride > 0) this.#pageSize = Math.max(MIN_PAGE_SIZE, Math.min(this.#pageSize, firstStride));
    return moved ? 'disturbed' : 'short';
  }

  /** Without ids, a repeated page could be look-alikes. Then there is nothing far past the end. */
  async #ignoresPage(page: number, pageSize: number): Promise<boolean> {
    const { items } = await this.#source.read(page + Math.ceil(this.#total / MIN_PAGE_SIZE) + 100, pageSize);
    return items.length > 0;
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

/** A page size at which one page holds a little of what lies before `edge`, and mostly what lies after. */
function sizeThatStraddles(edge: number, largest: number): number {
  for (let size = largest; size >= Math.max(MIN_PAGE_SIZE, largest / 2); size--) {
    const overlap = edge % size;
    if (overlap >= size / 8 && overlap <= size / 2) return size;
  }
  return largest;
}
