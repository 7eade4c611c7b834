import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { atRequest, tenant, terminal } from './support.js';

const STOP = 'subscriptions.stop';
const ARCHIVE = 'workspaces.archive';
const FILES = ['audit-logs', 'devices', 'offboarding', 'tickets', 'usage', 'users'].map(
  (name) => `${name}.json`,
);

const read = (folder, name) => JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));

async function setUp(options) {
  const service = await tenant(options);
  const keep = join(service.folder, 'former', 'customers');
  const line = (customer = 'Harbor Dental', confirm = 'Customer-1.example') => [
    ...['offboard', '--customer', customer, '--keep', keep],
    ...['--confirm', confirm, '--apply'],
  ];
  return {
    ...service,
    keep,
    line,
    customer: service.mock.workspace('customer-1'),
    sent: () => service.writes().map(({ operation }) => operation),
    async offboard(host) {
      const { records, ...result } = await service.json(line(), host);
      return { ...result, ...records[0] };
    },
  };
}

test('without --apply it shows what will be lost, and neither saves nor changes anything', async () => {
  const { json, line, keep, sent } = await setUp();
  const { code, records, stderr } = await json(line().slice(0, -1));
  expect([code, records]).toMatchObject([
    0,
    [{ status: 'planned', users: 5, devices: 4, tickets: 2, auditLogs: 5 }],
  ]);
  expect(stderr).toMatch(/admin@customer-1.example.*--confirm customer-1.example/s);
  expect([existsSync(keep), sent()]).toEqual([false, []]);
});

test('the files are complete before the stop is sent, and billing keeps the name', async () => {
  const { mock, json, keep, customer, offboard, sent } = await setUp({
    usersPerCustomer: (n) => (n ? 1 : 1001),
  });
  const atStop = [];
  atRequest(mock, STOP, 1, () => {
    const folder = join(keep, readdirSync(keep)[0]);
    atStop.push(
      readdirSync(folder).sort(),
      read(folder, 'users').map(({ id }) => id),
    );
  });
  const { code, status, savedTo } = await offboard();
  expect([code, status, sent()]).toEqual([0, 'done', [STOP, ARCHIVE]]);
  expect(atStop).toEqual([FILES, customer.users.map(({ id }) => id)]);
  expect(['devices', 'tickets', 'audit-logs'].map((name) => read(savedTo, name).length)).toEqual([4, 2, 20]);
  expect(read(savedTo, 'usage').at(-1).users.protectedUsers).toBe(1001);

  const { records } = await json(`usage --month ${new Date().toJSON().slice(0, 7)}`);
  expect(records.at(-1)).toMatchObject({
    name: 'Harbor Dental',
    domain: 'customer-1.example',
    archived: true,
  });
});

test('a rerun after the archive is already_done, by name, domain or id', async () => {
  const { json, line, keep, offboard, sent } = await setUp();
  const { savedTo } = await offboard();
  for (const text of ['harbor dental', 'customer-1.example', 'customer-1'])
    expect(await json(line(text))).toMatchObject({ code: 0, records: [{ status: 'already_done', savedTo }] });
  expect([readdirSync(keep).length, sent()]).toEqual([1, [STOP, ARCHIVE]]);
});

test('a terminal shows the counts and asks, unless --yes', async () => {
  const { cli, env, line, keep, sent } = await setUp();
  const answeringNo = () => ({ ...terminal('n\n'), env: { ...env, TERM: 'dumb' } });
  const { code, stderr } = await cli(line(), answeringNo());
  expect([code, existsSync(keep), sent()]).toEqual([1, false, []]);
  expect(stderr).toMatch(/Harbor Dental.* 5\b.* 4\b/);
  expect([(await cli([...line(), '--yes'], answeringNo())).code, sent()]).toEqual([0, [STOP, ARCHIVE]]);
});

test('--confirm takes the domain in either spelling', async () => {
  const { cli, customer, line } = await setUp();
  customer.domain = 'xn--mller-kva.example';
  expect((await cli(line('müller.example', 'Müller.example'))).code).toBe(0);
});

test('a wrong call changes nothing, with exit 2', async () => {
  const { cli, line, keep, file, sent } = await setUp({ customers: 5, channels: 1 });
  for (const [words, fact] of [
    [line().toSpliced(3, 2), '--keep'],
    [line().toSpliced(5, 2), '--confirm'],
    [line('customer-2'), 'customer-2.example'],
    [line('nobody.example', 'nobody.example'), 'nobody.example'],
    [line('channel-1', 'channel-1.example'), 'Reseller 1'],
    [line('msp', 'msp.example'), 'Example MSP'],
    [line().with(4, file('a-file', '')), 'a-file'],
  ])
    expect(await cli(words)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(fact) });
  expect([existsSync(keep), sent()]).toEqual([false, []]);
});

test('if a list, the folder or the name cannot be saved, nothing changes', async () => {
  const { mock, folder, file, cli, line, offboard, sent } = await setUp();
  mock.inject({ operation: 'auditLogs.search', status: 403 });
  expect(await offboard()).toMatchObject({ code: 1, status: 'failed', users: null, savedTo: null });

  atRequest(mock, 'users.list', 1, () => file('former', 'a file, where the folder should be'));
  expect(await cli(line())).toMatchObject({ code: 2, stderr: expect.stringContaining('former') });

  for (const name of ['former', 'state']) rmSync(join(folder, name), { recursive: true, force: true });
  file('state', 'a file, where the folder should be');
  expect(await cli(line())).toMatchObject({
    code: expect.toBeOneOf([1, 2]),
    stderr: expect.stringContaining('state'),
  });
  expect(sent()).toEqual([]);
});

test('after a refused archive, the rerun keeps the first copy and stops nothing twice', async () => {
  const { mock, keep, customer, offboard, sent } = await setUp();
  mock.inject({ operation: ARCHIVE, status: 403 });
  const first = await offboard();
  expect(first).toMatchObject({ code: 1, status: 'failed' });
  customer.devices = [];

  const second = await offboard();
  expect(second).toMatchObject({ code: 0, status: 'done', savedTo: first.savedTo });
  expect([read(first.savedTo, 'devices').length, readdirSync(keep).length]).toEqual([4, 2]);
  expect([sent(), (await offboard()).savedTo]).toEqual([[STOP, ARCHIVE, ARCHIVE], first.savedTo]);
});

test('with the state lost, savedTo still names the copy from before the stop', async () => {
  const { mock, folder, offboard } = await setUp();
  mock.inject({ operation: ARCHIVE, status: 403 });
  const { savedTo } = await offboard();
  for (const status of ['done', 'already_done']) {
    rmSync(join(folder, 'state'), { recursive: true });
    expect(await offboard()).toMatchObject({ code: 0, status, savedTo });
  }
});

test('a baseline creates an offboarded customer again only with --recreate', async () => {
  const { json, file, offboard, sent } = await setUp();
  await offboard();
  const line = `baseline ${file('c.csv', 'Domain,Company,Admin email\ncustomer-1.example,Harbor,it@h.example\n')} --apply`;
  expect(await json(line)).toMatchObject({
    code: 1,
    records: [{ action: 'create_workspace', status: 'refused' }],
    stderr: expect.stringContaining('--recreate customer-1.example'),
  });
  expect([(await json(`${line} --recreate customer-1.example`)).code, sent()]).toEqual([
    0,
    [STOP, ARCHIVE, 'workspaces.create'],
  ]);
});

test('a lost reply is settled by looking, in this run or the next', async () => {
  const { mock, offboard, sent } = await setUp();
  for (const operation of [STOP, ARCHIVE]) mock.inject({ operation, network: 'reset', afterActing: true });
  mock.inject({ operation: 'workspaces.search', when: () => sent().length > 0, status: 403 });
  expect(await offboard()).toMatchObject({ code: 1, status: 'uncertain' });
  expect(await offboard()).toMatchObject({ code: 0, status: 'already_done' });
  expect(sent()).toEqual([STOP, ARCHIVE]);
});

test('Ctrl-C lets the stop finish and sends no archive, and the rerun finishes', async () => {
  const { mock, offboard, sent } = await setUp();
  const stop = new AbortController();
  atRequest(mock, STOP, 1, () => stop.abort());
  expect([await offboard({ signal: stop.signal }), sent()]).toMatchObject([
    { code: 130, status: 'not_attempted' },
    [STOP],
  ]);
  expect([await offboard(), sent()]).toMatchObject([{ code: 0, status: 'done' }, [STOP, ARCHIVE]]);
});

test('a saved customer is not taken for archived while its channel cannot be searched', async () => {
  const { mock, cli, line } = await setUp({ customers: 5, channels: 1 });
  const words = line('customer-5', 'customer-5.example');
  expect((await cli(words)).code).toBe(0);
  mock.inject({ operation: 'workspaces.search', workspace: 'channel-1', status: 403, times: Infinity });
  expect((await cli(words)).code).toBe(1);
});

test('offboarding.json at version 1 is read, by its own tenant only', async () => {
  const { cli, env, file, line } = await setUp();
  const manifest = (baseUrl) => `{
  "version": 1,
  "baseUrl": "${baseUrl}",
  "mspWorkspaceId": "msp",
  "savedAt": "2026-11-30T09:15:00.000Z",
  "workspace": { "id": "w9", "displayName": "Acme", "domain": "acme.example" }
}`;
  file('former/customers/notes.txt', 'not a copy');
  file('former/customers/acme/offboarding.json', manifest('https://other.invalid'));
  expect((await cli(line('Acme', 'acme.example'))).code).toBe(2);
  file('former/customers/acme/offboarding.json', manifest(env.SECURITY_API_BASE_URL));
  expect((await cli(line('Acme', 'acme.example'))).code).toBe(0);
});
