import { expect, test } from 'vitest';
import { listServedBy, pageOf, users } from '../support/fake-list.js';

/** Reads 1,234 users, of whom the first `deletes[n]` go before request n. Each row is page, size, first, last, total. */
async function requestsWith(deletes) {
  const records = users(1234);
  const rows = [];
  const { client } = listServedBy((page, size, n) => {
    records.splice(0, deletes[n] ?? 0);
    const reply = pageOf(records, page, size);
    rows.push([page, size, Number(reply.items[0].id), Number(reply.items.at(-1).id), records.length]);
    return reply;
  });
  expect(await client.users.list({ prefetch: 0 }).toArray()).toEqual(users(1234));
  return rows;
}

test('the example in walk.ts is true', async () => {
  expect(await requestsWith({ 3: 100 })).toEqual([
    [0, 500, 0, 499, 1234],
    [1, 437, 437, 873, 1234],
    [2, 405, 910, 1233, 1134],
    [1, 500, 600, 1099, 1134],
    [2, 437, 974, 1233, 1134],
  ]);
});
