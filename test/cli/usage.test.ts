import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { command, envText, tenant } from './support.js';

async function billed(options = {}) {
  const service = await tenant({ customers: 2, usageReach: 'own', ...options });
  const seats = { '2025-12-30': 4, '2026-01-10': 9, '2026-01-30': 6 };
  for (const id of ['customer-1', 'customer-2'])
    for (const [time, protectedUsers] of Object.entries(seats))
      service.mock.setUsage(id, { time, protectedUsers });
  return service;
}

test('the report takes the last day or the peak, and its CSV has every field', async () => {
  const { json, cli } = await billed();
  expect((await json('usage --month 2026-01')).records[0].protectedUsers).toBe(6);
  expect((await json('usage --month 2026-01 --pick peakPaid')).records[0].protectedUsers).toBe(9);
  expect((await cli('usage --month 2026-01 --format csv')).stdout).toMatch(
    /^\uFEFFworkspaceId,name,.*paidDays.*,protectableUsers,month,tooNew,note\r\n(.+\r\n){2}$/,
  );
});

test('--compare takes the month before, across a new year', async () => {
  const { records } = await (await billed()).json('usage --month 2026-01 --compare');
  expect(records[0]).toMatchObject({ status: 'changed', usersBefore: 4, usersAfter: 6 });
});

test('--reconcile gives 3 under --check, and names the flag for a file with other titles', async () => {
  const { json, cli, file } = await billed();
  const line = `usage --month 2026-01 --reconcile ${file('in.csv', 'Kunde;Qty\nHarbor Dental;6\nAlpine Logistics;5\n')}`;
  expect(await cli(line)).toMatchObject({ code: 2, stderr: expect.stringMatching(/in\.csv: .*--column/) });
  const { code, records } = await json(`${line} --column name=Kunde --check`);
  expect([code, ...records.map(({ status }) => status)]).toEqual([3, 'ok', 'under_billed']);
  expect((await cli(`${line} --column name=Kunde`)).code).toBe(0);
});

test('a customer that cannot be read is reported, and has a failed row', async () => {
  const { json, mock } = await billed();
  mock.inject({ workspace: 'customer-2', status: 403, times: 99 });
  const { code, records, stderr } = await json('usage --month 2026-01');
  expect([code, ...records.map(({ status }) => status)]).toEqual([1, 'ok', 'failed']);
  expect(stderr).toMatch(/^Alpine Logistics \(customer-2\): .*403/);
});

test('a month that is not over gives a warning', async () => {
  const { cli } = await billed();
  expect((await cli('usage --month 2999-01')).stderr).toContain('2999-01 is not over');
  expect((await cli('usage --month 2026-01')).stderr).toBe('');
});

test('with no option, trials and stopped customers are not billed, and the table notes demo mode', async () => {
  const { cli } = await tenant({ customers: 11, usageDays: 70 });
  const { code, stdout } = await cli('usage --month last');
  expect([code, stdout.match(/customer-\d+(?= +not_paid|.*demo mode)/g)]).toEqual([
    0,
    ['customer-7', 'customer-9', 'customer-11'],
  ]);
});

test('the table of --compare fits 120 columns, and its CSV has a column for each figure', async () => {
  const { cli, mock } = await billed();
  mock.workspace('customer-1').displayName = 'A name of thirty characters Co';
  mock.setUsage('customer-1', { time: '2025-12-31', protectedUsers: 1200, bundles: ['coroEssentials'] });
  mock.setUsage('customer-1', { time: '2026-01-31', protectedUsers: 1300, bundles: ['managedCoroComplete'] });
  const { stdout } = await cli('usage --month 2026-01 --compare');
  expect(stdout).toMatch(/1200 -> 1300 .*\+managedCoroComplete -coroEssentials/);
  expect(stdout).not.toMatch(/.{121}/);
  expect((await cli('usage --month 2026-01 --compare --format csv')).stdout).toMatch(
    /usersBefore,usersAfter.*1200,1300/s,
  );
});

const statuses = ({ records }) => records.map(({ status }) => status);
const ids = ({ records }) => records.map(({ workspaceId }) => workspaceId);

test('a peak is of the seats that are billed', async () => {
  const { json, mock, file } = await billed();
  mock.setUsage('customer-1', { time: '2026-01-20', protectedUsers: 1, devices: { windowsCount: 31 } });
  const line = 'usage --month 2026-01 --pick peak --seats protectedDevices --customer customer-1';
  expect((await json(line)).records).toMatchObject([{ protectedDevices: 31 }]);
  const invoices = file('in.csv', 'Customer,Qty\nHarbor Dental,5\n');
  expect(await json(`${line} --reconcile ${invoices} --check`)).toMatchObject({
    code: 3,
    records: [{ status: 'under_billed', used: 31 }],
  });
});

test('--month last is the month before in --time-zone', async () => {
  const { json } = await billed();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2026-01-31T23:30Z') });
  onTestFinished(() => vi.useRealTimers());
  const inUtc = await json('usage --month last');
  expect([inUtc.records[0].protectedUsers, inUtc.stderr]).toEqual([4, expect.stringContaining('2025-12')]);
  expect((await json('usage --month last --time-zone Europe/Berlin')).records[0].protectedUsers).toBe(6);
});

test('seats that are not known give exit 1, unless the customer is too new to have any', async () => {
  const { json, mock, file } = await billed({ customers: 3 });
  const invoices = file('in.csv', 'Customer,Qty\nHarbor Dental,6\nAlpine Logistics,6\n');
  const codes = async () => {
    const extras = ['', ' --compare', ` --reconcile ${invoices}`];
    const runs = await Promise.all(extras.map((extra) => json(`usage --month 2026-01${extra}`)));
    return runs.map(({ code, stderr }) => [code, stderr.includes('customer-3')]);
  };
  mock.workspace('customer-3').createdAt = Date.parse('2025-06-01');
  expect(await codes()).toEqual(Array(3).fill([1, true]));
  expect((await json(`usage --month 2026-01 --reconcile ${invoices} --check`)).code).toBe(3);
  for (const time of ['2026-01-31T15:00Z', '2026-02-10']) {
    mock.workspace('customer-3').createdAt = Date.parse(time);
    expect(await codes()).toEqual(Array(3).fill([0, false]));
  }
  mock.workspace('customer-3').createdAt = Date.parse('2026-01-31T15:00Z');
  const unchecked = file('new.csv', 'Workspace ID,Seats\ncustomer-3,2\n');
  expect((await json(`usage --month 2026-01 --reconcile ${unchecked}`)).code).toBe(1);
});

test('an ambiguous invoice line gives exit 1, even if its namesake is not chosen', async () => {
  const { json, mock, file } = await billed();
  mock.workspace('customer-2').displayName = 'Harbor Dental';
  const invoices = file('in.csv', 'Customer,Qty\nHarbor Dental,6\n');
  expect(await json(`usage --month 2026-01 --reconcile ${invoices} --customer customer-1`)).toMatchObject({
    code: 1,
    records: [{ status: 'ambiguous', workspaceId: 'customer-1' }],
  });
});

test('--only-differences leaves out what is ok', async () => {
  const { json, cli, file } = await billed();
  const invoices = file('in.csv', 'Customer,Qty\nHarbor Dental,6\nAlpine Logistics,5\nStranger,1\n');
  const result = await json(`usage --month 2026-01 --reconcile ${invoices} --only-differences`);
  expect([result.code, ...statuses(result)]).toEqual([0, 'under_billed', 'no_customer']);
  expect((await cli('usage --month 2026-01 --only-differences')).code).toBe(2);
});

test("--customer shows those customers, and another's failure does not count", async () => {
  const { json, cli, mock } = await billed();
  mock.inject({ workspace: 'customer-2', status: 403, times: 99 });
  const result = await json(['usage', '--month', '2026-01', '--customer', 'harbor dental']);
  expect([result.code, ...ids(result)]).toEqual([0, 'customer-1']);
  expect((await cli('usage --month 2026-01 --customer customer-1,customer-2')).code).toBe(1);
  expect(await cli('usage --month 2026-01 --customer Harbor')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('Harbor Dental'),
  });
});

test('--below and --customer reach an archived customer', async () => {
  const { json, mock } = await tenant({ customers: 10, channels: 2, usageDays: 70 });
  const before = await json('usage --month last --below channel-1');
  expect([before.code, ...ids(before).sort()]).toEqual([0, 'customer-10', 'customer-5']);
  const { name } = before.records.find(({ workspaceId }) => workspaceId === 'customer-10');
  mock.workspace('customer-10').archivedAt = Date.now();
  const archived = [{ workspaceId: 'customer-10', archived: true }];
  expect((await json('usage --month last --below channel-2')).records).toMatchObject(archived);
  expect((await json(['usage', '--month', 'last', '--customer', name])).records).toMatchObject(archived);
});

test('--below fails if a nested channel cannot be searched after the usage was read', async () => {
  const { json, mock } = await tenant({ customers: 15, channels: 3 });
  for (const id of ['customer-5', 'customer-10', 'customer-15'])
    mock.setUsage(id, { time: '2026-01-10', protectedUsers: 4 });
  mock.workspace('channel-2').parentId = 'channel-1';
  mock.workspace('channel-3').parentId = 'channel-2';
  const line = 'usage --month 2026-01 --below channel-1';
  const complete = await json(line);
  expect([complete.code, ...ids(complete).sort()]).toEqual([0, 'customer-10', 'customer-15', 'customer-5']);

  mock.inject({ operation: 'workspaces.search', workspace: 'channel-2', skip: 1, status: 403, times: 99 });
  const result = await json(line);
  expect(ids(result)).not.toContain('customer-15');
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('(channel-2) may be missing') });
});

test('a state folder that cannot be used, or a damaged entry, costs one warning', async () => {
  const { cli, env, file, folder } = await billed();
  const { stdout } = await cli('usage --month 2026-01');
  const warned = (cure) => ({ code: 0, stdout, stderr: expect.stringMatching(`^.*${cure}.*\n$`) });
  const unusable = await command(`usage --month 2026-01 --state-dir ${file('a-file', '')}`, { env });
  expect(unusable).toEqual(warned('--state-dir'));

  for (const entry of readdirSync(join(folder, 'state'), { recursive: true, withFileTypes: true }))
    if (entry.isFile()) writeFileSync(join(entry.parentPath, entry.name), '{"cut');
  expect(await cli('usage --month 2026-01')).toEqual(warned('json is damaged'));
  expect(await cli('usage --month 2026-01')).toEqual({ code: 0, stdout, stderr: '' });
});

async function twoTenants() {
  const [us, de] = await Promise.all([billed(), billed()]);
  for (const [id, name] of Object.entries({ 'customer-1': 'Müller', 'customer-2': 'Schmidt' }))
    Object.assign(de.mock.workspace(id), { displayName: name, companyName: name });
  const flags = Object.entries({ us, de }).map(
    ([name, { env }]) => `-e ${us.file(`${name}.env`, envText(env))}`,
  );
  const json = (more) => us.json(`usage --month 2026-01 ${flags.join(' ')} ${more}`.trim(), { env: {} });
  return { de, file: us.file, json };
}

test('one invoice file is reconciled over several tenants together', async () => {
  const { json, file } = await twoTenants();
  const invoices = file(
    'in.csv',
    'Customer,Qty\nHarbor Dental,6\nAlpine Logistics,6\nMüller,6\nSchmidt,5\nX,1\n',
  );
  const { code, records } = await json(`--reconcile ${invoices} --check`);
  expect([code, ...records.map(({ tenant, workspaceId, status }) => [tenant, workspaceId, status])]).toEqual([
    3,
    ['us', 'customer-1', 'ok'],
    ['us', 'customer-2', 'ok'],
    ['de', 'customer-1', 'ok'],
    ['de', 'customer-2', 'under_billed'],
    [null, null, 'no_customer'],
  ]);
});

test('an id that two tenants share is never guessed', async () => {
  const { json, file } = await twoTenants();
  const line = (id) => `--reconcile ${file('in.csv', `Workspace ID,Seats\n${id},6\n`)}`;
  const shared = await json(line('customer-1'));
  expect([shared.code, statuses(shared).includes('ok')]).toEqual([1, false]);
  expect(await json(`${line('de/customer-1')} --customer de/customer-1`)).toMatchObject({
    code: 0,
    records: [{ tenant: 'de', name: 'Müller', workspaceId: 'customer-1', status: 'ok' }],
  });
});

test("one tenant's failure stops no other, and makes nobody new or gone", async () => {
  const { json, de } = await twoTenants();
  de.mock.inject({ operation: 'workspaces.search', status: 403, times: 99 });
  const { code, records, stderr } = await json('--compare');
  expect([code, ...records.map(({ tenant, status }) => `${tenant} ${status}`)]).toEqual([
    1,
    'us changed',
    'us changed',
  ]);
  expect(stderr).toMatch(/^de: .*403/);
});

test('reconciling says why the lines of a tenant that failed have no customer', async () => {
  const { json, de, file } = await twoTenants();
  de.mock.inject({ operation: 'workspaces.search', status: 403, times: 99 });
  const { code, stderr } = await json(`--reconcile ${file('in.csv', 'Client,Seats\nMüller,6\n')}`);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/tenant.*no_customer/)]);
});

test.each([
  [';', ';'],
  ['tab', '\t'],
])('--csv-delimiter %s separates the cells', async (flag, delimiter) => {
  const { stdout } = await (await billed()).cli(`usage --month 2026-01 --format csv --csv-delimiter ${flag}`);
  expect(stdout.split('\r\n')[1].split(delimiter).slice(0, 2)).toEqual(['customer-1', 'Harbor Dental']);
});

test('--skip-customer leaves out one that has no seats or no invoice month after month', async () => {
  const { json, mock, file } = await billed();
  mock.addWorkspace({ id: 'idle', displayName: 'Showroom', createdAt: Date.parse('2025-01-01') });
  const line = 'usage --month 2026-01';
  expect(await json(line)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Showroom.*--skip-customer/s),
  });
  const report = await json(`${line} --skip-customer Showroom`);
  expect([report.code, ...ids(report)]).toEqual([0, 'customer-1', 'customer-2']);
  expect((await json(`${line} --compare --skip-customer idle`)).code).toBe(0);

  const check = (invoices) =>
    json(`${line} --skip-customer idle,customer-2 --check --reconcile ${file('in.csv', invoices)}`);
  expect((await check('Customer,Qty\nHarbor Dental,6\n')).code).toBe(0);
  const stray = await check('Customer,Qty\nHarbor Dental,6\nNobody,1\n');
  expect([stray.code, ...statuses(stray)]).toEqual([3, 'ok', 'no_customer']);
});

test('invoice lines that --customer hides for want of a customer are counted', async () => {
  const { json, file } = await billed();
  const invoices = file('in.csv', 'Customer,Qty\nHarbor Dental,6\nHarbour Dental,1\n');
  const { stderr } = await json(`usage --month 2026-01 --customer customer-1 --reconcile ${invoices}`);
  expect(stderr).toMatch(/no sure customer: 1/);
});
