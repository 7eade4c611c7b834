import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { fileStore } from 'workspace-security-sdk/stores';
import { tenantKey } from '../../src/cli/connect.js';
import { times, until } from '../support/setup.js';
import { atRequest, sink, systemError, tenant } from './support.js';

const FEED = 'export audit-logs --job default';
const LINE = `${FEED} --format jsonl`;
const numbersIn = (text) => [...text.matchAll(/"number":(\d+)/g)].map(([, number]) => Number(number));
const ascending = (numbers) => numbers.toSorted((a, b) => a - b);

/** Three customers, whose records are numbered from 0 to 1799. */
async function withLogs() {
  const service = await tenant();
  for (const n of [0, 1, 2])
    service.mock.workspace(`customer-${n + 1}`).auditLog = times(600, (at) => ({ number: n * 600 + at }));
  return service;
}

test('a second run gives only what is new, and another job or --full gives all', async () => {
  const { json, mock } = await tenant();
  const count = async (flags = '') => (await json(FEED + flags)).records.length;
  expect([await count(), await count()]).toEqual([15, 0]);
  mock.workspace('msp').auditLog.push({ subject: 'new' });
  expect((await json(FEED)).records).toMatchObject([{ workspaceId: 'msp', record: { subject: 'new' } }]);
  expect((await json('export audit-logs --job siem --customer customer-1')).records).toHaveLength(5);
  expect(await count(' --full')).toBe(16);
  expect((await json('export tickets --job psa --all')).records).toHaveLength(6);
});

test.each([
  ['table', (text) => text.slice(text.indexOf('{'))],
  ['csv', (text) => Papa.parse(text, { header: true }).data[0].record],
])('a record is complete in %s', async (format, cellOf) => {
  const { cli, mock } = await tenant({ customers: 1 });
  const record = { text: `${'long  '.repeat(200)}\n\x9b\u202e`, nested: { list: [1, { a: null }] } };
  mock.workspace('customer-1').auditLog = [record];
  expect(JSON.parse(cellOf((await cli(`${FEED} --format ${format}`)).stdout))).toEqual(record);
});

test.each([
  ['EPIPE', 1, /^.*--full.*--output.*\n$/],
  ['ENOSPC', 1, /^.*ENOSPC.*\n$/],
])('what %s kept from being written comes in the next run', async (cause, code, stderr) => {
  const { cli } = await withLogs();
  let writes = 0;
  const stdout = sink((_, done) => done(++writes > 1 ? systemError(cause) : undefined));
  const first = await cli(LINE, { stdout });
  expect(first).toMatchObject({ code, stderr: expect.stringMatching(stderr) });
  // The batch that was cut comes again, line for line.
  const lines = new Set((first.stdout + (await cli(LINE)).stdout).split('\n'));
  expect(ascending(numbersIn([...lines].join()))).toEqual(times(1800, (n) => n));
});

test('after Ctrl-C the same line prints the rest, and nothing twice', async () => {
  const { cli, mock } = await withLogs();
  const stop = new AbortController();
  atRequest(mock, 'auditLogs.search', 6, () => stop.abort());
  const first = await cli(LINE, { signal: stop.signal });
  expect([first.code, first.stderr.split('\n').length]).toEqual([130, 3]);
  expect(ascending(numbersIn(first.stdout + (await cli(LINE)).stdout))).toEqual(times(1800, (n) => n));
});

test('a customer that fails is reported, and is exported by the next run', async () => {
  const { json, mock } = await tenant();
  mock.inject({ operation: 'auditLogs.search', workspace: 'customer-2', status: 403 });
  const { code, records, stderr } = await json(FEED);
  expect([code, records.length, (await json(FEED)).records.length]).toEqual([1, 10, 5]);
  expect(stderr).toMatch(/^Alpine Logistics \(customer-2\): .*403.*\n$/);
});

test.each(['--sort key', '--fields subject'])('%s is refused before the checkpoint moves', async (flags) => {
  const { cli, json } = await tenant();
  expect(await cli(`${FEED} ${flags}`)).toMatchObject({ code: 2, stdout: '' });
  expect((await json(FEED)).records).toHaveLength(15);
});

test('--below gives the customers of one reseller', async () => {
  const { json, mock } = await tenant({ customers: 6, channels: 1 });
  const below = [...mock.workspaces.values()].filter(({ parentId }) => parentId === 'channel-1');
  const { code, records } = await json(`${FEED} --below channel-1`);
  expect([code, below.length > 0]).toEqual([0, true]);
  expect(new Set(records.map(({ workspaceId }) => workspaceId))).toEqual(new Set(below.map(({ id }) => id)));
});

describe('a preview', () => {
  test.each([
    ['with --preview', `${LINE} --preview`, false],
    ['on a terminal', LINE, true],
  ])('%s shows what the next export gives', async (_, line, isTTY) => {
    const { cli, mock } = await tenant({ customers: 1 });
    await cli(LINE);
    mock.workspace('customer-1').auditLog.push({ number: 7 });
    const preview = await cli(line, { stdout: Object.assign(sink(), { isTTY }) });
    expect([preview.code, numbersIn(preview.stdout)]).toEqual([0, [7]]);
    expect(preview.stderr).toContain(isTTY ? '--output' : '--preview');
    expect((await cli(LINE)).stdout).toBe(preview.stdout);
  });

  test('into head ends quietly', async () => {
    const { cli } = await tenant();
    const stdout = sink((_, done) => done(systemError('EPIPE')));
    expect(await cli(`${LINE} --preview`, { stdout })).toMatchObject({ code: 0, stderr: '' });
  });
});

test.each([
  ['empty', () => ''],
  ['zeroed', (bytes) => Buffer.alloc(bytes.length)],
  ['cut', (bytes) => bytes.subarray(0, 50)],
])('after a checkpoint that is %s, the export says once that it starts over', async (_, damage) => {
  const { json, folder } = await tenant({ customers: 1 });
  await json(FEED);
  const files = readdirSync(join(folder, 'state'), { recursive: true, withFileTypes: true });
  for (const file of files.filter((each) => each.isFile())) {
    const path = join(file.parentPath, file.name);
    if (readFileSync(path, 'utf8').includes('checkpoint')) writeFileSync(path, damage(readFileSync(path)));
  }
  const [again, next] = [await json(FEED), await json(FEED)];
  expect([again.code, again.records.length]).toEqual([0, 5]);
  expect(again.stderr).toMatch(/customer-1.*checkpoint/);
  expect(next).toMatchObject({ code: 0, records: [], stderr: '' });
});

describe('a reader that stalls', () => {
  /** Starts an export of one customer whose reader takes nothing until `resume`. The test moves the clocks. */
  async function stalled() {
    const service = await tenant({ customers: 1 });
    const toFake = ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date', 'performance'];
    vi.useFakeTimers({ toFake, shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const waiting = [];
    const [stdout, stderr] = [sink((_, done) => waiting.push(done)), sink()];
    const first = service.cli(`${LINE} --customer customer-1`, { stdout, stderr });
    await until(() => waiting.length > 0);
    return { ...service, first, stderr, resume: () => waiting[0]() };
  }

  /** In steps, so that leases are renewed on the way. */
  async function pass(seconds) {
    for (let second = 0; second < seconds; second++) {
      await vi.advanceTimersByTimeAsync(1000);
      await new Promise(setImmediate);
    }
  }

  test('is reported after five seconds, and fails the run at the deadline, which frees its workspace', async () => {
    const { first, stderr, json } = await stalled();
    await pass(6);
    expect(stderr.text).toMatch(/^.+\n$/);
    await pass(115);
    expect(await first).toMatchObject({ code: 1, stderr: expect.stringContaining('2 minutes') });
    expect(await json(FEED)).toMatchObject({ code: 0, stderr: '', records: { length: 5 } });
  });

  test('makes another run wait, say so, and fail, while a preview goes ahead', async () => {
    const { first, resume, cli, json } = await stalled();
    expect((await json('export audit-logs --preview')).records).toHaveLength(5);
    const stderr = sink();
    const second = cli(`${LINE} --customer customer-1`, { stderr });
    await until(() => vi.advanceTimersByTime(200) && stderr.text.includes('Waiting'));
    await pass(73);
    expect(await second).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('skipped') });
    resume();
    expect((await first).code).toBe(0);
  });
});

describe('--fields', () => {
  test('that is misspelt is refused before anything is written', async () => {
    const { cli, folder } = await withLogs();
    const path = join(folder, 'audit.csv');
    const run = (fields) => cli(['export', 'audit-logs', '--output', path, '--fields', fields]);
    expect(await run('key,record.numbr')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^.*record\.numbr.*\n$/),
    });
    expect(existsSync(path)).toBe(false);
    expect((await run('key,record.number')).code).toBe(0);
    expect(Papa.parse(readFileSync(path, 'utf8').trim()).data).toHaveLength(1801);
  });

  test('may name what one record has, also after that one has expired', async () => {
    const { json, mock } = await withLogs();
    const { auditLog } = mock.workspace('customer-3');
    const line = `${FEED} --fields key,record.rare`;
    auditLog[0].rare = 'yes';
    expect(await json(line)).toMatchObject({ code: 0, stderr: '', records: { length: 1800 } });
    auditLog.splice(0, 600, { time: 2 });
    expect(await json(line)).toMatchObject({ code: 0, stderr: '', records: { length: 1 } });
  });

  test('may name what 0.2.0 had seen', async () => {
    const { json, folder, env } = await tenant();
    const state = fileStore(join(folder, 'state', tenantKey(SecurityApiClient.fromEnv({}, env))));
    await state.set('export-field:audit-logs:record.rare', JSON.parse('{"version":1}'));
    expect(await json(`${FEED} --fields record.rare`)).toMatchObject({ code: 0, stderr: '' });
  });

  test('may name a known field of a ticket that none has yet', async () => {
    const { cli, json, mock } = await tenant();
    for (const { tickets } of mock.workspaces.values()) tickets.length = 0;
    mock.addTicket('customer-1');
    const line = 'export tickets --job psa --fields id,change,record.ticketDetails.filesMetadata';
    expect((await cli(`${line}s`)).code).toBe(2);
    expect(await json(line)).toMatchObject({ code: 0, stderr: '', records: [{ change: 'new' }] });
  });
});

test('--skip-customer leaves out one customer, and keeps your own workspace', async () => {
  const { json, mock } = await tenant();
  mock.workspace('msp').auditLog.push({ subject: 'ours' });
  const { records } = await json(`${FEED} --skip-customer customer-2.example`);
  expect([...new Set(records.map(({ workspaceId }) => workspaceId))].sort()).toEqual([
    'customer-1',
    'customer-3',
    'msp',
  ]);
  expect((await json(FEED)).records).toMatchObject(times(5, () => ({ customer: 'Alpine Logistics' })));
});
