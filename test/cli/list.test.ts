import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { naming } from '../support/naming.js';
import { tenant } from './support.js';

const HOUR = 3_600_000;
const ids = ({ records }) => records.map(({ id }) => id);

async function withTickets() {
  const service = await tenant({ customers: 1 });
  const ticket = (id, ticketType, hoursAgo, isClosed) => ({
    id,
    ticketType,
    creationTime: Date.now() - hoursAgo * HOUR,
    processedTime: isClosed ? Date.now() : undefined,
    ticketDetails: { affectedUser: `${id}@acme.example` },
    actions: [],
  });
  service.mock.workspace('customer-1').tickets = [
    ticket('week', 'emailPhishing', 200, false),
    ticket('hour', 'malwareOnDevice', 1, false),
    ticket('closed', 'emailPhishing', 2, true),
  ];
  return service;
}

test.each([
  ['--open', ['week', 'hour']],
  ['--type EMAILPHISHING', ['week', 'closed']],
  ['--type mal* --type emailPhishing --open', ['week', 'hour']],
  ['--type malwareOnDevice,emailPhishing --open', ['week', 'hour']],
  ['--since 24h', ['hour', 'closed']],
  ['--since 9d --open', ['week', 'hour']],
  ['--since 2020-01-01', ['week', 'hour', 'closed']],
  ['--sort creationTime', ['week', 'closed', 'hour']],
  ['--sort -creationTime', ['hour', 'closed', 'week']],
  ['--sort ticketDetails.affectedUser', ['closed', 'hour', 'week']],
])('list tickets %s gives %j', async (flags, expected) => {
  const { json } = await withTickets();
  expect(ids(await json(`list tickets --all ${flags}`))).toEqual(expected);
});

test.each([
  '--since 9',
  '--since yesterday',
  '--since 2026-02-30',
  '--since 01/02/2026',
  '--since 2999-01-01',
  '--os windows',
])('list tickets %s is a wrong call', async (flags) => {
  const { cli } = await tenant();
  expect(await cli(`list tickets --all ${flags}`)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(flags.split(' ')[0]),
  });
});

test.each(['users', 'devices', 'tickets', 'admins'])(
  'each column of %s is a field at the top of the JSON record',
  async (kind) => {
    const { cli, json, mock } = await tenant({ customers: 1 });
    Object.assign(mock.workspace('customer-1').admins[0], { firstName: 'A', lastName: 'B' });
    const columns = (await cli(`list ${kind} --all`)).stdout.split('\n')[0].split(/ +/);
    expect(Object.keys((await json(`list ${kind} --all`)).records[0])).toEqual(
      expect.arrayContaining(columns),
    );
  },
);

test('a record that lacks the field of a filter is counted in a note', async () => {
  const { json, mock } = await withTickets();
  mock.inject({
    operation: 'tickets.list',
    rewrite: (body) => ({ ...body, items: body.items.map((item, at) => (at > 0 ? { id: item.id } : item)) }),
  });
  const result = await json('list tickets --all --open');
  expect([result.code, ids(result)]).toEqual([0, ['week']]);
  expect(result.stderr).toMatch(naming('2 --open processed'));
});

test('--email holds even if the service ignores its own filter', async () => {
  const { json, mock } = await tenant({ customers: 1 });
  const items = ['bo@acme.example', 'JIMBO@acme.example', 'Bo@Acme.example'].map((email, id) => ({
    id: String(id),
    email,
  }));
  mock.inject({ operation: 'users.list', times: 2, status: 200, body: { items, totalElements: 3 } });
  expect(ids(await json('list users --all --email bo@acme.example'))).toEqual(['0', '2']);
  expect(ids(await json('list users --all --email jim'))).toEqual(['1']);
});

test('--unprotected and --fields choose rows and columns', async () => {
  const { cli, mock } = await tenant({ customers: 1 });
  const { users } = mock.workspace('customer-1');
  for (const user of users) user.protectedUser = user !== users[1];
  const { stdout } = await cli('list users --all --unprotected --fields email,protectedUser --format jsonl');
  expect(JSON.parse(stdout)).toEqual({ email: users[1].email, protectedUser: false });
});

test.each(['--fields', '--sort'])('a misspelt %s fails, and names the fields', async (flag) => {
  const { cli } = await tenant();
  expect(await cli(`list devices --all ${flag} hostName`)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(naming('hostName hostname')),
  });
});

test('a nested field that no record has today is only a note', async () => {
  const { cli } = await withTickets();
  expect(await cli('list tickets --all --open --fields id,ticketDetails.processedTime')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('ticketDetails.processedTime'),
  });
});

test('the ending of --output chooses the format', async () => {
  const { cli, folder } = await withTickets();
  const path = join(folder, 'open.CSV');
  const line = `list tickets --all --open --fields id,ticketDetails.affectedUser --csv-delimiter ; --output ${path}`;
  expect(await cli(line)).toMatchObject({ code: 0, stdout: '' });
  expect(readFileSync(path, 'utf8').split('\r\n').slice(0, 2)).toEqual([
    '\uFEFFid;ticketDetails.affectedUser',
    'week;week@acme.example',
  ]);
});

test.each(['table', 'csv', 'json'])('webhooks in %s have no secret, header value or path', async (format) => {
  const { cli, mock } = await tenant({ customers: 1 });
  mock.workspace('customer-1').webhooks.push({
    id: 'hook',
    name: 'SIEM',
    status: 'enabled',
    applyToAllDescendants: false,
    url: 'https://user:hunter1@siem.example/hunter2?key=hunter3',
    secret: 'hunter4',
    headers: { Authorization: 'hunter5' },
    triggers: ['workspaceCreated.v1'],
    created: 0,
    updated: 0,
  });
  const { stdout } = await cli(`list webhooks --all --format ${format}`);
  expect(stdout).toContain('siem.example');
  expect(stdout).not.toContain('hunter');
});

test("--below lists one reseller's customers", async () => {
  const { json, mock } = await tenant({ customers: 10, channels: 1 });
  const { records } = await json('list users --below channel-1');
  const below = [...mock.workspaces.values()].filter(({ parentId }) => parentId === 'channel-1');
  expect(below.length).toBeGreaterThan(0);
  expect(new Set(records.map(({ workspaceId }) => workspaceId))).toEqual(new Set(below.map(({ id }) => id)));
});

test("a ticket's default columns show who it affects, and the subject", async () => {
  const { cli } = await withTickets();
  const [header, first] = (await cli('list tickets --all')).stdout.split('\n');
  expect(header).toMatch(/affectedUser +subject/);
  expect(first).toContain('week@acme.example');
});

test('one date as --since and --until gives that day of the audit log, with every field', async () => {
  const { cli, mock } = await tenant({ customers: 2 });
  const at = (time, more) => ({ time: Date.parse(time), subType: 'userProtected', ...more });
  mock.workspace('customer-1').auditLog = [at('2025-11-03T23:59Z'), at('2025-11-04T00:00Z', { who: 'kim' })];
  mock.workspace('customer-2').auditLog = [at('2025-11-04T23:59Z', { why: 'new' }), at('2025-11-05T00:00Z')];
  const { code, stdout } = await cli('list audit-logs --all --since 2025-11-04 --until 2025-11-04');
  const [header, ...rows] = stdout.trim().split('\n');
  expect([code, rows.length]).toEqual([0, 2]);
  expect(header).toMatch(naming('customer time who why'));
  expect(stdout).toMatch(naming('2025-11-04T00:00 2025-11-04T23:59 kim'));
});

test('an audit record with two times names --time-field', async () => {
  const { cli, mock } = await tenant({ customers: 1 });
  mock.workspace('customer-1').auditLog = [{ time: Date.now(), storedAt: Date.now() }];
  expect(await cli('list audit-logs --all --since 24h')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(naming('--time-field storedAt')),
  });
  expect((await cli('list audit-logs --all --since 24h --time-field storedAt')).code).toBe(0);
});
