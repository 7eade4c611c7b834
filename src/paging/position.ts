import { MIN_PAGE_SIZE } from './page.js';
import { MIN_SHARED } from './same-order.js';

/**
 * A page to ask for. `stride` is the length of a full one. Observed elsewhere: Google's APIs lower a page size that
 * they find too high, and do not say so.
 */
export interface PageRequest {
  page: number;
  pageSize: number;
  stride: number;
}

/** How much of a page lies over the one before. It starts at the least, and doubles when a page does not join. */
export const OVERLAP = { least: 1 / 8, most: 1 / 2 };
/** Small pages overlap by more than their share, to have enough records in common after a small shift. */
const SMALL_OVERLAP = MIN_SHARED * 2;

/** The offset arithmetic of one pass: which page to ask for, and how far the pages taken so far reach. */
export class Position {
  request: PageRequest;
  /** The offset just past the last page taken. */
  reached = 0;
  /** The length of the first page, which is the most that the service is known to give. 0 until it has come. */
  longest = 0;
  /** Only possible: the reference gives `pageSize` for some lists alone. Pages then lie end to end. */
  sizeIsIgnored = false;
  #misses = 0;

  /** Each page starts `overlap` of a page before the end of the last, where some page size allows it. */
  constructor(
    readonly firstPageSize: number,
    public overlap = OVERLAP.least,
  ) {
    this.request = { page: 0, pageSize: firstPageSize, stride: 0 };
  }

  /** Where the page that was asked for starts, given the length that it came with. */
  offsetOf(length: number): number {
    this.sizeIsIgnored ||= length > this.request.pageSize;
    this.request.stride = Math.max(this.request.stride, length);
    if (this.request.page === 0) this.longest = length;
    return this.request.page * this.request.stride;
  }

  /** Moves past a page, and says whether the list ends with it. */
  advance(length: number, total: number): boolean {
    const { page, pageSize, stride } = this.request;
    const isFull = length === (page === 0 ? pageSize : stride);
    this.reached = page * stride + length;
    this.#misses = 0;
    this.request = length < stride ? { page: page + 1, pageSize, stride } : this.#after(this.request);
    // Observed elsewhere: a capped total. After a full page, only the next one shows that the total is not too low.
    return this.reached === total && !isFull;
  }

  /** Aims at the last record taken, given that the list has lost `removed`. Each miss aims further back. */
  stepBack(removed: number): void {
    this.overlap = Math.min(OVERLAP.most, this.overlap * 2);
    // A list that changes needs overlapping pages, so they get another try.
    if (removed !== 0) this.sizeIsIgnored = false;
    const further = (2 ** this.#misses++ - 1) * this.longest;
    const edge = Math.max(0, this.reached - Math.max(0, removed) - further);
    const request = this.#straddling(edge);
    if (request.page > 0 && request.page * request.stride === edge) request.page--;
    this.request = request.page > 0 ? request : { page: 0, pageSize: this.firstPageSize, stride: 0 };
  }

  /** Up to `count` requests that follow the present one if pages stay full, and start at `lastOffset` or before. */
  upcoming(count: number, lastOffset: number): PageRequest[] {
    const requests: PageRequest[] = [];
    let last = this.request;
    while (requests.length < count && (last.page + 1) * last.stride <= lastOffset) {
      last = this.#after(last);
      requests.push(last);
    }
    return requests;
  }

  #after({ page, stride }: PageRequest): PageRequest {
    return this.#straddling((page + 1) * stride);
  }

  /** Of the pages that hold enough records before `edge`, or as many as any does, the one that goes furthest. */
  #straddling(edge: number): PageRequest {
    const { longest } = this;
    const enough = Math.max(longest * this.overlap, Math.min(SMALL_OVERLAP, longest / 2));
    const before = (size: number): number => Math.min(edge % size, enough);
    const after = (size: number): number => size - (edge % size);
    const smallest = this.sizeIsIgnored ? longest : Math.max(MIN_PAGE_SIZE, longest / 2);
    let best = longest;
    for (let size = longest - 1; size >= smallest; size--) {
      if ((before(size) - before(best) || after(size) - after(best)) > 0) best = size;
    }
    return { page: Math.floor(edge / best), pageSize: Math.max(best, MIN_PAGE_SIZE), stride: best };
  }
}
