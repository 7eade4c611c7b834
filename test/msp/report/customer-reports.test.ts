import { expect, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { customerReports } from 'workspace-security-sdk/msp';
import { failure, onMock, onSockets } from '../../support/setup.js';

const DAY = 86_400_000;
const ALWAYS = Number.POSITIVE_INFINITY;
const daysAgo = (days) => Date.now() - days * DAY;
const ticket = (id, processed, creationTime) => ({ id, ticketDetails: { processed, creationTime } });

/** A service that is not our mock, with one customer. */
async function reportOf(changes = {}) {
  const lists = {
    '/v1/users': [true, true, false].map((protectedUser, n) => ({
      id: `u${n}`,
      email: `${n}@a.example`,
      protectedUser,
    })),
    '/v1/devices': [
      ['WINDOWS', '3.9.4'],
      ['Windows', '3.10'],
      ['MAC_OS', '3.10.0'],
      ['LINUX', '2.0.0-beta'],
      ['CHROME_OS', '3.10.0'],
    ].map(([osType, appVersion], n) => ({ enrollmentCode: `d${n}`, osType, appVersion })),
    '/v1/tickets': [
      ticket('a', false, daysAgo(2)),
      ticket('b', true, daysAgo(80)),
      ticket('c', false, daysAgo(9.5)),
    ],
    '/v1/portal-users': [{ id: 'p1' }],
    '/v1/usage': [
      {
        workspaceId: 'acme',
        time: daysAgo(1),
        subscriptionType: 'TRIAL',
        trialEndDate: Date.UTC(2030, 0, 2, 9),
      },
      { workspaceId: 'other', time: daysAgo(0), subscriptionType: 'freeze' },
      { workspaceId: 'acme', time: daysAgo(2), subscriptionType: 'initial' },
    ],
    ...changes,
  };
  const { client } = await onSockets(({ path }) => {
    if (path === '/v1/subscriptions') return { bundles: ['CORO_COMPLETE'] };
    if (path === '/v1/workspaces')
      return { id: 'acme', displayName: 'Acme', domain: 'a.example', limited: true, maxProtectedUsers: 10 };
    return { items: lists[path], totalElements: lists[path].length };
  });
  return (await customerReports(client, { workspaces: ['acme'] }))[0];
}

test('a row has the figures of its customer', async () => {
  expect(await reportOf()).toEqual({
    workspaceId: 'acme',
    name: 'Acme',
    domain: 'a.example',
    status: 'ok',
    bundles: ['coroComplete'],
    protectedUsers: 2,
    userLimit: 10,
    unprotectedUsers: 1,
    devices: 5,
    deviceLimit: null,
    windowsDevices: 2,
    macOsDevices: 1,
    linuxDevices: 1,
    androidDevices: 0,
    iosDevices: 0,
    otherDevices: 1,
    newestAgent: '3.10.0',
    agentsBehind: 1,
    agentsUnknown: 0,
    openTickets: 2,
    oldestOpenTicketDays: 9,
    admins: 1,
    error: null,
    subscriptionType: 'trial',
    trialEndDate: '2030-01-02',
    duplicateHostnames: 0,
  });
});

test.each([
  ['protectedUser', '/v1/users', { id: 'u', email: 'u@a.example' }, ['protectedUsers', 'unprotectedUsers']],
  ['processed', '/v1/tickets', { id: 't' }, ['openTickets', 'oldestOpenTicketDays']],
  ['creationTime', '/v1/tickets', ticket('t', false), ['oldestOpenTicketDays']],
])('a record with no %s leaves its figures empty, not 0', async (field, path, record, empty) => {
  const row = await reportOf({ [path]: [record] });
  expect(row).toMatchObject({ status: 'partial', error: expect.stringContaining(field), admins: 1 });
  expect(empty.map((name) => row[name])).toEqual(empty.map(() => null));
});

test.each([
  [[undefined, '3.9', '3.10', 'n/a'], { newestAgent: '3.10', agentsBehind: 1, agentsUnknown: 2 }],
  [[undefined], { newestAgent: null, agentsBehind: null, agentsUnknown: 1 }],
])(
  'devices of an unknown system with the versions %j are counted, and are no failure',
  async (versions, agents) => {
    const devices = versions.map((appVersion, n) => ({
      enrollmentCode: `d${n}`,
      appVersion,
      osType: 'BEOS',
    }));
    const row = await reportOf({ '/v1/devices': devices });
    expect(row).toMatchObject({ status: 'ok', otherDevices: devices.length, ...agents });
  },
);

test('an empty customer has zeros, and is ok', async () => {
  const { mock, msp } = onMock({ customers: 0 });
  mock.addWorkspace({ id: 'new' });
  expect(await customerReports(msp)).toMatchObject([
    {
      status: 'ok',
      protectedUsers: 0,
      devices: 0,
      agentsBehind: 0,
      openTickets: 0,
      oldestOpenTicketDays: null,
    },
  ]);
});

test('every customer has a row, from six requests, and no channel has one', async () => {
  const { mock, msp } = onMock({ customers: 6 });
  const rows = await customerReports(msp);
  expect(rows.map(({ workspaceId }) => workspaceId).sort()).toEqual(
    [1, 2, 3, 4, 5, 6].map((n) => `customer-${n}`),
  );
  for (const { workspaceId, protectedUsers, unprotectedUsers } of rows) {
    expect(protectedUsers + unprotectedUsers).toBe(mock.workspace(workspaceId).users.length);
    expect(mock.requests.filter(({ workspace }) => workspace === workspaceId)).toHaveLength(6);
  }
  expect(rows.some(({ unprotectedUsers }) => unprotectedUsers > 0)).toBe(true);
});

test('a list, a customer or a channel that cannot be read is reported, and stops no other', async () => {
  const { mock, msp } = onMock();
  mock.inject({ workspace: 'customer-1', operation: 'devices.list', status: 403 });
  mock.inject({ workspace: 'customer-2', status: 403, times: ALWAYS });
  mock.inject({ workspace: 'channel-1', status: 403, times: ALWAYS });
  const rows = await customerReports(msp);
  expect(rows.ok).toBe(false);
  expect(rows).toMatchObject([
    {
      status: 'partial',
      devices: null,
      agentsBehind: null,
      admins: 1,
      error: expect.stringContaining('devices.list'),
    },
    { status: 'failed', name: 'Alpine Logistics', protectedUsers: null, openTickets: null, admins: null },
    { status: 'ok' },
    { status: 'ok' },
    { status: 'failed', workspaceId: 'channel-1' },
  ]);
});

test("a customer's own credentials give its own row", async () => {
  const client = new SecurityApiClient(onMock().mock.clientOptionsFor('customer-3'));
  expect(await customerReports(client)).toMatchObject([{ workspaceId: 'customer-3', status: 'ok' }]);
});

test('it rejects if the customers cannot be listed, on bad credentials and on an abort', async () => {
  const { mock, msp } = onMock();
  mock.inject({ operation: 'workspaces.search', status: 403 });
  expect((await failure(customerReports(msp))).code).toBe('permission_denied');

  const stop = new AbortController();
  const aborted = customerReports(msp, { signal: stop.signal, onProgress: () => stop.abort('enough') });
  expect(await failure(aborted)).toBe('enough');

  mock.inject({ operation: 'tickets.list', status: 401, times: ALWAYS });
  expect((await failure(customerReports(msp))).code).toBe('authentication');
});

test('a stopped customer is inactive, and a converted one has no trial end', async () => {
  const usage = (subscriptionType) => ({
    '/v1/usage': [{ workspaceId: 'acme', time: daysAgo(1), subscriptionType, trialEndDate: daysAgo(40) }],
  });
  expect(await reportOf(usage('freeze'))).toMatchObject({ status: 'inactive', error: null });
  expect(await reportOf(usage('subscription'))).toMatchObject({ status: 'ok', trialEndDate: null });
});

test('an agent is judged within its system, and a hostname that occurs twice is counted once', async () => {
  const devices = [
    ['PC-1', 'WINDOWS', '3.10.0'],
    ['pc-1', 'WINDOWS', '3.8.0'],
    ['pc-1', 'MACOS', '3.7.2'],
    [undefined, 'MACOS', '3.7.2'],
    [undefined, undefined, '1.0'],
  ].map(([hostname, osType, appVersion], n) => ({ enrollmentCode: `d${n}`, hostname, osType, appVersion }));
  expect(await reportOf({ '/v1/devices': devices })).toMatchObject({
    agentsBehind: 1,
    agentsUnknown: 1,
    duplicateHostnames: 1,
  });
});
