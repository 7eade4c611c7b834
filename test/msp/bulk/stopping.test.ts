import { describe, expect, test } from 'vitest';
import { RESTART, until } from '../../support/setup.js';
import { bulkJob, devices, gate, keysOf, statuses } from './support.js';

describe('an abort', () => {
  test('lets requests in flight finish, ends queued ones, and leaves nothing uncertain', async () => {
    const replies = gate();
    const { job, sent, restart } = await bulkJob(() => replies.opened, { maxConcurrency: 2 });
    const controller = new AbortController();
    let started = 0;
    const run = (device, options) => {
      started++;
      return restart(device, options);
    };
    const running = job({ items: devices(10), concurrency: 5, run, signal: controller.signal });
    await until(() => sent.length === 2 && started === 5);
    controller.abort('enough');
    replies.open();
    const report = await running;
    expect([report.ok, report.error, keysOf(report, 'done')]).toEqual([false, 'enough', sent.toSorted()]);
    expect(keysOf(report, 'not_attempted')).toHaveLength(8);
    expect([(await job({ items: devices(10) })).ok, sent.sort()]).toEqual([true, devices(10)]);
  });

  test.each([
    ['as they are', (options) => options],
    ['copied once', (options) => ({ ...options })],
  ])('lets an item that has made one change make the rest, with its options %s', async (_, pass) => {
    const controller = new AbortController();
    const { job, sent, restart } = await bulkJob(() => controller.abort());
    const run = async (device, given) => {
      const options = pass(given);
      await restart(`${device}-first`, options);
      await restart(`${device}-second`, options);
    };
    const report = await job({ run, concurrency: 1, signal: controller.signal });
    expect([statuses(report), sent]).toEqual([
      ['done', 'not_attempted', 'not_attempted'],
      ['d0-first', 'd0-second'],
    ]);
  });

  test('does not wait for a stream that has no next item yet', async () => {
    const { job } = await bulkJob();
    const controller = new AbortController();
    async function* items() {
      yield 'd0';
      controller.abort();
      await gate().opened;
    }
    const report = await job({ items: items(), signal: controller.signal });
    expect([report.ok, statuses(report)]).toEqual([false, ['not_attempted']]);
  });
});

const full = new Error('the disk is full');
const failingOn = (store, method, part) => ({
  ...store,
  [method]: (key, ...rest) => (key.includes(part) ? Promise.reject(full) : store[method](key, ...rest)),
});

test.each([
  ['setIfAbsent', '"run"'],
  ['set', '"head"'],
  ['setIfAbsent', ',1,0]'],
  ['get', '"head"'],
])('a store whose %s fails on %s stops the job before it sends', async (method, part) => {
  const { job, sent, record } = await bulkJob();
  const report = await job({ store: failingOn(record.store, method, part) });
  expect([report.ok, report.error, keysOf(report, 'not_attempted'), sent]).toEqual([
    false,
    full,
    devices(3),
    [],
  ]);
  expect((await job()).ok).toBe(true);
});

test('a store that fails after the send stops the job, and the item is not repeated', async () => {
  const { job, sent, record } = await bulkJob();
  const setIfAbsent = (...entry) =>
    sent.length > 0 ? Promise.reject(full) : record.store.setIfAbsent(...entry);
  const report = await job({ store: { ...record.store, setIfAbsent }, concurrency: 1 });
  expect([report.error, statuses(report)]).toEqual([full, ['done', 'not_attempted', 'not_attempted']]);
  expect([statuses(await job()), sent.sort()]).toEqual([['uncertain', 'done', 'done'], devices(3)]);
});

test('a lost lease stops the job, since others now take it for dead', async () => {
  const { job, record } = await bulkJob();
  const store = failingOn(record.store, 'set', '"run"');
  const run = (_device, { stopSignal }) => until(() => stopSignal.aborted);
  const report = await job({ store, run, leaseMs: 100, concurrency: 1 });
  expect([report.error.message, statuses(report).at(-1)]).toEqual([
    expect.stringContaining('lease'),
    'not_attempted',
  ]);
});

test.each([
  ['bad credentials', 401, {}],
  ['a read-only client', 200, { readOnly: true }],
])('the job stops at %s', async (_name, status, clientOptions) => {
  const { job } = await bulkJob(() => status, clientOptions);
  expect(statuses(await job({ concurrency: 1 }))).toEqual(['failed', 'not_attempted', 'not_attempted']);
});

test.each([
  ['an outage past maxOutageMs stops the job', (device) => device, 5],
  ['one broken customer does not stop the job', () => 'acme', 20],
])('%s', async (_name, workspaceOf, sentCount) => {
  const { job, client, sent } = await bulkJob(() => 503);
  const run = (device, options) =>
    client.forWorkspace(workspaceOf(device)).devices.performAction(device, RESTART, options);
  const report = await job({ items: devices(20), run, concurrency: 1, maxOutageMs: 0 });
  expect([sent.length, keysOf(report, 'uncertain')]).toEqual([sentCount, sent]);
});
