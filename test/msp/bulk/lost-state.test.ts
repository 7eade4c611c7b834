import { rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { readBulkRecord, removeBulkRecord } from 'workspace-security-sdk/msp';
import { fileStore } from 'workspace-security-sdk/stores';
import { damage } from '../../stores/places.js';
import { until } from '../../support/setup.js';
import { bulkJob, devices, gate, plantRunning, statuses, storedStatuses, storeKey } from './support.js';

/** The key of the one page that a small job is packed into. */
const packedPage = async ({ store, name }) =>
  storeKey(name, (await store.get(storeKey(name, 'head'))).series, 0);

test.each([
  ['is damaged', /damaged/, ({ folder }, key) => damage(folder, key, '\0\0\0\0')],
  ['is missing', /lost.*repeat/, ({ record }, key) => record.store.delete(key)],
])('a job sends nothing once a page of its journal %s, and can be removed', async (_, message, happen) => {
  const setup = await bulkJob();
  const { job, record, folder, sent } = setup;
  await job({ items: ['d0'] });
  await happen(setup, await packedPage(record));
  const report = await job({ store: fileStore(folder) });
  expect([report.ok, report.error.message, sent]).toEqual([false, expect.stringMatching(message), ['d0']]);
  await removeBulkRecord(record);
  expect(statuses(await job())).toEqual(['done', 'done', 'done']);
});

test.each([
  ['queued', 'done'],
  ['started', 'uncertain'],
])('an item that a dead run had %s is %s', async (left, status) => {
  const { job, record } = await bulkJob();
  await plantRunning(record, 'd0', left);
  await record.store.delete(storeKey(record.name, 'run', 'other'));
  expect(statuses(await job({ items: ['d0'] }))).toEqual([status]);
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
    ['done', 'already_done', 'not_attempted'],
    ['d1', 'd0'],
  ]);
  expect(report.error.message).toMatch(/lost.*repeat/);
});

test('a run that loses single pages, as to eviction, writes them again', async () => {
  const { job, record, restart, folder } = await bulkJob();
  const run = async (device, options) => {
    if (device === 'd2') await record.store.delete(storeKey(record.name, 1, 0));
    await restart(device, options);
  };
  expect((await job({ run, concurrency: 1 })).ok).toBe(true);
  const stored = await readBulkRecord({ ...record, store: fileStore(folder) });
  expect(stored).toMatchObject(devices(3).map((key) => ({ key, status: 'done' })));
});

test('an item is marked as queued while it waits out a 429, and not while it is sent or has changed anything', async () => {
  const marks = [];
  const { job, record, restart, sent } = await bulkJob(async () => {
    marks.push(await isQueued());
    return sent.length % 2 ? 429 : 200;
  });
  const isQueued = async () => (await storedStatuses(record)).get('d0') === 'queued';
  const setIfAbsent = (key, value, ttlMs) => {
    if (value.entries?.some(([, { status }]) => status === 'queued'))
      marks.push(`queued after ${sent.length}`);
    return record.store.setIfAbsent(key, value, ttlMs);
  };
  const run = (device, options) => restart(device, options).then(() => restart(device, options));
  expect((await job({ items: ['d0'], run, store: { ...record.store, setIfAbsent } })).ok).toBe(true);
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
  await until(async () => (await storedStatuses(record)).get('d0') === 'queued');
  // As a process finds it that was frozen for a minute.
  const { now } = Date;
  vi.spyOn(Date, 'now').mockImplementation(() => now() + 60_000);
  token.open();
  expect([statuses(await running), sent]).toEqual([['not_attempted'], []]);
});
