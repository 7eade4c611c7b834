import { onAbort } from '../async/abort.js';
import { BadRequestError } from '../errors/classes.js';
import { asCount } from '../schema/validation.js';
import { MIN_PAGE_SIZE, type PageSource } from './page.js';
import type { PageRequest } from './position.js';

interface Snapshot<Item> {
  items: Item[];
  total: number | undefined;
  /** The 400 that came in place of this page. */
  refusal?: BadRequestError;
}

const nameOf = ({ page, pageSize }: PageRequest): string => `${page} ${pageSize}`;

/** Reads pages, some ahead of need. */
export class PageReader<Item> {
  readonly #source: PageSource<Item>;
  readonly #reads = new Map<string, { snapshot: Promise<Snapshot<Item>>; controller: AbortController }>();

  constructor(source: PageSource<Item>) {
    this.#source = source;
  }

  /** Gives a page, and starts on those `ahead`. Nothing else starts a read. */
  async take(request: PageRequest, ahead: PageRequest[] = []): Promise<Snapshot<Item>> {
    const { snapshot } = this.#start(request);
    for (const next of ahead) this.#start(next);
    this.#reads.delete(nameOf(request));
    try {
      return await snapshot;
    } catch (error) {
      if (request.page === 0 || !(error instanceof BadRequestError)) throw error;
      // Observed elsewhere: WordPress answers 400 past the end. Only a fresh total shows whether this page lay there.
      const first = await this.take({ page: 0, pageSize: MIN_PAGE_SIZE, stride: 0 });
      return { ...first, items: [], refusal: error };
    }
  }

  cancel(): void {
    for (const { controller } of this.#reads.values()) controller.abort();
    this.#reads.clear();
  }

  #start(request: PageRequest): { snapshot: Promise<Snapshot<Item>> } {
    let read = this.#reads.get(nameOf(request));
    if (!read) {
      const controller = new AbortController();
      read = { snapshot: this.#read(request, controller), controller };
      // A failure is the walk's only if the walk gets as far as this page.
      read.snapshot.catch(() => {});
      this.#reads.set(nameOf(request), read);
    }
    return read;
  }

  async #read({ page, pageSize }: PageRequest, controller: AbortController): Promise<Snapshot<Item>> {
    const source = this.#source;
    source.signal?.throwIfAborted();
    const unsubscribe = onAbort(source.signal, () => controller.abort(source.signal?.reason));
    const { items, totalElements } = await source
      .read(page, pageSize, controller.signal)
      .finally(unsubscribe);
    // Only possible: a total of 0 past the end, which says nothing.
    return {
      items,
      total: page > 0 && items.length === 0 && !totalElements ? undefined : asCount(totalElements),
    };
  }
}
