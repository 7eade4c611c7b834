import { setImmediate as nextTurn } from 'node:timers/promises';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { sink, systemError, tenant } from './support.js';

const FORMATS = ['table', 'csv', 'json', 'jsonl'];
const HOSTILE = '=1+1\x1b[2J\r\x9b1A\u202e\u2028';
const CONTROLS = /(?!\r?\n)[\p{Cc}\p{Bidi_Control}\u2028]/u;
const csvRows = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;

test('list reads your own workspace, the customers named, or all below yours', async () => {
  const { json } = await tenant({ customers: 5, channels: 1 });
  const owners = async (flags) =>
    (await json(['list', 'admins', ...flags])).records.map(({ workspaceId }) => workspaceId);
  expect(await owners([])).toEqual(['msp']);
  expect(await owners(['--customer', 'CUSTOMER-5.example'])).toEqual(['customer-5']);
  expect((await owners(['--customer', 'harbor dental', '--customer', 'customer-2'])).sort()).toEqual([
    'customer-1',
    'customer-2',
  ]);
  expect(new Set(await owners(['--all'])).size).toBe(6);
});

test('a table lines up wide letters, and shows times as dates', async () => {
  const { cli, mock } = await tenant({ customers: 1, ticketsPerCustomer: 1 });
  mock.workspace('customer-1').displayName = '東京歯科医院';
  Object.assign(mock.workspace('customer-1').tickets[0], { id: 't1', creationTime: Date.UTC(2026, 10, 3) });
  expect(
    (
      await cli('list tickets --all --fields customer,workspaceId,id,ticketType,creationTime,processed')
    ).stdout.split('\n'),
  ).toEqual([
    'customer      workspaceId  id  ticketType     creationTime              processed',
    '東京歯科医院  customer-1   t1  emailPhishing  2026-11-03T00:00:00.000Z  false',
    '',
  ]);
});

test.each([
  ['table', 'customer  workspaceId  id  email  name  protectedUser\n'],
  ['csv', '\uFEFFcustomer,workspaceId,id,email,name,protectedUser\r\n'],
  ['json', '[]\n'],
  ['jsonl', ''],
])('an empty list in %s', async (format, stdout) => {
  const { cli } = await tenant();
  expect(await cli(`list users --format ${format}`)).toEqual({
    code: 0,
    stdout,
    stderr: expect.stringContaining('--all'),
  });
});

test.each([
  ['table', (text) => text.trimEnd().split('\n').slice(1)],
  ['csv', csvRows],
  ['json', JSON.parse],
  [
    'jsonl',
    (text) =>
      text
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
  ],
])('a long list in %s has each record once, though a customer fails midway', async (format, parse) => {
  const { cli, mock } = await tenant({ customers: 2, usersPerCustomer: 550 });
  mock.inject({ operation: 'users.list', workspace: 'customer-2', skip: 1, status: 403, times: 9 });
  const { code, stdout, stderr } = await cli(`list users --all --format ${format}`);
  const records = parse(stdout).map((record) => JSON.stringify(record));
  expect([code, records.length, new Set(records).size]).toEqual([1, 1050, 1050]);
  expect(stderr).toMatch(/^Alpine Logistics \(customer-2\): .*403.*\n$/);
});

test.each(FORMATS)('%s waits for a slow reader, and ends quietly when it leaves', async (format) => {
  const { cli, mock } = await tenant({ customers: 1, usersPerCustomer: 10_000 });
  let writes = 0;
  const stdout = sink(async (text, done) => {
    await nextTurn();
    expect(stdout.writableLength).toBe(Buffer.byteLength(text));
    done(++writes > 2 ? systemError('EPIPE') : undefined);
  });
  expect(await cli(`list users --all --format ${format}`, { stdout })).toMatchObject({ code: 0, stderr: '' });
  expect(mock.requests.filter(({ operation }) => operation === 'users.list').length).toBeLessThan(20);
});

test('a full disk is a failure', async () => {
  const { cli } = await tenant();
  const stdout = sink((_, done) => done(systemError('ENOSPC')));
  expect(await cli('list users --all --format json', { stdout })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Cannot write the results \(ENOSPC\).*\n$/),
  });
});

test.each(FORMATS)('text from the service cannot move the cursor in %s', async (format) => {
  const { cli, mock, file } = await tenant({ usageReach: 'own' });
  for (const id of ['customer-1', 'customer-2']) mock.workspace(id).displayName = HOSTILE;
  mock.inject({ workspace: 'customer-2', status: 403, body: { title: HOSTILE }, times: 99 });
  const baseline = file('baseline.json', '{"baseline":{"admins":["ops@msp.example"]}}');
  for (const line of ['list users --all', 'usage --month 2026-11', `baseline ${baseline}`]) {
    const { stdout, stderr } = await cli(`${line} --format ${format}`);
    for (const text of [stdout, stderr]) {
      expect(text).toContain('=1+1');
      expect(text).not.toMatch(CONTROLS);
    }
  }
});

test('such text is whole in JSON, and no formula in CSV', async () => {
  const { cli, json, mock } = await tenant({ customers: 1 });
  mock.workspace('customer-1').displayName = HOSTILE;
  expect((await json('customers')).records[0].customer).toBe(HOSTILE);
  expect(csvRows((await cli('customers --format csv')).stdout)[0].customer).toMatch(/^'=1\+1/);
});

test('check fails on a reply of another shape', async () => {
  const { json, cli, mock } = await tenant();
  expect(await cli('check')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('The contract holds'),
  });
  mock.inject({ operation: 'subscriptions.get', rewrite: () => ({ bundles: 7 }) });
  const { code, records } = await json('check');
  expect([code, records.find(({ operation }) => operation === 'subscriptions.get').status]).toEqual([
    1,
    'differs',
  ]);
});
