import { describe, expect, test } from 'vitest';
import { BadRequestError, PaginationError } from 'workspace-security-sdk';
import {
  badRequest,
  listServedBy,
  pageOf,
  seeded,
  users,
  walk,
  withTiesShuffled,
} from '../support/fake-list.js';
import { times } from '../support/setup.js';

const sorted = (records) => records.map((record) => JSON.stringify(record)).sort();
const entry = (n) => ({ time: n, subType: 'userProtected' });

/** Serves `records` in the order of `rankOf`, with its ties in a new order for each request. */
function tied(records, rankOf, change = (page) => page) {
  const random = seeded(1);
  return listServedBy((page, size) => change(pageOf(withTiesShuffled(records, rankOf, random), page, size)));
}

describe('a list whose ties come in any order', () => {
  test('gives each usage snapshot of 420 customers once', async () => {
    const snapshots = times(420 * 10, (n) => ({ workspaceId: `w${n % 420}`, time: Math.floor(n / 420) }));
    const { client } = tied(snapshots, ({ time }) => time);
    expect(sorted(await client.usage.list({ start: 0, end: 0 }).toArray())).toEqual(sorted(snapshots));
  });

  test.each([
    [9000, 30],
    [2000, 2000],
  ])('gives each of %i users once, with ties of %i', async (count, tie) => {
    const { client } = tied(users(count), ({ id }) => Math.floor(id / tie));
    expect(sorted(await client.users.list().toArray())).toEqual(sorted(users(count)));
  });

  test('gives each audit record once, and twins twice', async () => {
    const log = times(3000, (n) => ({ time: Math.floor(n / 35), subject: n - Number(n % 100 === 1) }));
    const { client } = tied(log, ({ time }) => time);
    expect(sorted(await client.auditLogs.search().toArray())).toEqual(sorted(log));
  });

  test('is complete under a capped total too', async () => {
    const capped = (page) => ({ ...page, totalElements: 1000 });
    const { client } = tied(users(2500), ({ id }) => Math.floor(id / 300), capped);
    expect(sorted(await client.users.list().toArray())).toEqual(sorted(users(2500)));
  });

  test('throws if a record never comes', async () => {
    const hidden = (page) => ({ ...page, totalElements: 301 });
    const { client } = tied(users(300), () => 0, hidden);
    expect((await walk(client.users.list({ pageSize: 100 }))).error).toBeInstanceOf(PaginationError);
  });
});

test('a usage snapshot whose figures change during the walk is still one snapshot', async () => {
  const { client } = listServedBy((page, size, n) =>
    pageOf(
      times(n === 1 ? 700 : 701, (time) => ({ workspaceId: 'w', time, users: { protectedUsers: n } })),
      page,
      size,
    ),
  );
  expect(await client.usage.list({ start: 0, end: 0 }).toArray()).toHaveLength(701);
});

describe.each(['unshift', 'push'])('an audit log that grows by %s', (add) => {
  test.each([
    [1, 8, entry],
    [3, 8, entry],
    [3, 0, (n) => entry(n >> 1)],
    [3, 8, (n) => (n % 5 === 0 ? { subType: 'heartbeat' } : entry(n))],
  ])(
    'every %i requests, with prefetch %i, is read in under twice the requests',
    async (every, prefetch, make) => {
      const log = times(20_000, make);
      const { client, reads } = listServedBy((page, size, n) => {
        if (n % every === 0) log[add]({ late: n });
        return pageOf(log, page, size);
      });
      const yielded = await client.auditLogs.search({ prefetch }).toArray();
      expect(JSON.stringify(yielded.filter(({ late }) => !late))).toBe(JSON.stringify(times(20_000, make)));
      expect(reads.length).toBeLessThan(2 * 41);
    },
  );
});

test('an audit record with an id is known by it, though its content changes', async () => {
  const { client } = listServedBy((page, size, n) =>
    pageOf(
      times(n === 1 ? 700 : 701, (id) => ({ id, age: n })),
      page,
      size,
    ),
  );
  expect((await client.auditLogs.search().toArray()).map(({ id }) => id)).toEqual(times(701, (id) => id));
});

test('an audit record nested 20,000 deep is yielded', async () => {
  const nested = `${'['.repeat(20_000)}${']'.repeat(20_000)}`;
  const { client } = listServedBy(() => new Response(`{"items":[{"nested":${nested}}],"totalElements":1}`));
  expect((await client.auditLogs.search().toArray()).map(Object.keys)).toEqual([['nested']]);
});

test.each([
  [25_000, 10_000, 500],
  [250, 100, 10],
])(
  'of %i users under a total capped at %i, none is lost to a delete before each request',
  async (count, cap, pageSize) => {
    const records = users(count);
    const { client } = listServedBy((page, size) => {
      records.shift();
      return { ...pageOf(records, page, size), totalElements: cap };
    });
    const yielded = (await client.users.list({ pageSize }).toArray()).map(({ id }) => id);
    const distinct = new Set(yielded);
    expect([distinct.size, records.filter(({ id }) => !distinct.has(id))]).toEqual([yielded.length, []]);
  },
);

describe('a 400 for a later page', () => {
  const refusingFrom = (offset, records) =>
    listServedBy((page, size) => (page * size >= offset ? badRequest() : pageOf(records, page, size)));

  test('ends a list that has given its total', async () => {
    const { client, reads } = refusingFrom(10_000, users(10_000));
    expect(await client.users.list().toArray()).toHaveLength(10_000);
    expect(reads).toHaveLength(25);
  });

  test('is thrown if records lie beyond it', async () => {
    const { yielded, error } = await walk(refusingFrom(1000, users(2000)).client.users.list());
    expect([yielded, error]).toEqual([users(yielded.length), expect.any(BadRequestError)]);
  });
});

test('a growing log that cannot be read throws soon, though new records keep coming', async () => {
  const log = times(2000, () => entry(0));
  const { client, reads } = listServedBy((page, size, n) => log.unshift(entry(n)) && pageOf(log, page, size));
  expect((await walk(client.auditLogs.search())).error).toBeInstanceOf(PaginationError);
  expect(reads.length).toBeLessThan(200);
});

test('pages that lie where neither their size nor their number says throw, with nothing twice', async () => {
  const starts = [0, 30, 34, 64, 90];
  const { client } = listServedBy((page) => ({
    items: users(95).slice(starts[page] ?? 95, starts[page + 1]),
    totalElements: 95,
  }));
  const { yielded, error } = await walk(client.users.list());
  expect([yielded, error]).toEqual([users(yielded.length), expect.any(PaginationError)]);
});

test('a page that is cut short under a total that is too low throws, since the last may be cut too', async () => {
  const { client } = listServedBy((page, size, n) => ({
    items: pageOf(users(2000), page, size).items.slice(0, n === 2 ? 200 : size),
    totalElements: 0,
  }));
  expect((await walk(client.users.list())).error).toBeInstanceOf(PaginationError);
});

test('a total that has proved too low does not end the list on a short page', async () => {
  const { client } = listServedBy((page, size, n) => ({
    ...pageOf(users(90), page, n === 1 ? size : Math.min(size, 25)),
    totalElements: 25,
  }));
  expect(await client.users.list({ pageSize: 30 }).toArray()).toEqual(users(90));
});

test.each([2, 3, 4])(
  'a total that is too low, with only request %i cut short, loses nothing in silence',
  async (cut) => {
    const { client } = listServedBy((page, size, n) => ({
      items: pageOf(users(1200), page, size).items.slice(0, n === cut ? 200 : size),
      totalElements: 100,
    }));
    const { yielded, error } = await walk(client.users.list());
    if (error) expect(error).toBeInstanceOf(PaginationError);
    else expect(yielded).toEqual(users(1200));
  },
);
