// The service documents no cursor, filter, order or audit id. So the checkpoint holds the range of the list that was
// exported: its length, and a mark at each end, which is the hashes of the 64 outermost records. Whatever lies beyond
// either mark is new, so the list may be in either order.
//
// Example: a log with the oldest first. Records 0 to 1199 were exported, so the front mark is 0 to 63, the back mark
// is 1136 to 1199, and the length is 1,200. Since then 0 to 19 have expired, and 1200 to 1229 have arrived.
//
//   page 0, size 500   records 20 to 519      Only 44 records of the front mark are left.
//   page 2, size 500   records 1020 to 1229   The back mark ends at offset 1,180, so 20 of the 1,200 have expired.
//
// The 30 records beyond the back mark are written. Then the checkpoint is saved: 20 to 1229, with a length of 1,210.
//
// Had a late record been put among the old ones, the back mark would end at 1,181, as if 19 had expired. The 44 that
// are left of the front mark say 20. When the marks do not add up, the export starts over and reads everything.
//
// Some changes leave no trace, and only a full run finds them:
// - A late record among old ones, once a whole mark has expired or as many other records were deleted.
// - A change that leaves the total, the first page and the back mark as they were, as when ten identical records
//   expire and ten more of them arrive.
// - New records that copy a mark in order while records also expire, or that are identical to old ones when less than
//   a mark of those is left. Old records can then also come again with no warning.
//
// A simpler export lost records in silence. paging/walk.ts explains the labels on the defences.
import type { AuditLogRecord } from '../../index.js';
import { type Checkpoint, type ExportedRange, VERSION } from './checkpoint.js';
import { emptyRange, grow } from './exported-range.js';
import { findRange, matchEnd } from './find-range.js';
import { type Numbered, numberByContent, serialsOf } from './keys.js';
import { hashOf, headOf, type LogPage, reachesEnd } from './log-page.js';
import { LogPages, type OpenList, PAGE_SIZE, RangeNotFound } from './log-pages.js';
import { type MarkMatch, usualMarkLength } from './marks.js';

/** Searches in a row that may find the range and yet export nothing. Only possible: a list that shifts so fast. */
const MAX_IDLE_SEARCHES = 3;

/** Where one workspace's records and checkpoint go. */
export interface Outlet {
  write(batch: Numbered[]): Promise<void>;
  save(checkpoint: Checkpoint): Promise<void>;
  onStartOver(): void;
}

/**
 * Exports one list of one workspace. Each step reads a page that holds a mark, writes what lies beyond it, and moves
 * the mark there.
 */
export class WorkspaceExport {
  readonly #open: OpenList;
  readonly #outlet: Outlet;
  readonly #isFirstRun: boolean;
  #round: number;
  #range: ExportedRange | undefined;
  #pending: Checkpoint['pending'];

  constructor(open: OpenList, outlet: Outlet, checkpoint: Checkpoint | undefined) {
    this.#open = open;
    this.#outlet = outlet;
    this.#isFirstRun = !checkpoint;
    this.#round = checkpoint?.round ?? 0;
    this.#range = checkpoint?.stretch;
    this.#pending = checkpoint?.pending;
  }

  async exportNew(): Promise<void> {
    try {
      if (this.#range || this.#isFirstRun) return await this.#follow();
    } catch (error) {
      if (!(error instanceof RangeNotFound)) throw error;
    }
    this.#outlet.onStartOver();
    // Saved, so that a crash leads to the same reading, and so to the same keys.
    this.#startRound();
    await this.#save(undefined, this.#pending);
    await this.exportAll();
  }

  /** The list's own reading copes with any order, but cannot be resumed, so the range is known only at its end. */
  async exportAll(): Promise<void> {
    this.#startRound();
    const number = numberByContent(this.#round, this.#pending);
    let range: ExportedRange | undefined;
    let pageSize = PAGE_SIZE.max;
    for await (const { items, totalElements: total } of this.#open(PAGE_SIZE.max).pages()) {
      // Hashed first, since `write` may change the records.
      const hashes = items.map(hashOf);
      // Observed elsewhere: capped pages, in which the next run can see only shorter marks.
      if (!range && items.length < total) pageSize = Math.max(items.length, PAGE_SIZE.min);
      range = { ...grow(range ?? emptyRange({ total, hashes }), 'back', hashes, pageSize), total };
      await this.#outlet.write(items.map(number));
    }
    if (range?.length) await this.#save({ ...range, isWritten: true });
  }

  #startRound(): void {
    if (this.#range?.isWritten) this.#round++;
  }

  async #follow(): Promise<void> {
    for (let idleSearches = 0; idleSearches < MAX_IDLE_SEARCHES; idleSearches++) {
      const known = this.#range;
      const pages = await LogPages.open(this.#open, known !== undefined && known.total < known.length);
      if (pages.first.isLast && pages.first.end === 0) return;
      const { range, ends } = await findRange(pages, known ?? (await this.#begin(pages)));
      if (!range.isWritten) await this.#writeFirstBatch(range, ends[0].page);
      if (!range.isWritten || range !== known) await this.#save({ ...range, isWritten: true }, this.#pending);

      let before = this.#range;
      let isDone = true;
      for (const end of ends) {
        if (!isDone) break;
        before = this.#range;
        isDone = await this.#extend(pages, end);
      }
      if (isDone) return this.#noteHead(pages.first);
      // Only the end that was cut short counts, or new records at the other would keep this going for ever.
      if (this.#range !== before) idleSearches = -1;
    }
    throw new RangeNotFound();
  }

  async #noteHead(first: LogPage): Promise<void> {
    const [range, head] = [this.#range as ExportedRange, headOf(first)];
    if (range.head !== head) await this.#save({ ...range, head }, this.#pending);
  }

  /** Starts a range at the head of the list, no longer than a mark, so that one page holds it after any crash. */
  async #begin({ first, size }: LogPages): Promise<ExportedRange> {
    const hashes = first.hashes.slice(0, usualMarkLength(size));
    if (hashes.length === 0) throw new RangeNotFound();
    const range = grow(emptyRange(first), 'back', hashes, size);
    await this.#save(range);
    return range;
  }

  #writeFirstBatch({ back }: ExportedRange, { records, hashes }: LogPage): Promise<void> {
    const unwritten = [...back.mark];
    const batch = records.filter((_, index) => {
      const at = unwritten.indexOf(hashes[index] as number);
      return at >= 0 && unwritten.splice(at, 1).length > 0;
    });
    return this.#outlet.write(batch.map(numberByContent(this.#round)));
  }

  /** Exports what lies beyond one end. It gives `false` if the list has shifted so far that the mark must be searched for. */
  async #extend(pages: LogPages, start: MarkMatch): Promise<boolean> {
    const { side } = start;
    for (let at = start; ; ) {
      const { page, fresh } = at;
      if (fresh.length > 0) {
        // An unsure mark is known only by its offset.
        if (!at.isSure && !(await pages.isUnmoved())) return false;
        await this.#exportBeyond(at, pages.size);
      }
      if (reachesEnd(page, side)) return true;

      const edge = side === 'back' ? page.end : page.start;
      const next = await pages.around(side, edge, this.#range as ExportedRange);
      const matches = matchEnd(pages, this.#range as ExportedRange, next, side).filter(
        (match) => match.fresh.length > 0 || reachesEnd(next, side),
      );
      const found =
        matches.find((match) => match.edge === edge && next.total === page.total) ??
        matches.find(({ isSure }) => isSure);
      if (!found) return false;
      at = found;
    }
  }

  async #exportBeyond({ side, page, fresh }: MarkMatch, pageSize: number): Promise<void> {
    const range = this.#range as ExportedRange;
    const { serial } = range[side];
    const batch = fresh.map((index, n) => ({
      record: page.records[index] as AuditLogRecord,
      serial: `${this.#round}.${side[0]}${serial + n}`,
    }));
    const pending = serialsOf(batch);
    if (pending.length > 0) await this.#save(range, pending);
    await this.#outlet.write(batch);

    const hashes = fresh.map((index) => page.hashes[index] as number);
    const grown = { ...grow(range, side, hashes, pageSize), total: page.total };
    grown[side].serial += fresh.length;
    await this.#save(grown);
  }

  async #save(range: ExportedRange | undefined, pending?: Checkpoint['pending']): Promise<void> {
    await this.#outlet.save({
      version: VERSION,
      round: this.#round,
      ...(range && { stretch: range }),
      ...(pending && { pending }),
    });
    this.#pending = pending;
    this.#range = range;
  }
}
