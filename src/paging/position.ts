import { MIN_PAGE_SIZE } from './page.js';

/** The offset arithmetic of one pass: which page to ask for, and how far the trusted pages reach. */
export class Position {
  page = 0;
  /** The length of a full page, which the service may cap below `pageSize`. It is 0 until a page has come. */
  stride = 0;
  firstStride = 0;
  /** The offset just past the last trusted page. */
  reached = 0;
  /** Whether a page before the end was short, so that records may lie between it and the next. */
  hasGap = false;
  #misses = 0;

  constructor(public pageSize: number) {}

  /** Takes in a trusted page that is not empty, and says whether it is the last. */
  cover(length: number, total: number): boolean {
    const isFull = length === (this.stride || this.pageSize);
    this.hasGap ||= this.stride > 0 && length > this.stride;
    this.stride = Math.max(this.stride, length);
    this.firstStride ||= this.stride;
    this.reached = this.page * this.stride + length;
    this.hasGap ||= length < this.stride && this.reached < total;
    this.#misses = 0;
    // After a full page the total is not taken on trust: only the next page shows that it is not too low.
    return this.reached === total && !isFull;
  }

  /** Aims at the last trusted record, given that the list has lost `removed`. Each miss aims further back. */
  stepBack(removed: number): void {
    const edge = Math.max(0, this.reached - Math.max(0, removed) - (2 ** this.#misses++ - 1) * this.stride);
    this.stride = sizeThatStraddles(edge, this.firstStride);
    this.pageSize = Math.max(this.stride, MIN_PAGE_SIZE);
    this.page = Math.floor(Math.max(0, edge - 1) / this.stride);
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
