import { describe, expect, test } from 'vitest';
import { exportNew } from 'workspace-security-sdk/msp';
import { badRequest, pageOf, seeded, withTiesShuffled } from '../../support/fake-list.js';
import { failure, onMock, times } from '../../support/setup.js';
import {
  asBag,
  crash,
  dyingAfter,
  entries,
  entry,
  kept,
  keyOf,
  logService,
  memoryStore,
  simulatedClock,
  ticket,
} from './log-service.js';

const keysOf = ({ written }) => written.map(({ key }) => key).sort();

describe.each(['oldest', 'newest'])('a log with the %s first', (order) => {
  /** A service whose log has been exported once. */
  async function exported(log, serve) {
    const service = logService({ order, log: [], serve });
    await expectOnly(service, log);
    return service;
  }

  async function expectOnly(service, news) {
    service.log.push(...news);
    const result = await service.run();
    expect([result.status, result.lostPlace, asBag(result.records)]).toEqual(['done', false, asBag(news)]);
    return result.requests;
  }

  test.each([
    [0, 1],
    [499, 1],
    [501, 2],
    [1000, 2],
    [2001, 2],
  ])('of %i costs %i requests when idle', async (count, requests) => {
    expect(await expectOnly(await exported(entries(count)), [])).toBe(requests);
  });

  test('gives a few new records for two requests, and many in the next run too', async () => {
    const service = await exported(entries(1990));
    expect(await expectOnly(service, entries(20, 10_000))).toBe(2);
    service.log.splice(0, 700);
    expect(await expectOnly(service, entries(20, 20_000))).toBe(2);
    await expectOnly(service, entries(1100, 30_000));
    service.log.length = 0;
    await expectOnly(service, entries(600, 40_000));
  });

  test('gives identical records keys of their own, and the same ones in any later export', async () => {
    const service = await exported([...entries(700), entry(-1), entry(-1)]);
    await expectOnly(service, [entry(-1), entry(-1)]);
    const keys = keysOf(service);
    expect(new Set(keys).size).toBe(704);
    for (const options of [{ full: true }, { name: 'other' }, { store: memoryStore() }])
      expect(keysOf(await service.run(options))).toEqual(keys);
    await expectOnly(service, []);
  });

  test('that grows before every request is exported once', async () => {
    const service = logService({ order, log: entries(700) });
    service.beforeRead = () => service.log.push(...entries(3, service.log.length));
    for (const _ of times(3, String)) await service.run();
    service.beforeRead = () => {};
    await service.run();
    expect(asBag(service.written.map(({ record }) => record))).toBe(asBag(service.log));
  });

  test.each([
    [
      'fails',
      () => ({ write: ([{ record }]) => (record.time > 2000 && record.time < 2900 ? crash() : undefined) }),
    ],
    ['dies', ({ store }) => dyingAfter(3, store)],
  ])('gives the middle of a backlog after a run that %s in it', async (_, optionsOf) => {
    const service = await exported(entries(1000));
    service.log.push(...entries(2500, 1000));
    const { status, exported: count } = await service.run(optionsOf(service));
    expect([status, count > 0]).toEqual(['failed', true]);
    expect((await service.run()).exported).toBe(2500 - count);
  });

  test('that is empty for a few hours repeats nothing, and what has expired is forgotten', async () => {
    const pass = simulatedClock();
    const service = await exported(entries(100));
    const log = service.log.splice(0);
    for (const hours of [24, 1, 1]) {
      pass(hours);
      await service.run();
    }
    service.log.push(...log.slice(90));
    pass(24);
    await expectOnly(service, []);
    expect(JSON.parse(service.store.entries.get(keyOf('auditLogs'))).notes.split(' ')).toHaveLength(10);
  });

  test('gives a late record at once if the clock was set back', async () => {
    const pass = simulatedClock();
    const service = await exported(entries(1500));
    service.log.splice(750, 0, entry(-1));
    pass(-100);
    expect((await service.run()).records).toEqual([entry(-1)]);
  });

  const random = seeded(5);
  const tieOf = ({ time }) => Math.floor(time / 7) * (order === 'oldest' ? 1 : -1);
  test.each([
    ['caps its total', (...request) => ({ ...pageOf(...request), totalElements: 1000 })],
    ['caps its pages', (records, page, size) => pageOf(records, page, Math.min(size, 100))],
    ['has one page size', (records, page) => pageOf(records, page, 500)],
    ['sends everything at once', (records) => ({ items: records, totalElements: records.length })],
    ['shuffles ties', (records, page, size) => pageOf(withTiesShuffled(records, tieOf, random), page, size)],
    [
      'answers 400 past the end',
      (records, page, size) => (page * size >= records.length ? badRequest() : pageOf(records, page, size)),
    ],
  ])('is followed when the service %s', async (_, serve) => {
    const service = await exported(entries(2000), serve);
    await expectOnly(service, entries(30, 2000));
    service.log.splice(0, 221);
    await expectOnly(service, entries(600, 2030));
  });
});

test('a ticket comes when it is new and at each change, also back to an earlier state', async () => {
  const service = logService({ log: times(1200, ticket) });
  const run = async (options) => (await service.run({ list: 'tickets', ...options })).written;
  expect(new Set((await run()).map(({ change }) => change))).toEqual(new Set(['new']));
  for (const processed of [true, false]) {
    service.log[600].ticketDetails.processed = processed;
    expect(await run()).toMatchObject([{ customer: 'Acme', change: 'changed', record: service.log[600] }]);
    expect(await run()).toEqual([]);
  }
  expect(kept(service.written)).toHaveLength(1202);
  expect([(await run({ full: true })).length, kept(service.written).length]).toEqual([1200, 1202]);
});

test('a list of more than a million records is refused at its first page', async () => {
  const service = logService({ serve: () => ({ items: entries(500), totalElements: 1_000_001 }) });
  expect(await service.run()).toMatchObject({
    ok: false,
    exported: 0,
    error: { message: expect.stringContaining('1000000') },
  });
});

describe('the destination', () => {
  async function feed() {
    const service = logService({ log: entries(1) });
    await service.run({ destination: 'siem' });
    service.log.push(entry(1));
    return service;
  }

  test.each(['look.csv', undefined])('cannot become %s unless the export has a name', async (destination) => {
    const service = await feed();
    const { code, message } = await failure(service.run({ destination }));
    expect([code, message]).toEqual(['configuration', expect.stringMatching(/siem.*preview: true.*name:/)]);
    expect((await service.run({ destination: 'siem' })).records).toEqual([entry(1)]);
  });

  test('does not matter to a preview, which changes nothing', async () => {
    const service = await feed();
    const before = [...service.store.entries];
    expect((await service.run({ preview: true })).records).toEqual([entry(1)]);
    expect([...service.store.entries]).toEqual(before);
  });

  test('moves with the name default', async () => {
    const service = await feed();
    await service.run({ destination: 'siem' });
    expect((await service.run({ name: 'default', destination: 'lake' })).exported).toBe(0);
    expect((await service.run({ destination: 'lake' })).ok).toBe(true);
    await failure(service.run({ destination: 'siem' }));
  });

  test('goes to one of two first runs that race', async () => {
    const service = logService({ log: entries(1) });
    const runs = await Promise.all(['a', 'b'].map((destination) => service.run({ destination })));
    expect(runs.map(({ ok }) => ok).sort()).toEqual([false, true]);
  });

  test('is not claimed by a run that reads nothing', async () => {
    const service = logService({ serve: badRequest });
    expect([(await service.run({ destination: 'typo' })).ok, service.store.entries.size]).toEqual([false, 0]);
  });
});

describe('a workspace that another run holds', () => {
  test('is skipped after a wait, which is reported, and the run is not ok', async () => {
    const service = logService({ log: entries(5) });
    const [others, waits] = [[], []];
    const onWait = ({ id }) => waits.push(id);
    await service.run({ afterWrite: async () => others.push(await service.run({ leaseMs: 100, onWait })) });
    expect(others).toMatchObject([{ ok: false, status: 'skipped', requests: 0, written: [] }]);
    expect(waits).toEqual(['acme']);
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
  expect(stopped).toMatchObject({ ok: false, status: 'not_attempted', error: 'stop', exported: 500 });
  expect((await service.run()).exported).toBe(400);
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
