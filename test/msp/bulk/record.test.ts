import { expect, test } from 'vitest';
import { readBulkRecord, removeBulkRecord } from 'workspace-security-sdk/msp';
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

test('an entry of a later format is refused, and its item is not sent', async () => {
  const { job, record, sent } = await bulkJob();
  await job({ items: ['d0'] });
  await record.store.set(storeKey('attempt', 'd0', 0), { version: 2 });
  const report = await job({ concurrency: 1, retryUncertain: true });
  expect([report.error.message, sent]).toEqual([expect.stringContaining('format 2'), ['d0']]);
  expect((await failure(readBulkRecord(record))).message).toContain('format 2');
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
  // Four attempts and three pages of the index.
  for (let deletes = 0; deletes < 7; deletes++) {
    const used = new Set();
    const store = watched(record.store, (_method, key) => used.add(key));
    await job({ store, concurrency: 1 });
    await job({ store });
    let left = deletes;
    const dying = watched(record.store, (method) => {
      if (method === 'delete' && left-- <= 0) throw new Error('cut short');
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

test('a run that joins a long record does not read it all', async () => {
  const { job, record } = await bulkJob();
  await job({ items: devices(200), run() {}, concurrency: 1 });
  let operations = 0;
  await job({ items: ['new'], run() {}, store: watched(record.store, () => operations++) });
  expect(operations).toBeLessThan(40);
  expect(await readBulkRecord(record)).toHaveLength(201);
});
