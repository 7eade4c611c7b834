import { expect, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import {
  findRecords,
  listAdmins,
  listAuditLogs,
  listDevices,
  listTickets,
  listUsers,
  mapWorkspaces,
} from 'workspace-security-sdk/msp';
import { createMockApi } from 'workspace-security-sdk/testing';
import { naming } from '../../support/naming.js';

const NOON = Date.parse('2026-11-03T12:00Z');
const DAY = 86_400_000;

function tenant(options = {}) {
  const sizes = { usersPerCustomer: 2, devicesPerCustomer: 1, ticketsPerCustomer: 2, usageDays: 1 };
  const mock = createMockApi({ customers: 3, channels: 0, ...sizes, ...options });
  return { mock, msp: new SecurityApiClient(mock.clientOptions) };
}

/** A tenant whose one customer lists exactly these records. */
function listing(operation, items) {
  const { mock, msp } = tenant({ customers: 1 });
  mock.inject({ operation, times: 99, status: 200, body: { items, totalElements: items.length } });
  return msp;
}

const withDevices = (...devices) =>
  listing(
    'devices.list',
    devices.map((device, at) => ({ enrollmentCode: `d${at}`, ...device })),
  );
const values = async (list, field) => (await list.toArray()).map(({ record }) => record[field]);

test('agentOlderThan compares versions part by part', async () => {
  const msp = withDevices(...['3.7.9', '3.8.0', '3.10.0'].map((appVersion) => ({ appVersion })));
  expect(await values(listDevices(msp, { agentOlderThan: '3.8' }), 'appVersion')).toEqual(['3.7.9']);
});

test('a device must pass every filter, and any pattern of each', async () => {
  const msp = withDevices(
    { hostname: 'KIOSK-1', osType: 'WINDOWS' },
    { hostname: 'kiosk-2', osType: 'MACOS' },
    { hostname: 'a.b', osType: 'WINDOWS' },
    { hostname: 'axb', osType: 'WINDOWS' },
  );
  const list = listDevices(msp, { os: 'windows', hostname: ['kiosk-?', 'a.b'] });
  expect(await values(list, 'hostname')).toEqual(['KIOSK-1', 'a.b']);
});

test.each([
  [{ os: 'macos' }, [{ osType: 'WINDOWS' }, { osType: 'OSX' }], 'macos OSX'],
  [{ hostname: 'laptop-4' }, [{ hostname: 'laptop-42' }], 'laptop-4'],
  [{ agentOlderThan: '4' }, [{ appVersion: '3.1' }, {}], '1 agentOlderThan appVersion'],
])('%j throws at the end where it may have missed devices, or warns', async (filters, devices, facts) => {
  const msp = withDevices(...devices);
  await expect(listDevices(msp, filters).toArray()).rejects.toMatchObject({
    code: 'input_validation',
    message: expect.stringMatching(naming(facts)),
  });
  const warnings = [];
  await listDevices(msp, { ...filters, onWarning: (warning) => warnings.push(warning) }).toArray();
  expect(warnings).toMatchObject([{ option: Object.keys(filters)[0], mayMissRecords: true }]);
});

test('a system that is merely absent is no error, and a misspelt one is refused', async () => {
  const msp = withDevices({ osType: 'WINDOWS' }, { osType: 'LINUX' });
  expect(await listDevices(msp, { os: 'macos' }).toArray()).toEqual([]);
  await expect(listDevices(msp, { os: 'widnows', onWarning() {} }).toArray()).rejects.toThrow(/widnows/);
});

test.each([
  [listDevices, { hostname: [] }],
  [listDevices, { hostname: '' }],
  [listDevices, { agentOlderThan: 3.1 }],
  [listUsers, { email: ' ' }],
  [listTickets, { since: NOON / 1000 }],
  [listTickets, { since: NOON, until: NOON - 1 }],
  [listTickets, { os: 'windows' }],
])('a filter that would choose the wrong records is refused: %#', (list, filters) => {
  expect(() => list(tenant().msp, filters)).toThrow(expect.objectContaining({ code: 'input_validation' }));
});

test('open chooses open tickets, and false the closed ones', async () => {
  const ticket = (id, processed) => ({ id, ticketDetails: { processed } });
  const msp = listing('tickets.list', [ticket('a', false), ticket('b', true)]);
  expect(await values(listTickets(msp, { open: true }), 'id')).toEqual(['a']);
  expect(await values(listTickets(msp, { open: false }), 'id')).toEqual(['b']);
});

test('an address with no ending fits only that person, and a part says how far it reaches', async () => {
  const { msp } = tenant({ customers: 12, usersPerCustomer: 12 });
  const warnings = [];
  const emails = (email) =>
    values(listUsers(msp, { email, onWarning: (each) => warnings.push(each) }), 'email');
  expect(await emails('user1@customer-1')).toEqual(['user1@customer-1.example']);
  expect(await emails('USER1@customer-1.example')).toEqual(['user1@customer-1.example']);
  expect(warnings).toEqual([]);
  const { length } = await emails('user1@');
  expect(warnings).toMatchObject([{ message: expect.stringMatching(naming(`user1@ ${length} 12`)) }]);
});

test('a workspace that fails stops no other, and the loop then throws', async () => {
  const { mock, msp } = tenant();
  mock.inject({ operation: 'portalUsers.list', workspace: 'customer-1', status: 403 });
  const seen = new Set();
  const loop = async () => {
    for await (const { workspace } of listAdmins(msp)) seen.add(workspace.id);
  };
  await expect(loop()).rejects.toMatchObject({ code: 'permission_denied' });
  expect([...seen].sort()).toEqual(['customer-2', 'customer-3']);
});

test("the audit log is filtered by a record's one time, whatever it is called", async () => {
  const items = [-1, 0, 1].map((day) => ({ day, at: NOON + day * DAY, size: 1_700_000_000 }));
  const list = listAuditLogs(listing('auditLogs.search', items), {
    since: new Date(NOON),
    until: NOON + DAY,
  });
  expect(await values(list, 'day')).toEqual([0]);
});

test('an audit record with no time, or several, needs timeField', async () => {
  const read = (record, options) =>
    listAuditLogs(listing('auditLogs.search', [record]), { since: NOON, ...options }).toArray();
  const two = { made: NOON - DAY, stored: NOON };
  await expect(read(two)).rejects.toThrow(naming('timeField made stored'));
  await expect(read({ when: 'Tuesday' })).rejects.toThrow(naming('timeField when'));
  await expect(read(two, { timeField: 'mad' })).rejects.toThrow(naming('timeField made'));
  expect(await read(two, { timeField: 'made' })).toEqual([]);
  expect(await read(two, { timeField: 'stored' })).toHaveLength(1);
});

test('findRecords searches your own workspace too, unless workspaces are chosen', async () => {
  const { msp } = tenant();
  expect(await findRecords(msp, ' ADMIN@msp ').toArray()).toMatchObject([
    { workspace: { id: 'msp' }, record: { kind: 'admin', email: 'admin@msp.example' } },
  ]);
  expect(await findRecords(msp, 'admin@msp', { workspaces: ['customer-1'] }).toArray()).toEqual([]);
});

test('skipCustomers leaves customers out, and a name that fits nobody runs nothing', async () => {
  const { msp } = tenant();
  const ran = [];
  const run = (skipCustomers) => mapWorkspaces(msp, (_, { id }) => ran.push(id), { skipCustomers });
  await expect(run(['Harbour Dental'])).rejects.toThrow(/Harbor Dental/);
  expect(await run(['Harbor Dental', 'customer-2.example'])).toMatchObject({ ok: true });
  expect(ran).toEqual(['customer-3']);
});

test('mapWorkspaces is not ok with wrong credentials, or when one task fails', async () => {
  const { mock, msp } = tenant();
  const stranger = new SecurityApiClient({ ...mock.clientOptions, clientSecret: 'wrong' });
  expect(await mapWorkspaces(stranger, () => {})).toMatchObject({ ok: false, succeeded: [] });
  const failing = (_, { id }) => id === 'customer-2' && Promise.reject(new Error('no'));
  expect(await mapWorkspaces(msp, failing)).toMatchObject({ ok: false, succeeded: { length: 2 } });
});
