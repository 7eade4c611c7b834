import { BadRequestError } from '../../errors/classes.js';
import type { AuditLogRecord, Page, PagedList } from '../../index.js';
import { asCount } from '../../schema/validation.js';
import { contentHash, idIn } from '../../state/content-hash.js';
import type { Stretch } from './checkpoint.js';
import { markOf, usualMarkLength } from './marks.js';

/** The service's limits. */
export const PAGE_SIZE = { min: 10, max: 500 };
/** Requests spent on finding where a list ends, when its total does not say. */
const MAX_TRIES = 50;

export type Side = 'front' | 'back';
export type OpenList = (pageSize?: number) => PagedList<AuditLogRecord>;

/** One page, and where it lay in the list when it was read. */
export interface View {
  start: number;
  end: number;
  isLast: boolean;
  total: number;
  records: AuditLogRecord[];
  hashes: number[];
}

/** The list cannot be followed from its marks. It never leaves `exportNew`. */
export class PlaceLost extends Error {}

/** By id where there is one, so that a ticket that changes is still found. */
export const hashOf = (record: AuditLogRecord): number => contentHash(idIn(record['id']) ?? record);

/** What an unchanged list is recognised by, from its first page. */
export const headOf = ({ total, hashes }: Pick<View, 'total' | 'hashes'>): number =>
  contentHash([total, hashes]);

function viewOf({ items, totalElements }: Page<AuditLogRecord>, start: number, pageSize: number): View {
  const [end, total] = [start + items.length, asCount(totalElements)];
  const isLast = items.length !== pageSize && end >= total;
  return { start, end, isLast, total, records: items, hashes: items.map(hashOf) };
}

/** Reads single pages around a given offset. The service has only page numbers, so it varies their size. */
export class LogPages {
  readonly first: View;
  readonly size: number;
  readonly #open: OpenList;
  /** `Infinity` if the service's total is known to be too low. */
  #total: number;
  #hasReadMore = false;

  static async open(open: OpenList, totalIsLow: boolean): Promise<LogPages> {
    const first = viewOf(await open(PAGE_SIZE.max).page(0), 0, PAGE_SIZE.max);
    // With a wrong total, a short page may be the service's cap as well as the list's end.
    first.isLast &&= first.end === first.total || first.end < PAGE_SIZE.min;
    return new LogPages(open, first, totalIsLow);
  }

  private constructor(open: OpenList, first: View, totalIsLow: boolean) {
    this.first = first;
    this.#open = open;
    // The service may cap pages below the size that was asked for.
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
  roomFor({ front, back }: Stretch): number {
    const lengths = [front, back].map(({ mark }) => markOf(mark, this.size).length);
    return Math.max(usualMarkLength(this.size), ...lengths);
  }

  /** A page with a mark's room inside `edge`, and as much as can be outside it. Past the end, it is the last page. */
  async around(side: Side, edge: number, stretch: Stretch): Promise<View> {
    if (this.first.isLast) return this.first;
    const room = this.roomFor(stretch);
    if (side === 'front') return this.#read(side, edge, room);
    let target = Math.min(edge, this.#total);
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const view = await this.#read(side, target, room);
      if (view.isLast && view.start > 0 && view.records.length < room) {
        target = Math.min(view.end, this.#total);
      } else if (!view.isLast && view.end <= edge) target = Math.min(edge, this.#total);
      else return view;
    }
    throw new PlaceLost();
  }

  async #read(side: Side, edge: number, room: number): Promise<View> {
    const { page, size } = this.#choose(side, edge, room);
    if (page === 0) return this.first;
    this.#hasReadMore = true;
    const reply = await this.#open(size)
      .page(page)
      .catch((error: unknown) => {
        // Some services answer so past the end. If it is not the end, the reading of everything meets it too.
        if (error instanceof BadRequestError) return { items: [], totalElements: 0 };
        throw error;
      });
    const view = viewOf(reply, page * size, size);
    if (view.records.length > size || (view.records.length < size && !view.isLast)) throw new PlaceLost();
    if (view.records.length > 0) this.#total = view.end > view.total ? Number.POSITIVE_INFINITY : view.total;
    return view;
  }

  #choose(side: Side, edge: number, room: number): { page: number; size: number } {
    if (this.size < PAGE_SIZE.min) throw new PlaceLost();
    // More than the mark needs, so that the list can shift meanwhile.
    const margin = room + Math.ceil(usualMarkLength(this.size) / 2);
    let best = { page: 0, size: this.size, outside: Number.NEGATIVE_INFINITY };
    for (let size = this.size; size >= Math.max(PAGE_SIZE.min, this.size / 2); size--) {
      const page = Math.max(0, Math.floor((side === 'back' ? edge - margin : edge + margin - 1) / size));
      const outside = side === 'back' ? (page + 1) * size - edge : edge - page * size;
      if (outside > best.outside) best = { page, size, outside };
    }
    return best;
  }
}
