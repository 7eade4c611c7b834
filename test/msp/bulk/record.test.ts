import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readBulkRecord, removeBulkRecord } from 'workspace-security-sdk/msp';
import { fileStore } from 'workspace-security-sdk/stores';
import { damage } from '../../stores/places.js';
import { failure, times } from '../../support/setup.js';
import { bulkJob, devices, statuses, storeKey } from './support.js';

/** Passes each call on to `store`, after `before(method, key)`. */
const watched = (store, before) =>
  Object.fromEntries(
    Object.keys(store).map((method) => [
      method,
      async (key, ...rest) => {
        before(method, key);
        return store[method](key, ...rest);
      },
    ]),
  );

// As format 1 was written. Never change it: later releases must read it.
const FORMAT_1 = {
  'workspace-security-sdk:bulk:["restart","index",0]': { version: 1, keys: ['d0', 'd1'] },
  'workspace-security-sdk:bulk:["restart","index",1]': { version: 1, keys: ['d1', 'd2', 'never-claimed'] },
  'workspace-security-sdk:bulk:["restart","attempt","d0",0]': {
    version: 1,
    status: 'done',
    runId: 'r1',
    startedAt: 1000,
    endedAt: 1050,
    traceIds: ['t1'],
  },
  'workspace-security-sdk:bulk:["restart","attempt","d1",0]': {
    version: 1,
    status: 'failed',
    runId: 'r1',
    startedAt: 1001,
    endedAt: 1051,
    traceIds: ['t2'],
    error: 'refused',
  },
  'workspace-security-sdk:bulk:["restart","attempt","d2",0]': {
    version: 1,
    status: 'started',
    runId: 'r1',
    startedAt: 1002,
    traceIds: [],
  },
};

test('a record of format 1 is read completely, and resumed', async () => {
  const { job, record } = await bulkJob();
  for (const [key, value] of Object.entries(FORMAT_1)) await record.store.set(key, value);
  expect(await readBulkRecord(record)).toEqual([
    { key: 'd0', attempt: 1, status: 'done', startedAt: 1000, endedAt: 1050, traceIds: ['t1'] },
    {
      key: 'd1',
      attempt: 1,
      status: 'failed',
      startedAt: 1001,
      endedAt: 1051,
      traceIds: ['t2'],
      error: 'refused',
    },
    { key: 'd2', attempt: 1, status: 'uncertain', startedAt: 1002, traceIds: [] },
  ]);
  expect(statuses(await job())).toEqual(['already_done', 'done', 'uncertain']);
});

test.each([
  ['an attempt', '"attempt","d0",0]', ['uncertain', 'done', 'uncertain']],
  ['a page of the index', '"index",0]', ['already_done', 'done', 'uncertain']],
])(
  'a record of format 1 in which a power cut damaged %s repeats nothing, and is removed whole',
  async (_, end, expected) => {
    const { job, record, folder } = await bulkJob();
    for (const [key, value] of Object.entries(FORMAT_1)) await record.store.set(key, value);
    damage(folder, `workspace-security-sdk:bulk:["restart",${end}`);
    expect(statuses(await job())).toEqual(expected);
    await removeBulkRecord(record);
    expect(readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.json'))).toEqual([]);
  },
);

test('a job that an earlier release is running is left to it', async () => {
  const { job, record, sent } = await bulkJob();
  for (const [key, value] of Object.entries(FORMAT_1)) await record.store.set(key, value);
  await record.store.set(
    'workspace-security-sdk:bulk:["restart","run","r1"]',
    { version: 1, holder: 'h' },
    60_000,
  );
  expect([(await job()).error.message, sent]).toEqual([expect.stringContaining('earlier release'), []]);
});

// As format 2 was written. Never change it: later releases must read it.
const FORMAT_2 = {
  'workspace-security-sdk:journal:["restart","head"]': {
    version: 2,
    id: 'a1',
    series: 2,
    pages: 1,
    runs: ['r2'],
  },
  'workspace-security-sdk:journal:["restart",2,0]': {
    version: 2,
    entries: [[['d0'], { status: 'done', run: 'r1', startedAt: 1000, endedAt: 1050, traceIds: ['t1'] }]],
  },
  'workspace-security-sdk:journal:["restart",2,1]': {
    version: 2,
    entries: [
      [['d1'], { status: 'queued', run: 'r2', startedAt: 2000 }],
      [['d2'], { status: 'started', run: 'r2', startedAt: 2000 }],
    ],
  },
};

test('a record of format 2 is resumed, and one of a later format is refused', async () => {
  const { job, record, sent } = await bulkJob();
  for (const [key, value] of Object.entries(FORMAT_2)) await record.store.set(key, value);
  expect(statuses(await job())).toEqual(['already_done', 'done', 'uncertain']);
  await record.store.set(storeKey('restart', 'head'), { version: 3 });
  const report = await job({ retryUncertain: true });
  expect([report.error.message, sent]).toEqual([expect.stringContaining('format 3'), ['d1']]);
  expect((await failure(readBulkRecord(record))).message).toContain('format 3');
});

test('the record shows what was done, when, and under which trace id', async () => {
  let status = 403;
  const { job, record } = await bulkJob(() => status);
  const before = Date.now();
  for (let runs = 0; runs < 6; runs++) await job({ items: ['d0'] });
  status = 200;
  await job({ items: ['d0'] });
  await job({ items: ['d1'], run: () => Promise.reject(new Error('password hunter2')) });
  const attempts = await readBulkRecord(record);
  expect(attempts).toMatchObject([
    ...times(6, (n) => ({
      key: 'd0',
      attempt: n + 1,
      status: 'failed',
      traceIds: [`trace-${n + 1}`],
      error: expect.stringContaining('403'),
    })),
    { key: 'd0', attempt: 7, status: 'done', traceIds: ['trace-7'] },
    { key: 'd1', attempt: 1, status: 'uncertain', error: undefined },
  ]);
  const moments = [before, ...attempts.flatMap(({ startedAt, endedAt }) => [startedAt, endedAt]), Date.now()];
  expect(moments).toEqual(moments.toSorted((a, b) => a - b));
});

test('removal leaves nothing, even if it is cut short at any point and run again', async () => {
  const { job, record } = await bulkJob((device) => (device === 'd1' ? 403 : undefined));
  for (let deletes = 0; deletes < 2; deletes++) {
    const used = new Set();
    const store = watched(record.store, (_method, key) => used.add(key));
    await job({ store, concurrency: 1 });
    await job({ store });
    let left = deletes;
    const dying = watched(record.store, (method, key) => {
      if (method === 'delete' && !key.includes('lease') && left-- <= 0) throw new Error('cut short');
    });
    await failure(removeBulkRecord({ ...record, store: dying }));
    await removeBulkRecord(record);
    for (const key of used) expect(await record.store.get(key)).toBeUndefined();
  }
  expect(statuses(await job())).toEqual(['done', 'failed', 'done']);
});

test('a running job shows as running, and is not removed', async () => {
  const { job, record } = await bulkJob();
  let seen = [];
  const run = async () => {
    seen = [(await readBulkRecord(record))[0].status, (await failure(removeBulkRecord(record))).message];
  };
  await job({ items: ['d0'], run });
  expect(seen).toEqual(['running', expect.stringContaining('"restart" is running')]);
});

test('a finished job takes under 300 bytes of the disk for an item, and a later run reads it in a few steps', async () => {
  const { job, record, folder } = await bulkJob();
  const items = times(400, (n) => `customer-${n}/${'6773a5d57626c21400000319'}`);
  await job({ items });
  const used = readdirSync(folder, { recursive: true }).map(
    (name) => statSync(join(folder, name)).blocks * 512,
  );
  expect(used.reduce((sum, bytes) => sum + bytes) / items.length).toBeLessThan(300);
  let operations = 0;
  await job({ items: ['new'], run() {}, store: watched(fileStore(folder), () => operations++) });
  expect(operations).toBeLessThan(50);
  expect(await readBulkRecord(record)).toHaveLength(401);
});

test('wherever the store stops taking writes, as in a power cut, the next run repeats nothing', async () => {
  const { job, record, sent, folder } = await bulkJob();
  for (let writes = 0, wasCut = true; wasCut; writes++) {
    const name = `cut after ${writes}`;
    let left = writes;
    const dying = watched(record.store, (method, key) => {
      // Leases are let through, since waiting for each to expire would show nothing more.
      if (method !== 'get' && !/"(lease|run)"/.test(key) && left-- <= 0) throw new Error('power cut');
    });
    sent.length = 0;
    wasCut = !(await job({ name, store: dying, concurrency: 2 })).ok;
    const { results } = await job({ name, store: fileStore(folder) });
    expect(sent.toSorted()).toEqual(devices(3));
    expect(results.filter(({ status }) => status === 'uncertain').length).toBeLessThanOrEqual(2);
  }
});

test('runs of one job in turn, as a worker makes for its customers, read only what is new', async () => {
  const { job, record } = await bulkJob();
  const pagesRead = [];
  const store = watched(record.store, (method, key) => method === 'get' && pagesRead.push(key));
  await job({ store, items: devices(300), run() {} });
  const { series } = await record.store.get(storeKey('restart', 'head'));
  pagesRead.length = 0;
  expect(statuses(await job({ store, items: ['d0', 'new'], run() {} }))).toEqual(['already_done', 'done']);
  expect(pagesRead).not.toContain(storeKey('restart', series, 0));
});
