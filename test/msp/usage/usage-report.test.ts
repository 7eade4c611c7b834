import { expect, onTestFinished, test, vi } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { usageReport } from 'workspace-security-sdk/msp';
import { failure, onMock } from '../../support/setup.js';

const ALWAYS = Number.POSITIVE_INFINITY;
const month = '2026-11';
const december = (options = {}) => onMock({ now: '2026-12-10', usageDays: 50, ...options });
const rowOf = ({ rows }, id) => rows.find(({ workspaceId }) => workspaceId === id);

function setUsage(mock, id, usersByTime) {
  const workspace = mock.workspace(id);
  const latest = workspace.usage.at(-1);
  const devices = { windowsCount: 4, macOsCount: 3, androidCount: 2, iosCount: 1 };
  workspace.usage = [
    ...Object.entries(usersByTime).map(([time, protectedUsers]) => ({
      ...latest,
      devices,
      protectedUsers,
      time: Date.parse(time),
    })),
    latest,
  ];
}

test.each([
  ['last', 20, '2026-11-29'],
  ['peak', 30, '2026-11-12'],
])('%s takes one snapshot from items in any order, and sums nothing', async (pick, protectedUsers, day) => {
  const { mock, msp } = december();
  setUsage(mock, 'customer-1', { '2026-11-10': 30, '2026-11-29': 20, '2026-11-12': 30, '2026-11-01': 10 });
  expect(rowOf(await usageReport(msp, { month, pick }), 'customer-1')).toMatchObject({
    name: 'Harbor Dental',
    status: 'ok',
    protectedUsers,
    snapshotTime: Date.parse(day),
    protectedDevices: 10,
    windowsDevices: 4,
    macOsDevices: 3,
    androidDevices: 2,
    iosDevices: 1,
    bundles: mock.workspace('customer-1').bundles,
    modules: expect.arrayContaining(['edr']),
    addons: [],
    subscriptionType: 'subscription',
  });
});

test.each([
  ['2026-11', 'America/New_York', '2026-11-01T04:00Z', '2026-12-01T05:00Z'],
  ['2026-10', 'Europe/Berlin', '2026-09-30T22:00Z', '2026-10-31T23:00Z'],
  ['2025-12', 'Asia/Kathmandu', '2025-11-30T18:15Z', '2025-12-31T18:15Z'],
  // Clocks went forward at midnight, so this month had no 00:00.
  ['2023-10', 'America/Asuncion', '2023-10-01T04:00Z', '2023-11-01T03:00Z'],
  // Clocks go back at 01:00, so this one has two.
  ['2026-11', 'America/Havana', '2026-11-01T04:00Z', '2026-12-01T05:00Z'],
])('%s in %s holds its first instant and not its last', async (month, timeZone, from, to) => {
  const { mock, msp } = december();
  const [start, end] = [Date.parse(from), Date.parse(to)];
  setUsage(mock, 'customer-1', { [new Date(start - 1).toISOString()]: 99, [from]: 1, [to]: 99 });
  const report = await usageReport(msp, { month, timeZone, pick: 'peak' });
  expect([report.start, report.end, rowOf(report, 'customer-1').protectedUsers]).toEqual([start, end, 1]);
});

test.each([
  ['descendants', 1],
  ['children', 3],
  ['own', 15],
])("the rows are the same when a channel's usage holds its %s", async (usageReach, lists) => {
  const { msp, sent } = december({ customers: 12, usageReach });
  const { rows } = await usageReport(msp, { month });
  expect(rows).toEqual((await usageReport(december({ customers: 12 }).msp, { month })).rows);
  expect([rows.length, sent('usage.list').length]).toEqual([12, lists]);
  expect([rows.filter((row) => row.trial), rows.filter((row) => row.demo)]).toMatchObject([
    [{ workspaceId: 'customer-7', status: 'not_paid' }],
    [{ workspaceId: 'customer-11', note: 'demo mode' }],
  ]);
});

test('no snapshot is null, a real zero is 0, and a failure is marked', async () => {
  const { mock, msp } = december();
  setUsage(mock, 'customer-1', {});
  setUsage(mock, 'customer-2', { '2026-11-05': 0 });
  setUsage(mock, 'customer-3', {});
  mock.inject({ workspace: 'customer-3', status: 403 });
  const report = await usageReport(msp, { month });
  expect(['customer-1', 'customer-2', 'customer-3'].map((id) => rowOf(report, id))).toMatchObject([
    { status: 'no_data', protectedUsers: null, protectedDevices: null, snapshotTime: null },
    { status: 'ok', protectedUsers: 0 },
    { status: 'failed', protectedUsers: null, error: expect.stringContaining('403') },
  ]);
});

test('a report is ok only if it is known what to bill everyone', async () => {
  const { mock, msp } = december();
  const isOk = async () => (await usageReport(msp, { month })).ok;
  expect(await isOk()).toBe(true);
  setUsage(mock, 'customer-1', {});
  expect(await isOk()).toBe(false);
  mock.workspace('customer-1').createdAt = Date.parse('2026-11-30T15:00Z');
  expect(await isOk()).toBe(true);
  mock.inject({ workspace: 'customer-1', status: 403, times: ALWAYS });
  expect(await isOk()).toBe(false);
});

test("'last' is the latest month that is over in the zone, and a report says whether its month is", async () => {
  const { msp } = december();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2026-11-30T23:30Z') });
  onTestFinished(() => vi.useRealTimers());
  expect(await usageReport(msp, { month: 'last' })).toMatchObject({ month: '2026-10', isOver: true });
  expect(await usageReport(msp, { month: 'last', timeZone: 'Europe/Berlin' })).toMatchObject({
    month,
    isOver: true,
  });
  expect(await usageReport(msp, { month })).toMatchObject({ month, isOver: false });
});

test('a wrong secret rejects, and a workspace whose usage is forbidden is not ok', async () => {
  const { mock, msp } = december();
  const stranger = new SecurityApiClient({ ...mock.clientOptions, clientSecret: 'wrong' });
  expect(await failure(usageReport(stranger, { month }))).toMatchObject({ code: 'authentication' });
  mock.inject({ operation: 'usage.list', status: 403, times: ALWAYS });
  expect((await usageReport(msp, { month })).ok).toBe(false);
});

test('a customer archived during the month keeps its row', async () => {
  const { mock, msp } = december({ now: '2026-11-15', usageReach: 'children', usersPerCustomer: 7 });
  const leaver = msp.forWorkspace('customer-5');
  await leaver.subscriptions.stop();
  await leaver.workspaces.archive({ confirm: 'customer-5' });
  mock.clock.set('2026-12-10');
  expect(rowOf(await usageReport(msp, { month }), 'customer-5')).toMatchObject({
    archived: true,
    protectedUsers: 7,
    snapshotTime: Date.parse('2026-11-14'),
  });
  expect(rowOf(await usageReport(msp, { month: '2026-12' }), 'customer-5')).toBeUndefined();
});

test('an unreadable channel is a failed row, and its customers are not called archived', async () => {
  const { mock, msp } = december();
  mock.inject({ workspace: 'channel-1', status: 403, times: ALWAYS });
  const report = await usageReport(msp, { month });
  expect([rowOf(report, 'channel-1'), rowOf(report, 'customer-5')]).toMatchObject([
    { status: 'failed' },
    { status: 'ok', archived: null },
  ]);
});

test("half of a channel's list is not used", async () => {
  const { mock, msp } = december({ customers: 20 });
  const whole = await usageReport(msp, { month });
  mock.inject({ operation: 'usage.list', workspace: 'msp', skip: 1, status: 400 });
  expect((await usageReport(msp, { month })).rows).toEqual([
    ...whole.rows,
    expect.objectContaining({ workspaceId: 'msp', status: 'failed' }),
  ]);
});

test("a customer's own client gives that customer's row, and an empty channel none", async () => {
  const { msp, client } = december();
  expect((await usageReport(client, { month })).rows).toEqual([
    rowOf(await usageReport(msp, { month }), 'customer-1'),
  ]);
  expect((await usageReport(msp.forWorkspace('channel-2'), { month })).rows).toEqual([]);
});

test('bad credentials reject, rather than give a report of failures', async () => {
  const { mock, msp } = december({ usageReach: 'own' });
  mock.inject({ workspace: 'customer-2', status: 401, times: ALWAYS });
  expect(await failure(usageReport(msp, { month }))).toMatchObject({ code: 'authentication' });
});

test.each([
  [{ month: '2026-13' }, 'month must look like'],
  [{ month, timeZone: 'Berlin' }, 'timeZone must be an IANA zone'],
  [{ month, pick: 'sum' }, 'pick must be one of last, peak'],
])('refuses %j', async (options, text) => {
  expect((await failure(usageReport(december().msp, options))).message).toContain(text);
});
