import { expect, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { usageReport } from 'workspace-security-sdk/msp';
import { createMockApi } from 'workspace-security-sdk/testing';
import { customer, month, onService, rowOf, snapshot } from './service.js';

const as = (subscriptionType) => ({ subscriptionType });

const world = {
  customers: [
    customer('joiner', { companyName: 'Joiner Ltd', workspaceCreationTime: Date.parse('2026-11-01') }),
    customer('trier'),
    customer('silent'),
    customer('later', { workspaceCreationTime: Date.parse('2026-12-01') }),
    customer('untyped'),
  ],
  usage: [
    snapshot('leaver', 3, 12),
    snapshot('leaver', 28, 10),
    snapshot('leaver', 29, 0, as('freeze')),
    snapshot('joiner', 13, 50, as('trial')),
    snapshot('joiner', 14, 9),
    snapshot('joiner', 14, 9, { time: Date.parse('2026-11-14T12:00Z') }),
    snapshot('joiner', 30, 8),
    snapshot('trier', 2, 7, as('initial')),
    snapshot('trier', 3, 5, as('trial')),
    snapshot('untyped', 1, 4),
    snapshot('untyped', 2, 3, as(undefined)),
  ],
};

async function report(options, given = world) {
  return usageReport((await onService(given)).client, { month, ...options });
}

test.each([
  ['last', { leaver: 0, joiner: 8, trier: 'not_paid', untyped: 3 }],
  ['peak', { leaver: 12, joiner: 50, trier: 'not_paid', untyped: 4 }],
  ['lastPaid', { leaver: 10, joiner: 8, trier: 'not_paid', untyped: 'failed' }],
  [undefined, { leaver: 10, joiner: 8, trier: 'not_paid', untyped: 'failed' }],
  ['peakPaid', { leaver: 12, joiner: 9, trier: 'not_paid', untyped: 4 }],
])('%s gives %j', async (pick, expected) => {
  const { rows } = await report({ pick });
  const seats = rows.map((row) => [row.workspaceId, row.status === 'ok' ? row.protectedUsers : row.status]);
  expect(Object.fromEntries(seats)).toEqual({ ...expected, silent: 'no_data', later: 'no_data' });
});

test.each([
  ['peak', undefined, { protectedUsers: 20, protectedDevices: 5, protectableUsers: 3 }],
  ['peak', 'protectedDevices', { protectedUsers: 2, protectedDevices: 40, protectableUsers: null }],
  ['peakPaid', 'protectedDevices', { protectedUsers: 10, protectedDevices: 31 }],
  ['last', 'protectedDevices', { protectedUsers: 20, protectedDevices: 5 }],
])('%s with seats %s gives %j', async (pick, seats, expected) => {
  const devices = (windowsCount) => ({ devices: { protectedDevicesStats: { windowsCount } } });
  const usage = [
    snapshot('a', 1, 2, { ...devices(40), ...as('trial') }),
    snapshot('a', 2, 10, devices(31)),
    snapshot('a', 3, 20, { ...devices(5), users: { protectedUsers: 20, protectableUsers: 3 } }),
  ];
  expect((await report({ pick, seats }, { customers: [customer('a')], usage })).rows).toMatchObject([
    expected,
  ]);
});

test('rows tell paid days from days with data, and from what is not known', async () => {
  expect((await report({ pick: 'lastPaid' })).rows).toMatchObject([
    {
      paidDays: 2,
      snapshotDays: 3,
      firstPaidDay: '2026-11-14',
      lastPaidDay: '2026-11-30',
      domain: 'joiner.example',
      companyName: 'Joiner Ltd',
      creationTime: Date.parse('2026-11-01'),
      createdAfterMonth: false,
      region: null,
    },
    { paidDays: 0, snapshotDays: 2, firstPaidDay: null, protectedUsers: null, subscriptionType: 'trial' },
    { paidDays: null, snapshotDays: null, createdAfterMonth: null },
    { paidDays: null, createdAfterMonth: true },
    { paidDays: null, snapshotDays: 2, protectedUsers: null },
    { paidDays: 2, lastPaidDay: '2026-11-28', subscriptionType: 'subscription', archived: true },
  ]);
});

test("days are those of the report's zone", async () => {
  expect(rowOf(await report({ timeZone: 'America/Chicago' }), 'joiner')).toMatchObject({
    paidDays: 3,
    firstPaidDay: '2026-11-13',
    lastPaidDay: '2026-11-29',
  });
});

test('every platform and module that is sent is counted', async () => {
  const platforms = { windowsCount: 5, linuxCount: 7 };
  const more = {
    devices: { protectedDevicesStats: platforms },
    moduleStatistics: { deviceModules: { edr: platforms, mdm: { iosCount: 0 }, backup: { macOsCount: 2 } } },
  };
  const { rows } = await report({}, { customers: [customer('a')], usage: [snapshot('a', 1, 1, more)] });
  expect(rows).toMatchObject([
    {
      protectedDevices: 12,
      macOsDevices: null,
      moduleDevices: { edr: 12, mdm: 0, network: null, backup: 2 },
    },
  ]);
});

test('a child with a placeholder in children is a customer', async () => {
  const customers = [customer('a', { children: ['string'] })];
  expect((await report({}, { customers, usage: [snapshot('a', 1, 6)] })).rows).toMatchObject([
    { workspaceId: 'a', status: 'ok', protectedUsers: 6, archived: false },
  ]);
});

test("rows carry the client's region", async () => {
  const { baseUrl } = new SecurityApiClient({ region: 'de', clientId: 'id', clientSecret: 'secret' });
  // The mock's own fetch answers, so nothing leaves the process.
  const { clientOptions } = createMockApi({ baseUrl, customers: 1, usageDays: 1 });
  const msp = new SecurityApiClient({ ...clientOptions, baseUrl: undefined, region: 'de' });
  expect((await usageReport(msp, { month })).rows).toMatchObject([{ region: 'de' }]);
});
