import { rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { readBulkRecord, removeBulkRecord } from 'workspace-security-sdk/msp';
import { damage } from '../../stores/places.js';
import { failure, until } from '../../support/setup.js';
import { bulkJob, devices, gate, plantRunning, statuses, storeKey } from './support.js';

test.each(['', '\0\0\0\0', '{"version":1,"value":"text"}'])(
  'the damaged attempt %j leaves its item uncertain',
  async (text) => {
    const { job, record, folder, sent } = await bulkJob();
    await job({ items: ['d0'] });
    damage(folder, storeKey('attempt', 'd0', 0), text);
    const report = await job();
    expect([report.ok, statuses(report)]).toEqual([false, ['uncertain', 'done', 'done']]);
    expect(report.results[0].error.message).toMatch(/"d0".*damaged.*retryUncertain/);
    expect((await job({ retryUncertain: true })).ok).toBe(true);
    expect(sent.sort()).toEqual(['d0', 'd0', 'd1', 'd2']);
    expect((await readBulkRecord(record)).slice(0, 2)).toMatchObject([
      { key: 'd0', status: 'uncertain' },
      { key: 'd0', status: 'done' },
    ]);
    await removeBulkRecord(record);
    expect(statuses(await job())).toEqual(['done', 'done', 'done']);
  },
);

test('a damaged page of the index hides no item, and stops no run', async () => {
  const { job, record, folder } = await bulkJob();
  await job({ concurrency: 1 });
  await job({ name: 'restart 2', items: ['other'] });
  for (const key of [storeKey('index', 0), storeKey('index', 1), storeKey('attempt', 'd1', 0)])
    damage(folder, key);
  expect(statuses(await job({ items: devices(4) }))).toEqual([
    'already_done',
    'uncertain',
    'already_done',
    'done',
  ]);
  expect((await readBulkRecord(record)).map(({ key }) => key).sort()).toEqual(devices(4));

  const { get, set, setIfAbsent } = record.store;
  const cannotList = { get, set, setIfAbsent, delete: record.store.delete };
  expect((await failure(readBulkRecord({ ...record, store: cannotList }))).message).toContain('damaged');
  await removeBulkRecord(record);
  expect(statuses(await job())).toEqual(['done', 'done', 'done']);
});

test.each([
  ['has expired', 'done', ({ record }, key) => record.store.delete(key)],
  ['is damaged', 'uncertain', ({ folder }, key) => damage(folder, key)],
])('a queued item of a run whose lease %s is %s', async (_, status, happen) => {
  const setup = await bulkJob();
  await plantRunning(setup.record, 'd0', { queued: true });
  await happen(setup, storeKey('run', 'other'));
  expect(statuses(await setup.job({ items: ['d0'] }))).toEqual([status]);
});

test('a run whose store is emptied says so, and repeats nothing that an earlier run did', async () => {
  const { job, folder, sent } = await bulkJob();
  await job({ items: ['d1'] });
  const report = await job({
    concurrency: 1,
    onProgress: () => rmSync(folder, { recursive: true, force: true }),
  });
  expect([report.ok, statuses(report), sent]).toEqual([
    false,
    ['done', 'not_attempted', 'not_attempted'],
    ['d1', 'd0'],
  ]);
  expect(report.error.message).toMatch(/lost.*repeat/);
});

test('a run that loses single records, as to eviction, counts them and is not ok', async () => {
  const { job, record, restart } = await bulkJob();
  const run = async (device, options) => {
    if (device === 'd2') for (const key of devices(2)) await record.store.delete(storeKey('attempt', key, 0));
    await restart(device, options);
  };
  const report = await job({ run, concurrency: 1 });
  expect([report.ok, statuses(report)]).toEqual([false, ['done', 'done', 'done']]);
  expect(report.error.message).toMatch(/lost.* 2 .*repeat/);
});

test('an item is marked as queued while it waits out a 429, and not while it is sent or has changed anything', async () => {
  const marks = [];
  const { job, record, restart, sent } = await bulkJob(async () => {
    marks.push(await isQueued());
    return sent.length % 2 ? 429 : 200;
  });
  const isQueued = async () => (await record.store.get(storeKey('attempt', 'd0', 0)))?.queued === true;
  const set = (key, value, ttlMs) => {
    if (value.queued) marks.push(`queued after ${sent.length}`);
    return record.store.set(key, value, ttlMs);
  };
  const run = (device, options) => restart(device, options).then(() => restart(device, options));
  expect((await job({ items: ['d0'], run, store: { ...record.store, set } })).ok).toBe(true);
  expect(marks.filter((mark) => mark !== 'queued after 0')).toEqual([
    false,
    'queued after 1',
    false,
    false,
    false,
  ]);
});

test('a queued item is not sent once its lease is lost, since another run may have taken it', async () => {
  const token = gate();
  const { job, record, restart, sent } = await bulkJob(undefined, {
    token: () => token.opened.then(() => ({ access_token: 'token-a1b2c3', expires_in: 3600 })),
  });
  const running = job({ items: ['d0'], run: (device, { onEnd }) => restart(device, { onEnd }) });
  await until(async () => (await record.store.get(storeKey('attempt', 'd0', 0)))?.queued);
  // As a process finds it that was frozen for a minute.
  const { now } = Date;
  vi.spyOn(Date, 'now').mockImplementation(() => now() + 60_000);
  token.open();
  expect([statuses(await running), sent]).toEqual([['not_attempted'], []]);
});
