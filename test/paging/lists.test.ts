import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PaginationError, SecurityApiClient } from 'workspace-security-sdk';
import { listServedBy, pageOf, user, users, walk } from '../support/fake-list.js';
import { failure, json, onMock, onSockets, times, USER, until } from '../support/setup.js';

const still = (records) => listServedBy((page, size) => pageOf(records, page, size));
const ids = (records) => records.map(({ id }) => id).sort();
const socketPage = (records, { query }) =>
  pageOf(records, Number(query.get('page')), Number(query.get('pageSize')));

describe('a still list', () => {
  test.each([
    [0, 1],
    [499, 1],
    [500, 2],
    [501, 2],
    [10_000, 25],
  ])('of %i comes in order, in %i requests', async (count, requests) => {
    const { client, reads } = still(users(count));
    expect(await client.users.list().toArray()).toEqual(users(count));
    expect(reads).toHaveLength(requests);
  });

  test('costs one request for first, count, page, a small limit, or leaving within the first page', async () => {
    const { client, reads } = still(users(5000));
    const list = client.users.list();
    expect([await list.first(), await list.count(), await list.toArray({ limit: 500 })]).toEqual([
      user(0),
      5000,
      users(500),
    ]);
    expect(await list.page(9)).toEqual({
      items: users(5000).slice(4500),
      totalElements: 5000,
      hasMore: false,
    });
    expect(await list.toArray({ limit: 0 })).toEqual([]);
    for await (const { id } of list) if (id === '499') break;
    expect(reads).toEqual([0, 0, 0, 9, 0]);
  });

  test('is not read past a limit', async () => {
    const { client, reads } = still(users(5000));
    expect(await client.users.list().toArray({ limit: 1100 })).toEqual(users(1100));
    expect(reads).toEqual([0, 1, 2]);
  });

  test.each([
    [1200, 500, [500, 500, 200]],
    [1000, 500, [500, 500]],
    [500, 500, [500]],
    [25, 10, [10, 10, 5]],
  ])('of %i comes in pages of %i, of which only the last has no more', async (count, pageSize, lengths) => {
    const list = still(users(count)).client.users.list({ pageSize });
    const { yielded } = await walk(list.pages());
    expect(yielded.map(({ items, hasMore }) => [items.length, hasMore])).toEqual(
      lengths.map((length, n) => [length, n < lengths.length - 1]),
    );
    expect(await Promise.all(lengths.map((_, n) => list.page(n)))).toEqual(yielded);
    expect(await list.page(lengths.length)).toEqual({ items: [], totalElements: count, hasMore: false });
  });

  test('has more after each page but the last, also when the service gives fewer than were asked for', async () => {
    const list = listServedBy((page) => pageOf(users(45), page, 20)).client.users.list();
    const records = [];
    for (let n = 0, hasMore = true; hasMore; n++) {
      const page = await list.page(n);
      records.push(...page.items);
      hasMore = page.hasMore;
    }
    expect(records).toEqual(users(45));
  });

  test.each([
    [0, 2],
    [3, 5],
    [undefined, 14],
  ])('with prefetch %s, a slow consumer holds it to %i reads', async (prefetch, expected) => {
    const { client, reads } = still(users(2000));
    const records = client.users.list({ pageSize: 100, prefetch })[Symbol.asyncIterator]();
    for (let n = 0; n <= 100; n++) await records.next();
    await sleep(100);
    expect(reads).toHaveLength(expected);
    await records.return();
  });

  test('does not starve another call', async () => {
    const { client, calls } = await onSockets(
      (request) => (request.path === '/v1/users' ? socketPage(users(3000), request) : USER),
      { maxConcurrency: 2 },
    );
    const walking = client.users.list({ pageSize: 100, prefetch: 8 }).toArray();
    await until(() => calls.length > 3);
    const before = calls.length;
    await Promise.all([client.users.get('u1'), walking]);
    expect(calls.findIndex(({ path }) => path.endsWith('u1')) - before).toBeLessThanOrEqual(10);
  });
});

describe('leaving a list', () => {
  test('cancels reads ahead, and their failures go nowhere', async () => {
    const { client, calls } = await onSockets((request, response) => {
      const page = Number(request.query.get('page'));
      if (page === 2) json(response, {}, 400);
      return page < 2 ? socketPage(users(5000), request) : undefined;
    });
    for await (const { id } of client.users.list({ prefetch: 8 })) {
      if (id !== '500') continue;
      await until(() => calls.length === 10);
      break;
    }
    const hanging = calls.filter(({ query }) => query.get('page') > 2);
    await until(() => hanging.every(({ socket }) => socket.destroyed));
    expect(hanging).toHaveLength(7);
  });

  test('by a failed page happens after the records before it', async () => {
    const { client } = await onSockets((request, response) =>
      request.query.get('page') === '2' ? json(response, {}, 403) : socketPage(users(2000), request),
    );
    expect(await walk(client.users.list())).toMatchObject({
      yielded: users(874),
      error: { status: 403 },
    });
  });

  test('by an abort is prompt, even with records in hand', async () => {
    const controller = new AbortController();
    const records = still(users(50))
      .client.users.list({}, { signal: controller.signal })
      [Symbol.asyncIterator]();
    await records.next();
    controller.abort('stop');
    expect(await failure(records.next())).toBe('stop');
  });
});

describe.each([0, 8])('with prefetch %i', (prefetch) => {
  test('a caller who deletes each of 250 users, in three pages, sees them all, once each', async () => {
    const { mock } = onMock({ customers: 1, usersPerCustomer: 250 });
    const server = await mock.listen();
    onTestFinished(server.close);
    const client = new SecurityApiClient({ ...server.clientOptions, workspace: 'customer-1' });
    const before = ids(mock.workspace('customer-1').users);
    const seen = [];
    for await (const each of client.users.list({ pageSize: 100, prefetch })) {
      seen.push(each);
      await client.users.delete(each.id);
    }
    expect(ids(seen)).toEqual(before);
  });

  test("the caller's own delete and add, which leave the total alone, skip nobody", async () => {
    const { mock, client } = onMock({ customers: 1, usersPerCustomer: 45 });
    const seen = [];
    for await (const { id, email } of client.users.list({ pageSize: 10, prefetch })) {
      if (!email.startsWith('user')) continue;
      seen.push(email);
      await client.users.delete(id);
      await client.users.add([{ email: `renamed.${email}` }]);
    }
    expect([seen.length, new Set(seen).size, mock.workspace('customer-1').users.length]).toEqual([
      45, 45, 45,
    ]);
  });

  test.each([
    ['an insert at the front', (records, n) => records.unshift(user(`new${n}`))],
    ['an insert at the end', (records, n) => records.push(user(`new${n}`))],
    ['a delete at the front', (records) => records.shift()],
    [
      'a delete at the front and two inserts at the end',
      (records, n) => records.shift() && records.push(user(`a${n}`), user(`b${n}`)),
    ],
  ])('%s before every single read loses and repeats nothing', async (_, change) => {
    const records = users(3000);
    const { client, reads } = listServedBy(
      (page, size, n) => change(records, n) && pageOf(records, page, size),
    );
    const yielded = ids(await client.users.list({ prefetch }).toArray());
    expect(new Set(yielded).size).toBe(yielded.length);
    expect(ids(records).filter((id) => /^\d/.test(id) && !yielded.includes(id))).toEqual([]);
    expect(reads.length).toBeLessThan(60);
  });

  test.each([
    ['newest first', (log, arrivals) => [...arrivals, ...log.slice(0, -arrivals.length)]],
    ['oldest first', (log, arrivals) => [...log.slice(arrivals.length), ...arrivals]],
  ])('a log, %s, that drops as many records as it gains before each read loses none', async (_, turnOver) => {
    let log = times(2000, (time) => ({ time }));
    const { client } = listServedBy((page, size, n) => {
      log = turnOver(
        log,
        times(3, (late) => ({ late: 3 * n + late })),
      );
      return pageOf(log, page, size);
    });
    const yielded = (await client.auditLogs.search({ prefetch }).toArray()).map((each) =>
      JSON.stringify(each),
    );
    const distinct = new Set(yielded);
    expect(distinct.size).toBe(yielded.length);
    expect(log.filter((each) => 'time' in each && !distinct.has(JSON.stringify(each)))).toEqual([]);
  });

  test.each([25, 95])(
    'of %i users in pages that cannot overlap, none is lost to a delete and an add that cancel out',
    async (count) => {
      const records = users(count);
      const { client } = listServedBy((page, _size, n) => {
        if (n === 2) records.push(user('new')) && records.shift();
        return pageOf(records, page, 20);
      });
      expect(ids(await client.users.list({ prefetch }).toArray())).toEqual(ids([user(0), ...records]));
    },
  );

  const all = users(95);
  const lookAlikes = times(95, (n) => ({ subType: n < 60 ? 'same' : `kind${n % 2}` }));
  const QUIRKS = {
    'caps the page size': (records, page) => pageOf(records, page, 20),
    'caps it below the least that can be asked': (records, page) => pageOf(records, page, 7),
    'cuts pages without moving their offsets': (records, page, size) => ({
      ...pageOf(records, page, size),
      items: records.slice(page * size).slice(0, Math.min(size, 20)),
    }),
    'sends a short page once': (records, page, size, n) => ({
      ...pageOf(records, page, size),
      items: pageOf(records, page, size).items.slice(0, n === 2 ? 3 : size),
    }),
    'sends an empty page once': (records, page, size, n) => ({
      ...pageOf(records, page, size),
      ...(n === 2 && { items: [] }),
    }),
    'gives a total of 0': (records, page, size) => ({ ...pageOf(records, page, size), totalElements: 0 }),
    'gives a total that ends on a page': (records, page, size) => ({
      ...pageOf(records, page, size),
      totalElements: 60,
    }),
    'ignores paging and sends all': (records) => ({ items: records, totalElements: 95 }),
  };

  describe.each([
    ['with ids', all, (client) => client.users.list({ pageSize: 30, prefetch })],
    ['of look-alikes', lookAlikes, (client) => client.auditLogs.search({ pageSize: 30, prefetch })],
  ])('a list %s', (_, records, open) => {
    const sorted = (list) => list.map((record) => JSON.stringify(record)).sort();

    test.each(Object.entries(QUIRKS))('is complete when the service %s', async (_name, serve) => {
      const { client } = listServedBy((...request) => serve(records, ...request));
      expect(sorted(await open(client).toArray())).toEqual(sorted(records));
    });

    test('throws, with nothing twice, when the service ignores page', async () => {
      const { client } = await onSockets(() => pageOf(records, 0, 30));
      const { yielded, error } = await walk(open(client));
      expect(error).toBeInstanceOf(PaginationError);
      expect([yielded, error.message]).toEqual([records.slice(0, 30), expect.stringContaining('30 of 95')]);
    });

    test('gives all that there is, then throws, when the total is too high', async () => {
      const { client } = listServedBy((page, size) => ({
        ...pageOf(records, page, size),
        totalElements: 1e9,
      }));
      expect(await walk(open(client))).toMatchObject({
        yielded: records,
        error: { code: 'pagination', message: expect.stringMatching(/1000000000.* 95/) },
      });
    });

    test('ends when the service counts nothing past the last page, or repeats it', async () => {
      const sixty = records.slice(35);
      for (const pastTheEnd of [{ items: [], totalElements: 0 }, pageOf(sixty, 1, 30)]) {
        const { client } = listServedBy((page, size) => (page < 2 ? pageOf(sixty, page, size) : pastTheEnd));
        expect(await open(client).toArray()).toEqual(sixty);
      }
    });

    test('throws rather than loop when the total never holds still', async () => {
      const { client } = listServedBy((_page, size, n) => ({
        ...pageOf(records, 0, size),
        totalElements: 100 + n,
      }));
      expect((await walk(open(client))).error).toBeInstanceOf(PaginationError);
    });
  });
});

test('a loop that feeds its own list is stopped', async () => {
  const records = users(200);
  const feed = async () => {
    for await (const { id } of still(records).client.users.list({ pageSize: 100 }))
      records.push(user(`${id}+`));
  };
  expect((await failure(feed())).message).toContain('.toArray()');
});

test('a list that changes and then empties is not taken for one that lost a page', async () => {
  const lengths = [300, 290];
  const { client } = listServedBy((page, size, n) => pageOf(users(lengths[n - 1] ?? 0), page, size));
  expect(await client.auditLogs.search({ pageSize: 100 }).toArray()).toEqual(users(168));
});

test('count walks the list when the total is plainly wrong', async () => {
  const { client } = listServedBy((page, size) => ({ ...pageOf(users(25), page, size), totalElements: 0 }));
  expect(await client.users.list().count()).toBe(25);
});
