import { MIN_PAGE_SIZE, type PageSource } from './page.js';
import type { PageReader } from './page-reader.js';
import type { Position } from './position.js';
import { isId, type Key } from './record-key.js';
import type { Trail } from './trail.js';

const MAX_PASSES = 30;
/** A pass may go this long without getting half a page nearer the end: enough to step back, and to read what it has a few times. */
const IDLE_READS = { base: 60, perPageYielded: 4 };
/** A list that gives this many records, against its first total, is taken to be fed by the loop that reads it. */
const RUNAWAY = { base: 2000, perRecordAtFirst: 3 };
/** How far beyond the total a page is surely empty, even if the total is a little low. */
const PAGES_PAST_THE_END = 100;

const CHANGING =
  'the list, or its order, keeps changing faster than it can be read, or its pages do not fit together. Try again when it is quieter, or ask for less.';

/** Ends a walk that would never finish, with a `PaginationError` that says why. */
export class Watchdog<Item> {
  readonly #source: PageSource<Item>;
  readonly #reader: PageReader<Item>;
  readonly #trail: Trail;
  /** A signature of each page since the list last moved. */
  readonly #pages = new Set<string>();
  #pagingWorks = false;
  /** The list's first total, or how far it has reached beyond a total that is too low. */
  #length: number | undefined;
  #idle = { reads: 0, yielded: 0, unread: Number.POSITIVE_INFINITY };
  #passes = 0;
  #yieldedByShortPass: number | undefined;

  constructor(source: PageSource<Item>, reader: PageReader<Item>, trail: Trail) {
    this.#source = source;
    this.#reader = reader;
    this.#trail = trail;
  }

  afterRead({ request, longest, reached }: Position, total: number, hasMoved: boolean): void {
    const { yielded } = this.#trail;
    if (hasMoved || request.page === 0) this.forgetPages();
    this.#length = Math.max(this.#length ?? total, reached > total ? reached : 0);
    // New records alone are not progress: they may be arrivals at the head, met on each step back.
    const unread = total - reached;
    if (yielded > this.#idle.yielded && unread < this.#idle.unread - longest / 2) {
      this.#idle = { reads: 0, yielded, unread };
    }
    // Only possible: a list that changes faster than pages can join.
    if (this.#idle.reads++ > IDLE_READS.base + (IDLE_READS.perPageYielded * yielded) / (longest || 1)) {
      throw this.#source.paginationError(CHANGING);
    }
    // Documented: the caller can add to a list, and so can its own loop.
    if (yielded > RUNAWAY.base + RUNAWAY.perRecordAtFirst * this.#length) {
      throw this.#source.paginationError(
        'the list grows as fast as it is read. If the loop adds records, read the list first with .toArray().',
      );
    }
  }

  /** After a pass that left the list short. */
  afterPass(total: number, isStill: boolean, isShuffled: boolean): void {
    // With no change and no shuffle, another pass would end alike.
    const steady = isStill && !isShuffled;
    const { yielded, counted } = this.#trail;
    // Only possible: too high a total, which looks the same as a lost page.
    if (steady && yielded === this.#yieldedByShortPass) {
      throw this.#source.paginationError(
        `the service counts ${total} records but gives ${counted}, so some may be missing. To take what there is, use .page(n).`,
      );
    }
    if (++this.#passes === MAX_PASSES) throw this.#source.paginationError(CHANGING);
    this.#yieldedByShortPass = steady ? yielded : undefined;
    if (isStill) this.#idle.reads = 0;
  }

  /** After a step back, a page may rightly come again. */
  forgetPages(): void {
    this.#pages.clear();
  }

  /**
   * A page that comes twice is one of three things. Observed elsewhere: Django gives the last page for any beyond it.
   * Only possible: a page of look-alikes, or a service that ignores `page`.
   */
  async isTheLastPageAgain({ request, reached }: Position, keys: Key[], total: number): Promise<boolean> {
    const signature = `${keys[0]} ${keys.at(-1)} ${keys.length}`;
    if (this.#pagingWorks || keys.length === 0 || this.#pages.size < this.#pages.add(signature).size)
      return false;
    if (!keys.every(isId)) {
      const page = request.page + Math.ceil(total / MIN_PAGE_SIZE) + PAGES_PAST_THE_END;
      this.#pagingWorks = (await this.#reader.take({ ...request, page })).items.length === 0;
      if (this.#pagingWorks) return false;
    }
    if (reached === total) return true;
    throw this.#source.paginationError(
      `page ${request.page} repeats an earlier page, so the service seems to ignore the page parameter. ${this.#trail.counted} of ${total} records were read.`,
    );
  }
}
