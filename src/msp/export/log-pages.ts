import { BadRequestError } from '../../errors/classes.js';
import type { AuditLogRecord, PagedList } from '../../index.js';
import type { ExportedRange } from './checkpoint.js';
import { headOf, type LogPage, logPageOf, type Side } from './log-page.js';
import { markOf, usualMarkLength } from './marks.js';

/** Documented: the service's limits. */
export const PAGE_SIZE = { min: 10, max: 500 };
/** Requests spent on finding where a list ends, when its total does not say. */
const MAX_TRIES = 50;

export type OpenList = (pageSize?: number) => PagedList<AuditLogRecord>;

/** The list cannot be followed from its marks. It never leaves `exportNew`. */
export class RangeNotFound extends Error {}

/** Reads single pages around a given offset. The service has only page numbers, so it varies their size. */
export class LogPages {
  readonly first: LogPage;
  readonly size: number;
  readonly #open: OpenList;
  /** `Infinity` once the total is known to be too low. Observed elsewhere: a capped total. */
  #total: number;
  #hasReadMore = false;

  static async open(open: OpenList, totalIsLow: boolean): Promise<LogPages> {
    const first = logPageOf(await open(PAGE_SIZE.max).page(0), 0, PAGE_SIZE.max);
    // With a wrong total, a short page may be the service's cap as well as the list's end.
    first.isLast &&= first.end === first.total || first.end < PAGE_SIZE.min;
    return new LogPages(open, first, totalIsLow);
  }

  private constructor(open: OpenList, first: LogPage, totalIsLow: boolean) {
    this.first = first;
    this.#open = open;
    // Observed elsewhere: pages capped below the size that was asked for.
    this.size = first.isLast ? PAGE_SIZE.max : Math.min(first.end, PAGE_SIZE.max);
    this.#total = totalIsLow ? Number.POSITIVE_INFINITY : first.total;
  }

  /** Whether the list still starts as it did, so that the offsets of all pages read since can be compared. */
  async isUnmoved(): Promise<boolean> {
    if (!this.#hasReadMore) return true;
    const { first } = await LogPages.open(this.#open, false);
    return headOf(first) === headOf(this.first);
  }

  /** How many records a page must hold to show either mark. */
  roomFor({ front, back }: ExportedRange): number {
    const lengths = [front, back].map(({ mark }) => markOf(mark, this.size).length);
    return Math.max(usualMarkLength(this.size), ...lengths);
  }

  /** A page with a mark's room inside `edge`, and as much as can be outside it. Past the end, it is the last page. */
  async around(side: Side, edge: number, range: ExportedRange): Promise<LogPage> {
    if (this.first.isLast) return this.first;
    const room = this.roomFor(range);
    if (side === 'front') return this.#read(side, edge, room);
    let target = Math.min(edge, this.#total);
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const page = await this.#read(side, target, room);
      if (page.isLast && page.start > 0 && page.records.length < room) {
        target = Math.min(page.end, this.#total);
      } else if (!page.isLast && page.end <= edge) target = Math.min(edge, this.#total);
      else return page;
    }
    throw new RangeNotFound();
  }

  async #read(side: Side, edge: number, room: number): Promise<LogPage> {
    const { index, size } = this.#choose(side, edge, room);
    if (index === 0) return this.first;
    this.#hasReadMore = true;
    const reply = await this.#open(size)
      .page(index)
      .catch((error: unknown) => {
        // Observed elsewhere: a 400 past the end. If it is not the end, the reading of everything meets it too.
        if (error instanceof BadRequestError) return { items: [], totalElements: 0 };
        throw error;
      });
    const page = logPageOf(reply, index * size, size);
    // Observed elsewhere: a short page before the end. Only possible: a long one. Either makes offsets useless.
    if (page.records.length > size || (page.records.length < size && !page.isLast)) throw new RangeNotFound();
    if (page.records.length > 0) this.#total = page.end > page.total ? Number.POSITIVE_INFINITY : page.total;
    return page;
  }

  #choose(side: Side, edge: number, room: number): { index: number; size: number } {
    if (this.size < PAGE_SIZE.min) throw new RangeNotFound();
    // More than the mark needs, so that the list can shift meanwhile.
    const margin = room + Math.ceil(usualMarkLength(this.size) / 2);
    let best = { index: 0, size: this.size, outside: Number.NEGATIVE_INFINITY };
    for (let size = this.size; size >= Math.max(PAGE_SIZE.min, this.size / 2); size--) {
      const index = Math.max(0, Math.floor((side === 'back' ? edge - margin : edge + margin - 1) / size));
      const outside = side === 'back' ? (index + 1) * size - edge : edge - index * size;
      if (outside > best.outside) best = { index, size, outside };
    }
    return best;
  }
}
