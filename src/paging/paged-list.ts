import * as z from 'zod';
import { bindMethods } from '../platform/bind-methods.js';
import { INSPECT } from '../platform/printing.js';
import { asCount, Count, strictObject } from '../schema/validation.js';
import { evenPages } from './even-pages.js';
import { MIN_PAGE_SIZE, type Page, type PageSource } from './page.js';
import { Walk } from './walk.js';

const ToArrayOptions = strictObject({ limit: z.optional(Count) });

/**
 * A list that sends nothing until it is used, and reads the service again each time it is. Bad parameters show then
 * too, as a rejection.
 *
 * A record that is there from the start of the reading to its end is yielded once, even while records are added or
 * deleted, or the reading throws `PaginationError`. docs/lists.md names the few changes that cannot be seen.
 *
 * A reading keeps a key for each record in memory, never the record. Its requests overlap, which takes about a fifth
 * more of them, and more while the list changes.
 */
export interface PagedList<Item> extends AsyncIterable<Item> {
  /** Every record, or the first `limit`. */
  toArray(options?: { limit?: number | undefined }): Promise<Item[]>;
  /** The same records as `for await`, `pageSize` at a time. If the list changes meanwhile, the last page may be empty. */
  pages(): AsyncIterableIterator<Page<Item>>;
  /** One page, counted from 0, as the service gives it. One request. */
  page(index: number): Promise<Page<Item>>;
  /** The first record, or `undefined` if there is none. One small request. */
  first(): Promise<Item | undefined>;
  /** The service's own count of the records. One small request. */
  count(): Promise<number>;
}

/** One reading of a list, which is one call. */
export interface Reading<Item> {
  /** Checks the parameters, so it may throw. */
  open(): PageSource<Item>;
  end(failure?: { error: unknown }): void;
}

export class LazyList<Item> implements PagedList<Item> {
  // Started on each use, so that bad input is a rejection like every other failure.
  readonly #start: () => Reading<Item>;

  constructor(start: () => Reading<Item>) {
    this.#start = start;
    bindMethods(this, LazyList.prototype);
  }

  [INSPECT](): string {
    return 'PagedList (read it with for await or .toArray())';
  }

  [Symbol.asyncIterator](): AsyncGenerator<Item, void> {
    return this.#stream(
      (source) => new Walk(source),
      ({ items }) => items,
    );
  }

  pages(): AsyncGenerator<Page<Item>, void> {
    return this.#stream(
      (source) => evenPages(new Walk(source), source.pageSize),
      (page) => [page],
    );
  }

  toArray(options: { limit?: number | undefined } = {}): Promise<Item[]> {
    return this.#read((source) =>
      collect(source, source.check(ToArrayOptions, options, 'the options of toArray').limit),
    );
  }

  page(index: number): Promise<Page<Item>> {
    return this.#read(async (source) => {
      const reply = await source.read(source.check(Count, index, 'page'), source.pageSize);
      const end = index * source.pageSize + reply.items.length;
      const total = asCount(reply.totalElements);
      // Records beyond the total show that it, or the offset, is wrong. Then only an empty page is the last.
      return { ...reply, hasMore: end < total || (end > total && reply.items.length > 0) };
    });
  }

  first(): Promise<Item | undefined> {
    return this.#read(async (source) => (await collect({ ...source, pageSize: MIN_PAGE_SIZE }, 1))[0]);
  }

  count(): Promise<number> {
    return this.#read(async (source) => {
      const { items, totalElements } = await source.read(0, MIN_PAGE_SIZE);
      if (asCount(totalElements) >= items.length) return asCount(totalElements);
      // Only possible: a total below the length of one page.
      let count = 0;
      for await (const page of new Walk(source)) count += page.items.length;
      return count;
    });
  }

  async #read<Result>(work: (source: PageSource<Item>) => Promise<Result>): Promise<Result> {
    const reading = this.#start();
    let failure: { error: unknown } | undefined;
    try {
      return await work(reading.open());
    } catch (error) {
      failure = { error };
      throw error;
    } finally {
      reading.end(failure);
    }
  }

  async *#stream<Batch, Part>(
    batchesOf: (source: PageSource<Item>) => AsyncIterable<Batch>,
    partsOf: (batch: Batch) => Part[],
  ): AsyncGenerator<Part, void> {
    const reading = this.#start();
    let failure: { error: unknown } | undefined;
    try {
      const source = reading.open();
      for await (const batch of batchesOf(source)) {
        for (const part of partsOf(batch)) {
          source.signal?.throwIfAborted();
          yield part;
        }
      }
    } catch (error) {
      failure = { error };
      throw error;
    } finally {
      reading.end(failure);
    }
  }
}

async function collect<Item>(source: PageSource<Item>, limit = Number.POSITIVE_INFINITY): Promise<Item[]> {
  const all: Item[] = [];
  if (limit === 0) return all;
  for await (const { items } of new Walk(source, limit)) {
    for (const item of items) if (all.push(item) === limit) return all;
  }
  return all;
}
