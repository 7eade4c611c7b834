import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readBulkRecord } from 'workspace-security-sdk/msp';
import { failure, until } from '../../support/setup.js';
import { bulkJob, devices, gate, keysOf, plantRunning, statuses } from './support.js';

test('a rerun skips what is done, retries what was refused, and repeats an uncertain item only if asked', async () => {
  let faults = { d1: 403, d2: 504 };
  const { job, sent } = await bulkJob((device) => faults[device]);
  const progress = [];
  const first = await job({ onProgress: (each) => progress.push(each) });
  expect(first).toMatchObject({
    ok: false,
    results: [
      { key: 'd0', status: 'done' },
      { key: 'd1', status: 'failed', error: { status: 403 } },
      { key: 'd2', status: 'uncertain', error: { status: 504 } },
    ],
  });
  expect(progress.at(-1)).toEqual({ done: 3, failed: 2, total: 3 });

  faults = {};
  const second = await job();
  expect([second.ok, statuses(second)]).toEqual([false, ['already_done', 'done', 'uncertain']]);
  expect(second.results[2].error.message).toMatch(/"d2".*retryUncertain.*504/);
  const third = await job({ retryUncertain: true });
  expect([third.ok, statuses(third)]).toEqual([true, ['already_done', 'already_done', 'done']]);
  expect(sent.sort()).toEqual(['d0', 'd1', 'd1', 'd2', 'd2']);
  expect(statuses(await job({ name: 'another' }))).toEqual(['done', 'done', 'done']);
});

test('a dry run sends and stores nothing, and shows what would run', async () => {
  const { job, sent, folder } = await bulkJob();
  expect(await job({ dryRun: true })).toEqual({
    ok: true,
    results: devices(3).map((key) => ({ key, status: 'planned' })),
  });
  expect([sent, readdirSync(folder)]).toEqual([[], []]);
  await job({ items: ['d1'] });
  expect(keysOf(await job({ dryRun: true }), 'planned')).toEqual(['d0', 'd2']);
});

test.each([
  ['a refusal', 'failed', (call, options) => call('refused', options)],
  [
    'a refusal, with options of its own',
    'failed',
    (call, options) => call('refused', { ...options, timeoutMs: 9e4 }),
  ],
  [
    'a refusal, after its options were spread into a log line',
    'failed',
    (call, options) => call('refused', JSON.stringify({ ...options }) && options),
  ],
  ['a refusal, with onEnd alone', 'failed', (call, { onEnd }) => call('refused', { onEnd })],
  [
    'a refusal, with a wrapped onEnd',
    'failed',
    (call, { onEnd }) => call('refused', { onEnd: (end) => onEnd(end) }),
  ],
  [
    'a refusal beside a slow change, with onEnd alone',
    'uncertain',
    (call, { onEnd }) => Promise.all([call('slow', { onEnd }), call('refused', { onEnd })]),
  ],
  ['input that the client refuses', 'failed', (call, options) => call('', options)],
  [
    'a change, then a refusal',
    'uncertain',
    (call, options) => call('ok', options).then(() => call('refused', options)),
  ],
  [
    'a refusal beside a slow change',
    'uncertain',
    (call, options) => Promise.all([call('slow', options), call('refused', options)]),
  ],
  ['calls that were not given the options', 'uncertain', (call) => call('ok').then(() => call('refused'))],
  ['an error of its own', 'uncertain', () => Promise.reject(new Error('the ticket system is down'))],
  ['a thrown undefined', 'uncertain', () => Promise.reject()],
])('a run that ends in %s is %s', async (_name, status, act) => {
  const slow = gate();
  const { job, restart } = await bulkJob((device) => ({ refused: 403, slow: slow.opened })[device]);
  expect(statuses(await job({ items: ['d0'], run: (_device, options) => act(restart, options) }))).toEqual([
    status,
  ]);
  slow.open();
});

test('reads before a refused write leave the item safe to retry', async () => {
  const { job, client, restart } = await bulkJob((device) => (device === 'd0' ? 403 : undefined));
  const run = (device, options) =>
    client.devices.listActions('any', options).then(() => restart(device, options));
  expect(statuses(await job({ run }))).toEqual(['failed', 'done', 'done']);
});

describe('items', () => {
  test('a repeated key in an array is refused before anything is sent', async () => {
    const { job, sent } = await bulkJob();
    const error = await failure(job({ items: ['d0', 'd1', 'd0'] }));
    expect([error.code, sent]).toEqual(['input_validation', []]);
    expect(error.message).toContain('"d0" for two items');
  });

  test.each([
    ['repeats a key', () => 'd0', '"d0" for two items'],
    ['has no key', () => undefined, 'the key of item 3 is required'],
    ['throws', () => Promise.reject(new Error('a list failed')), 'a list failed'],
  ])('a stream that %s ends there, and what came before is done and reported', async (_name, third, text) => {
    const { job, sent } = await bulkJob();
    async function* items() {
      yield* ['d0', 'd1'];
      yield third();
      yield 'd3';
    }
    const report = await job({ items: items(), key: (item) => item });
    expect([report.ok, statuses(report), sent.sort()]).toEqual([false, ['done', 'done'], ['d0', 'd1']]);
    expect(report.error.message).toContain(text);
  });

  test('names and keys of any text stay apart', async () => {
    const { job, record } = await bulkJob();
    const texts = [
      'a',
      'A',
      'a:b',
      '../a',
      '__proto__',
      'a","attempt","a',
      '\0',
      '\ud800',
      '\ud801',
      'é'.repeat(5000),
    ];
    for (const name of texts) {
      const report = await job({ name, items: texts.values(), run() {} });
      expect(keysOf(report, 'done')).toEqual(texts);
      expect((await readBulkRecord({ ...record, name })).map(({ key }) => key).sort()).toEqual(
        texts.toSorted(),
      );
    }
  });

  test.each([
    [{ items: 'd0' }, 'items must be an array'],
    [{ items: Promise.resolve([]) }, 'await it first'],
    [{ store: new Map() }, 'store must be a store'],
    [{ name: '' }, 'name must not be empty'],
    [{ key: () => 7 }, 'the key of item 1 must be of type string'],
  ])('refuses %j', async (options, text) => {
    expect((await failure((await bulkJob()).job(options))).message).toContain(text);
  });
});

describe('two runs at once', () => {
  test('share the work, retries included, and each reports all of it', async () => {
    let status = 403;
    const { job, sent } = await bulkJob(() => status);
    const items = devices(60);
    await job({ items: items.slice(0, 30) });
    sent.length = 0;
    status = 200;
    const reports = await Promise.all([job({ items }), job({ items })]);
    expect(sent.sort()).toEqual(items.toSorted());
    expect(reports.flatMap((report) => keysOf(report, 'done')).sort()).toEqual(sent);
    for (const { ok, results } of reports) expect([ok, results.length]).toEqual([true, 60]);
  });

  test('an item that a live run is sending is waited for, even with retryUncertain, and holds up no other', async () => {
    const reply = gate();
    const { job, sent } = await bulkJob((device) => (device === 'd0' ? reply.opened : undefined));
    const first = job({ items: ['d0'] });
    await until(() => sent.length === 1);
    const second = job({ retryUncertain: true, concurrency: 1 });
    await until(() => sent.length === 3);
    reply.open();
    expect([statuses(await first), statuses(await second), sent]).toEqual([
      ['done'],
      ['already_done', 'done', 'done'],
      devices(3),
    ]);
  });

  test('that wait is announced, and has a limit', async () => {
    const { job, record, sent } = await bulkJob();
    await plantRunning(record, 'd0');
    const waits = [];
    const report = await job({
      leaseMs: 100,
      maxOutageMs: 0,
      onWait: (ended) => waits.push(ended),
      dryRun: true,
    });
    expect(report).toMatchObject({
      ok: false,
      error: { code: 'timeout', message: expect.stringContaining('"d0"') },
    });
    expect([await Promise.all(waits), sent]).toEqual([[undefined], []]);
  });
});

test('a write that run does not await is waited for, and its failure is not recorded as done', async () => {
  const { job, restart } = await bulkJob((device) => ({ d1: 403, d2: 504 })[device]);
  const run = (device, options) => void restart(device, { ...options }).catch(() => {});
  expect(statuses(await job({ run }))).toEqual(['done', 'failed', 'uncertain']);
});
