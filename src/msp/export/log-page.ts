import type { AuditLogRecord, Page } from '../../index.js';
import { asCount } from '../../schema/validation.js';
import { contentHash, idIn } from '../../state/content-hash.js';

/** An end of a list, or of its exported range. The front is where page 0 lies. */
export type Side = 'front' | 'back';

/** One page, and where it lay in the list when it was read. */
export interface LogPage {
  start: number;
  end: number;
  isLast: boolean;
  total: number;
  records: AuditLogRecord[];
  hashes: number[];
}

export const opposite = (side: Side): Side => (side === 'back' ? 'front' : 'back');

/** A page's items, from the inside of the range towards `side`. */
export const outward = <Item>(side: Side, items: Item[]): Item[] =>
  side === 'back' ? items : [...items].reverse();

/** Whether the list ends within a page on `side`. */
export const reachesEnd = (page: LogPage, side: Side): boolean =>
  side === 'back' ? page.isLast : page.start === 0;

/** By id where there is one, so that a ticket that changes is still found. */
export const hashOf = (record: AuditLogRecord): number => contentHash(idIn(record['id']) ?? record);

/** What an unchanged list is recognised by, from its first page. */
export const headOf = ({ total, hashes }: Pick<LogPage, 'total' | 'hashes'>): number =>
  contentHash([total, hashes]);

export function logPageOf(
  { items, totalElements }: Page<AuditLogRecord>,
  start: number,
  pageSize: number,
): LogPage {
  const [end, total] = [start + items.length, asCount(totalElements)];
  const isLast = items.length !== pageSize && end >= total;
  return { start, end, isLast, total, records: items, hashes: items.map(hashOf) };
}
