import type { Page, PageReply } from './page.js';

/** Cuts a walk's records into pages of `size`. Only the last is shorter, and only the last has `hasMore: false`. */
export async function* evenPages<Item>(
  walk: AsyncIterable<PageReply<Item>>,
  size: number,
): AsyncGenerator<Page<Item>, void> {
  const held: Item[] = [];
  let met = 0;
  let totalElements = 0;
  for await (const reply of walk) {
    for (const item of reply.items) held.push(item);
    met += reply.items.length;
    totalElements = reply.totalElements;
    // A full page waits for the next record only if the total says that there is none.
    while (held.length > size || (held.length === size && met < totalElements))
      yield { items: held.splice(0, size), totalElements, hasMore: true };
  }
  if (met > 0) yield { items: held, totalElements, hasMore: false };
}
