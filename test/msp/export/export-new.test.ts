import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { exportNew } from 'workspace-security-sdk/msp';
import { badRequest, pageOf, seeded, withTiesShuffled } from '../../support/fake-list.js';
import { failure, onMock, times } from '../../support/setup.js';
import { asBag, entry, kept, logService, memoryStore } from './log-service.js';

const entries = (count, from = 0) => times(count, (n) => entry(from + n));
const crash = () => Promise.reject(new Error('crash'));
const ticket = (n) => ({ id: `t${n}`, ticketDetails: { processed: false } });
const checkpointOf = ({ store }) => [...store.entries.values()][0];

describe.each(['oldest', 'newest'])('a log with the %s first', (order) => {
  /** A service whose log has been exported once. */
  async function exported(log, serve, options) {
    const service = logService({ order, log, serve });
    const first = await service.run(options);
    expect([first.status, first.lostPlace, asBag(first.records)]).toEqual(['done', false, asBag(log)]);
    return service;
  }

  /** The same for 1,200 records. Many tests start there, so the first export is made once. */
  async function exported1200() {
    first1200 ??= exported(entries(1200));
    const service = logService({ order, log: entries(1200) });
    for (const [key, value] of (await first1200).store.entries) service.store.entries.set(key, value);
    return service;
  }
  let first1200 = null;

  async function expectOnly(service, news, options) {
    service.log.push(...news);
    const result = await service.run(options);
    expect([result.status, result.lostPlace, asBag(result.records)]).toEqual(['done', false, asBag(news)]);
    return result.requests;
  }

  test.each([0, 1, 500, 3000])(
    'of %i costs at most 2 requests when idle, also as records expire',
    async (count) => {
      const service = await exported(entries(count));
      for (const expire of [0, 1, 700]) {
        service.log.splice(0, expire);
        expect(await expectOnly(service, [])).toBeLessThanOrEqual(2);
      }
    },
  );

  test('costs what its new records do, and keeps a checkpoint of one size', async () => {
    const service = await exported(entries(5000));
    expect(await expectOnly(service, entries(20, 10_000))).toBe(2);
    service.log.splice(0, 1000);
    expect(await expectOnly(service, entries(1000, 20_000))).toBeLessThanOrEqual(12);
    expect(checkpointOf(service).length).toBeLessThan(2500);
  });

  test.each([
    ['a few', [...entries(700), ...times(3, () => entry(-1))]],
    ['more than a page', [...entries(700), ...times(600, () => entry(-1))]],
  ])('that ends in %s identical records gives more of them keys of their own', async (_, log) => {
    const service = await exported([...log]);
    await expectOnly(service, [entry(-1), entry(-1)]);
    expect(await expectOnly(service, [])).toBeLessThanOrEqual(2);
    expect(kept(service.written)).toHaveLength(log.length + 2);
  });

  const inRuns = (length, count, from = 0) => times(count, (n) => entry(Math.floor((from + n) / length)));

  test.each([480, 1480])('of %i in runs of 100 is followed when as many expire as arrive', async (count) => {
    const service = await exported(inRuns(100, count));
    service.log.splice(0, 10);
    await expectOnly(service, inRuns(100, 10, count));
  });

  test.each([
    [70, 620],
    [100, 680],
  ])('in runs of %i that grows from %i during a run is exported once', async (length, count) => {
    const service = await exported(inRuns(length, count));
    service.beforeRead = () => service.log.push(...inRuns(length, 1, service.log.length));
    await service.run();
    service.beforeRead = () => {};
    await service.run();
    expect(asBag(service.written.map(({ record }) => record))).toBe(asBag(service.log));
  });

  test('that moves within a long run between two requests, keeping its total, leaves no gap', async () => {
    const all = [...entries(100), ...times(900, () => entry(-1)), ...entries(110, 100)];
    const service = logService({ order, log: all.slice(0, -10) });
    service.beforeRead = () => service.requests === 2 && service.log.splice(0, Infinity, ...all.slice(10));
    await service.run();
    await service.run();
    const got = kept(service.written);
    expect(got.filter(({ time }) => time === -1).length).toBeGreaterThanOrEqual(900);
    expect(got).toEqual(expect.arrayContaining(all.slice(-110)));
  });

  test.each([
    [1, 1200],
    [2, 10],
    [32, 1000],
    [40, 1000],
    [600, 1500],
  ])('in a cycle of %i costs nothing until it changes, and is then read again', async (period, count) => {
    const cycle = (length, from = 0) => times(length, (n) => entry((from + n) % period));
    const service = await exported(cycle(count));
    expect(await expectOnly(service, [])).toBeLessThanOrEqual(2);
    service.log.splice(0, period);
    service.log.push(...cycle(period + 1, count));
    const { lostPlace, records } = await service.run();
    expect([lostPlace, asBag(records)]).toEqual([true, asBag(service.log)]);
    expect(await expectOnly(service, [])).toBeLessThanOrEqual(2);
  });

  test('gives a record that is identical to a much older one a key of its own', async () => {
    const service = await exported(entries(700));
    await expectOnly(service, [entry(350)]);
    expect(kept(service.written)).toHaveLength(701);
  });

  test('that grows before every request is exported once', async () => {
    const service = logService({ order, log: entries(3000) });
    service.beforeRead = () => service.log.push(entry(service.log.length));
    await service.run();
    await service.run();
    service.beforeRead = () => {};
    await service.run();
    expect(asBag(service.written.map(({ record }) => record))).toBe(asBag(service.log));
  });

  test.each([0, 1, 2])('repeats only batch %i after a crash there, with the same keys', async (crashAt) => {
    const service = logService({ order, log: entries(1500) });
    let batches = 0;
    const crashed = await service.run({ afterWrite: () => batches++ === crashAt && crash() });
    expect(crashed).toMatchObject({ status: 'failed', error: { message: 'crash' } });
    const all = [...service.log, ...entries(600, 1500)];
    service.log.push(...entries(600, 1500));
    const expired = service.log.splice(0, 10);
    const { written } = await service.run();
    const confirmed = new Set(crashed.written.slice(0, crashed.exported).map(({ key }) => key));
    expect(written.filter(({ key }) => confirmed.has(key))).toEqual([]);
    expect(asBag(kept(service.written))).toBe(asBag(order === 'oldest' ? all : all.slice(expired.length)));
  });

  test('repeats a batch with the same keys although all before it has expired', async () => {
    const service = await exported(entries(100));
    service.log.push(entry(100), entry(101), entry(101));
    const crashed = await service.run({ afterWrite: crash });
    service.log.splice(0, 100);
    await service.run({ afterWrite: crash });
    const { lostPlace, written } = await service.run();
    expect([lostPlace, written.length, asBag(written)]).toEqual([true, 3, asBag(crashed.written)]);
  });

  test('of only three kinds of record is followed while it expires', async () => {
    const random = seeded(9);
    const kinds = (count) => times(count, () => entry(Math.floor(random() * 3)));
    const service = await exported(kinds(700));
    for (let run = 1; run <= 30; run++) {
      service.log.splice(0, run * 3);
      await expectOnly(service, kinds(run * 3));
    }
    expect(kept(service.written)).toHaveLength(service.written.length);
  });

  test.each([
    ['has all expired', (log) => log.splice(0, log.length, ...entries(900, 5000))],
    ['gains a record in the middle', (log) => log.splice(600, 0, entry(-1))],
  ])('that %s is read again, and the report says so', async (_, change) => {
    const service = await exported1200();
    change(service.log);
    const { lostPlace, records } = await service.run();
    expect([lostPlace, asBag(records)]).toEqual([true, asBag(service.log)]);
    expect(await expectOnly(service, [])).toBeLessThanOrEqual(2);
  });

  /** Of 1,200 records the oldest `expired` go, 20 arrive, and a late one lands `depth` from the new end. */
  async function withLateRecord(expired, depth, serve) {
    const service = await (serve ? exported(entries(1200), serve) : exported1200());
    service.log.splice(0, expired);
    service.log.push(...entries(20, 1200));
    service.log.splice(-depth, 0, { ...service.log.at(-depth), isLate: true });
    return service;
  }
  const lateIn = (records) => records.filter(({ isLate }) => isLate).length;

  test.each([
    [20, 10],
    [20, 40],
    [20, 60],
    [20, 600],
    [20, 1190],
    [1, 600],
    [64, 600],
  ])('that loses %i old records gives a late one that lands %i from the new end', async (expired, depth) => {
    const service = await withLateRecord(expired, depth);
    expect(lateIn((await service.run()).records)).toBe(1);
    await expectOnly(service, []);
  });

  test('gives a late record also when ties are shuffled, or when others were deleted', async () => {
    const shuffled = await withLateRecord(21, 600, shuffleTies);
    const thinned = await withLateRecord(20, 600);
    thinned.log.splice(300, 2);
    for (const service of [shuffled, thinned]) {
      const { lostPlace, records } = await service.run();
      expect([lostPlace, lateIn(records)]).toEqual([true, 1]);
    }
  });

  test('gives a late record that a busy run could not see in the next', async () => {
    const service = await withLateRecord(20, 600);
    service.beforeRead = () => service.log.push(entry(service.log.length + 5000));
    await service.run();
    service.beforeRead = () => {};
    await service.run();
    expect(lateIn(service.written.map(({ record }) => record))).toBe(1);
  });

  test('that has lost all of its old mark gives a late record only in a full read', async () => {
    const service = await withLateRecord(65, 600);
    const [usual, full] = [await service.run(), await service.run({ full: true })];
    expect([lateIn(usual.records), lateIn(full.records)]).toEqual([0, 1]);
  });

  const random = seeded(5);
  const tieOf = ({ time }) => Math.floor(time / 7) * (order === 'oldest' ? 1 : -1);
  const shuffleTies = (records, page, size) => pageOf(withTiesShuffled(records, tieOf, random), page, size);
  test.each([
    ['caps its total', (...request) => ({ ...pageOf(...request), totalElements: 1000 })],
    ['caps its pages', (records, page, size) => pageOf(records, page, Math.min(size, 100))],
    ['sends everything at once', (records) => ({ items: records, totalElements: records.length })],
    ['shuffles ties', shuffleTies],
    [
      'answers 400 past the end',
      (records, page, size) => (page * size >= records.length ? badRequest() : pageOf(records, page, size)),
    ],
  ])('is followed when the service %s', async (_, serve) => {
    const service = await exported(entries(2000), serve);
    expect(await expectOnly(service, [])).toBeLessThanOrEqual(2);
    await expectOnly(service, entries(30, 2000));
    service.log.splice(0, 21);
    await expectOnly(service, []);
    service.log.splice(0, 200);
    await expectOnly(service, entries(600, 2030));
  });

  test('is complete when the service has one page size', async () => {
    const service = logService({
      order,
      log: times(95, ticket),
      serve: (records, page) => pageOf(records, page, 20),
    });
    await service.run({ list: 'tickets' });
    service.log.push(ticket(95));
    expect((await service.run({ list: 'tickets' })).status).toBe('done');
    expect(asBag(kept(service.written))).toBe(asBag(service.log));
  });

  test('of tickets shows a change only in a full read, where it alone has a new key', async () => {
    const service = await exported(times(700, ticket), pageOf, { list: 'tickets' });
    service.log[699].ticketDetails.processed = true;
    await expectOnly(service, [ticket(700)], { list: 'tickets' });
    expect(await service.run({ list: 'tickets', full: true })).toMatchObject({
      exported: 701,
      lostPlace: false,
    });
    expect(kept(service.written).slice(700)).toEqual([ticket(700), service.log[699]]);
    await expectOnly(service, [], { list: 'tickets' });
  });
});

test('the example in workspace-export.ts is true', async () => {
  const pages = [];
  const serve = (records, page, size) => {
    const reply = pageOf(records, page, size);
    pages.push([page, size, reply.items[0].time, reply.items.at(-1).time]);
    return reply;
  };
  const service = logService({ log: entries(1200), serve });
  await service.run();
  pages.length = 0;
  service.log.splice(0, 1200, ...entries(1210, 20));
  expect((await service.run()).records).toEqual(entries(30, 1200));
  expect(pages).toEqual([
    [0, 500, 20, 519],
    [2, 500, 1020, 1229],
  ]);
  expect(JSON.parse(checkpointOf(service)).stretch.length).toBe(1210);
});

describe('a checkpoint', () => {
  const KEY =
    'workspace-security-sdk:export:["default","https://log.invalid","acme","auditLogs","checkpoint"]';

  test('of format 1 opens, and keys stay as they were', async () => {
    const service = logService({ log: entries(3) });
    service.store.entries.set(
      KEY,
      '{"version":1,"round":0,"stretch":{"front":{"mark":[2868710644293525,1941639520086751],"serial":0},"back":{"mark":[1941639520086751,2868710644293525],"serial":0},"length":2,"total":2,"head":5536746960131470,"hasCopies":false,"isWritten":true}}',
    );
    expect((await service.run()).written).toEqual([
      { workspaceId: 'acme', key: '6e8bf6f0f536e94ae23292226ac879a6-0.b0', record: entry(2) },
    ]);
  });

  test('that 36b4206 left with two full marks and a batch under way carries on', async () => {
    const service = logService({ log: entries(62, 10) });
    service.store.entries.set(KEY, readFileSync(new URL('checkpoint-v1.txt', import.meta.url), 'utf8'));
    const { lostPlace, written, records } = await service.run();
    expect([lostPlace, records]).toEqual([false, entries(2, 70)]);
    expect(written[0].key).toBe('8a4880f829d9a074de4be279fdcf5c00-0.b6');
  });

  test('of format 1 that was left in the middle of a batch opens', async () => {
    const service = logService({ log: entries(2) });
    service.store.entries.set(KEY, '{"version":1,"round":1,"pending":[[2868710644293525,"0.b7"]]}');
    expect((await service.run()).written.map(({ key }) => key.slice(32))).toEqual(['-1.0', '-0.b7']);
  });

  test('of a later release is refused, and left alone', async () => {
    const service = logService({ log: entries(3) });
    service.store.entries.set(KEY, '{"version":2}');
    expect(await service.run()).toMatchObject({
      exported: 0,
      error: { code: 'configuration', message: expect.stringContaining('format 2') },
    });
    expect([...service.store.entries]).toEqual([[KEY, '{"version":2}']]);
  });

  test.each([false, true])('that is damaged starts over, and gives no key again (full: %s)', async (full) => {
    const service = logService({ log: entries(3) });
    await service.run();
    service.store.entries.set(KEY, '{"version":1,"round":"x"}');
    expect(await service.run({ full })).toMatchObject({ status: 'done', lostPlace: true, exported: 3 });
    expect(await service.run()).toMatchObject({ lostPlace: false, exported: 0 });
    expect(kept(service.written)).toHaveLength(6);
  });

  test('is kept for each name, list and service', async () => {
    const service = logService({ log: times(3, ticket) });
    const other = logService({ log: service.log, baseUrl: 'https://other.invalid' });
    const counts = [];
    for (const options of [{}, {}, { name: 'archive' }, { list: 'tickets' }])
      counts.push((await service.run(options)).exported);
    counts.push((await other.run({ store: service.store })).exported);
    expect(counts).toEqual([3, 0, 3, 3, 3]);
  });

  test('does not move once the lease is lost', async () => {
    const service = logService({ log: entries(100) });
    await service.run();
    service.log.push(entry(100));
    const freeze = () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120);
    expect((await service.run({ leaseMs: 100, afterWrite: freeze })).error.message).toContain('lease');
    service.store.entries.delete(KEY.replace('checkpoint', 'lease'));
    expect((await service.run()).records).toEqual([entry(100)]);
  });
});

test('deleted tickets are not taken for expired ones, which would hide a new one', async () => {
  const service = logService({ log: times(1200, ticket) });
  await service.run({ list: 'tickets' });
  service.log.splice(600, 2);
  service.log.push(ticket(1200));
  await service.run({ list: 'tickets' });
  expect(kept(service.written).slice(1200)).toEqual([ticket(1200)]);
});

describe('a workspace that another run holds', () => {
  test('is skipped after a wait, which is reported, and the run is not ok', async () => {
    const service = logService({ log: entries(5) });
    const [others, waits] = [[], []];
    const onWait = ({ id }, ended) => waits.push(ended.then(() => id));
    await service.run({ afterWrite: async () => others.push(await service.run({ leaseMs: 100, onWait })) });
    expect(others).toMatchObject([{ ok: false, status: 'skipped', requests: 0, written: [] }]);
    expect(await Promise.all(waits)).toEqual(['acme']);
  });

  test('is taken as soon as that run ends', async () => {
    const service = logService({ log: entries(5) });
    const later = [];
    await service.run({
      afterWrite: () =>
        new Promise((onWait) => {
          later.push(service.run({ onWait }));
        }),
    });
    expect([(await later[0]).ok, service.written.length]).toEqual([true, 5]);
  });
});

test('an abort keeps the batch that was written, and sends no other', async () => {
  const service = logService({ log: entries(900) });
  const controller = new AbortController();
  const stopped = await service.run({
    signal: controller.signal,
    afterWrite: () => controller.abort('stop'),
  });
  expect(stopped).toMatchObject({ status: 'failed', error: 'stop', exported: 64 });
  expect((await service.run()).exported).toBe(836);
});

test('a record nested 20,000 deep is exported', async () => {
  const body = `{"items":[{"nested":${'['.repeat(20_000)}${']'.repeat(20_000)}}],"totalElements":1}`;
  const service = logService({ serve: () => new Response(body) });
  expect([(await service.run()).exported, (await service.run()).exported]).toEqual([1, 0]);
});

test("covers the client's workspace and all below, where one failure stops no other and loses nothing", async () => {
  const { mock, msp } = onMock();
  mock.workspace(msp.workspace).auditLog.push(entry(1));
  const store = memoryStore();
  const seen = new Set();
  const run = (broken) =>
    exportNew(msp, {
      list: 'auditLogs',
      store,
      write: ([{ workspaceId }]) => (workspaceId === broken ? crash() : seen.add(workspaceId)),
    });

  const first = await run('customer-2');
  expect(first.ok).toBe(false);
  expect(first.results.filter(({ status }) => status !== 'done')).toMatchObject([
    { workspace: { id: 'customer-2' }, status: 'failed', exported: 0 },
  ]);
  expect([...seen]).toEqual(expect.arrayContaining([msp.workspace, 'customer-1', 'customer-5']));
  expect(await run()).toMatchObject({ ok: true, exported: mock.workspace('customer-2').auditLog.length });
});

test.each([
  [{ list: 'users' }, 'auditLogs, tickets'],
  [{ store: new Map() }, 'fileStore'],
  [{ write: undefined }, 'write'],
])('refuses %o before any request', async (bad, message) => {
  const { mock, msp } = onMock();
  const error = await failure(exportNew(msp, { list: 'tickets', store: memoryStore(), write() {}, ...bad }));
  expect([error.message, mock.requests]).toEqual([expect.stringContaining(message), []]);
});
