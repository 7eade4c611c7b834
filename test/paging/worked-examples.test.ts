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

test('the example in still-phase.ts is true', async () => {
  expect(await requestsWith({})).toEqual([
    [0, 500, 0, 499, 1234],
    [1, 500, 500, 999, 1234],
    [2, 500, 1000, 1233, 1234],
  ]);
});

test('the example in moving-phase.ts is true', async () => {
  expect(await requestsWith({ 2: 3, 5: 100 })).toEqual([
    [0, 500, 0, 499, 1234],
    [1, 500, 503, 1002, 1231],
    [0, 500, 3, 502, 1231],
    [1, 437, 440, 876, 1231],
    [2, 405, 913, 1233, 1131],
    [1, 500, 603, 1102, 1131],
    [2, 437, 977, 1233, 1131],
  ]);
});
