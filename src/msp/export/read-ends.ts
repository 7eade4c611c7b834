import type { PagedList } from '../../index.js';

/** Documented: the service's limits. */
export const PAGE_SIZE = { min: 10, max: 500 };

export type OpenList = (pageSize?: number) => PagedList<object>;

/** The first and the last page, if each reaches in to a known record. New ones are then on these, in either order. */
export async function readEnds(open: OpenList, isKnown: (record: object) => boolean): Promise<object[][]> {
  const { items: first, totalElements: total } = await open().page(0);
  if (first.length < PAGE_SIZE.min || total <= first.length || !first.slice(-1).some(isKnown)) return [];

  // The size that puts most records on the last page, without filling it. The service may cap its pages.
  let size = Math.min(first.length, PAGE_SIZE.max);
  for (let each = size; each >= PAGE_SIZE.min; each--) if (total % each > total % size) size = each;
  const index = Math.floor(total / size);
  const { items: last, totalElements } = await open(size).page(index);
  // A full page may not be the last, since the total may be capped too.
  const isLast = last.length < size && index * size + last.length === totalElements;
  return isLast && last.slice(0, 1).some(isKnown) ? [first, last] : [];
}
