import { expect, test } from 'vitest';
import { InputValidationError } from 'workspace-security-sdk';
import { naming } from '../support/naming.js';
import { failure, HOOK, NEW_WORKSPACE, onMock, onSockets, RESTART, USER } from '../support/setup.js';

const NOW = 1796083200000;
const NAMES = { companyName: 'Acme Ltd', displayName: 'Acme', notificationsLevel: 'all' };
const NO_LIMITS = {
  ...NAMES,
  enableLimits: true,
  maxProtectedUsers: null,
  maxDevicesLimit: null,
  overCapacityAllowance: null,
};
const cycle = {};
cycle.self = cycle;

test.each([
  ['pageSize 10', (c) => c.users.list({ pageSize: 9 }).toArray()],
  ['pageSize 500', (c) => c.devices.list({ pageSize: 501 }).count()],
  ['pageSize', (c) => c.tickets.list({ pageSize: 10.5 }).first()],
  ['page 0', (c) => c.users.list().page(-1)],
  ['limit number NaN', (c) => c.users.list().toArray({ limit: Number.NaN })],
  ['emial email name', (c) => c.users.list({ emial: 'a' }).toArray()],
  ['invitedByAdminName 2', (c) => c.portalUsers.add({ email: 'a@b.example', invitedByAdminName: 'A' })],
  ['invitedByAdminName 2', (c) => c.workspaces.create({ ...NEW_WORKSPACE, invitedByAdminName: 'A' })],
  ['domain', (c) => c.workspaces.create({ ...NEW_WORKSPACE, domain: undefined })],
  ['type regular channel child', (c) => c.workspaces.create({ ...NEW_WORKSPACE, type: 'big' })],
  [
    'maxDevicesLimit 31 10 30',
    (c) => c.workspaces.create({ ...NEW_WORKSPACE, maxProtectedUsers: 10, maxDevicesLimit: 31 }),
  ],
  [
    'maxDevicesLimit 331 110 330',
    (c) =>
      c.workspaces.replace({
        ...NO_LIMITS,
        maxProtectedUsers: 100,
        overCapacityAllowance: 0.1,
        maxDevicesLimit: 331,
      }),
  ],
  ['companyName displayName notificationsLevel enableLimits update', (c) => c.workspaces.replace({})],
  [
    'maxDevicesLimit overCapacityAllowance',
    (c) => c.workspaces.replace({ ...NAMES, enableLimits: true, maxProtectedUsers: 9 }),
  ],
  ['displayName', (c) => c.workspaces.replace({ ...NO_LIMITS, displayName: null })],
  ['bundles update', (c) => c.subscriptions.replace({ modules: {} })],
  ['modules update', (c) => c.subscriptions.replace({ bundles: ['sase'] })],
  ['description headers', (c) => c.webhooks.replace('h', { ...HOOK, status: 'enabled' })],
  ['email empty', (c) => c.users.list({ email: '' }).first()],
  ['name empty', (c) => c.users.list({ name: ' ' }).first()],
  ['email empty', (c) => c.portalUsers.list({ email: '' }).first()],
  ['confirm', (c) => c.workspaces.archive({ confirm: 'msp' })],
  ['confirm', (c) => c.workspaces.archive()],
  [
    'triggers.1 0',
    (c) => c.webhooks.create({ ...HOOK, triggers: ['workspaceCreated', 'workspaceCreated.v1'] }),
  ],
  ['triggers.0 workspaceCreated', (c) => c.webhooks.create({ ...HOOK, triggers: ['workspaceCreated.v2'] })],
  [
    'status enabled disabled',
    (c) => c.webhooks.replace('h', { ...HOOK, description: '', headers: {}, status: 'disconnected' }),
  ],
  ['triggers', (c) => c.webhooks.update('h', { name: 'n' })],
  ['start end', (c) => c.usage.list({ start: NOW, end: NOW - 1 }).toArray()],
  ['start seconds', (c) => c.usage.list({ start: NOW / 1000, end: NOW }).toArray()],
  ['end Date', (c) => c.usage.list({ start: NOW, end: new Date('never') }).toArray()],
  ['users.1 0', (c) => c.users.add([{ email: 'a@b.example' }, { email: 'A@b.example' }])],
  ['users.0.email', (c) => c.users.add([{ email: 'nobody' }])],
  ['users array object', (c) => c.users.add({ email: 'a@b.example' })],
  ['users.0 email name', (c) => c.users.add(['a@b.example'])],
  ['Promise await', (c) => c.workspaces.replace(Promise.resolve({}))],
  ['users Promise await', (c) => c.users.add(Promise.resolve([]))],
  ['id', (c) => c.users.delete()],
  ['id string object', (c) => c.users.delete(USER)],
  ['forWorkspace', (c) => c.workspaces.get('customer-1')],
  ['protectedUser', (c) => c.users.update({ email: 'a@b.example' })],
  ['email', (c) => c.users.findByEmail('')],
  ['bundles.0 empty', (c) => c.subscriptions.bundleInfo({ bundles: [''] })],
  ['modules bundles', (c) => c.subscriptions.replace({})],
  ['value shutdown restart', (c) => c.devices.performAction('d', { ...RESTART, value: 'start' })],
  ['action deviceProtection', (c) => c.devices.performAction('d', { action: 'wipe', value: 'now' })],
  ['metadata', (c) => c.devices.performAction('d', { action: 'driveEncryption', value: 'encrypt' })],
  ['eventAction', (c) => c.tickets.performAction('t', { eventAction: 3 })],
  ['options timeout', (c) => c.users.get('u', { timeout: 5 })],
  ['signal AbortSignal', (c) => c.users.get('u', { signal: new AbortController() })],
  ['headers.WORKSPACE', (c) => c.users.get('u', { headers: { WORKSPACE: 'other' } })],
  ['headers.x-a ASCII', (c) => c.users.get('u', { headers: { 'x-a': 'a\r\nb: c' } })],
  ['headers HTTP', (c) => c.users.get('u', { headers: { 'a b': 'c' } })],
  ['query.page', (c) => c.users.list({}, { query: { page: 3 } }).toArray()],
  ['name Unicode', (c) => c.users.list({ name: '\ud800' }).toArray()],
  ['body JSON', (c) => c.request({ method: 'POST', path: '/v1/x', body: cycle })],
  ['body GET', (c) => c.request({ method: 'GET', path: '/v1/x', body: {} })],
  ...['', '.', '..', '\ud800'].map((id) => ['id', (c) => c.users.delete(id)]),
  ...[
    'v1/x',
    '//elsewhere.example/x',
    'https://elsewhere.example/',
    '/v1/../x',
    '/v1/%2E%2e/x',
    '/v1/x?a=1',
    '/v1\\x',
    '/v1/.\t./x',
  ].map((path) => ['path /v1/things', (c) => c.request({ method: 'GET', path })]),
])('refuses before sending, and names: %s', async (facts, call) => {
  const { mock, client } = onMock({ customers: 1 });
  const error = await failure(call(client));
  expect(error).toBeInstanceOf(InputValidationError);
  expect(error.message).toMatch(naming(facts));
  expect(error.issues.length).toBeGreaterThan(0);
  expect(mock.requests).toEqual([]);
});

test.each([
  { maxProtectedUsers: 0 },
  { maxDevicesLimit: 1000 },
  { maxProtectedUsers: 100, overCapacityAllowance: 10, maxDevicesLimit: 400 },
  { maxProtectedUsers: 5, overCapacityAllowance: 0.1, maxDevicesLimit: 18 },
  { enableLimits: false, maxProtectedUsers: 1, maxDevicesLimit: 100 },
])('leaves limits that some reading allows to the service: %o', async (limits) => {
  const { client, calls } = await onSockets(() => ({ id: 'acme' }));
  await client.workspaces.replace({ ...NO_LIMITS, ...limits });
  expect(calls[0].body).toEqual({ ...NAMES, enableLimits: true, ...limits });
});

test.each(['a/b', 'a?b=c', 'a#b', '100%', '%2e%2e', '...', 'a b+c', 'é😀', 'a\\b'])(
  'the id %s arrives as the same text',
  async (id) => {
    const { client, calls } = await onSockets(() => USER);
    await client.devices.listActions(id, { query: { [id]: id } });
    expect(calls[0].path.split('/').map(decodeURIComponent)).toEqual(['', 'v1', 'devices', id, 'actions']);
    expect([...calls[0].query]).toEqual([[id, id]]);
  },
);

test('extra query parameters and headers arrive, as does a workspace named "undefined"', async () => {
  const { client, calls } = await onSockets(() => ({ items: [], totalElements: 0 }));
  const options = {
    query: { kind: ['a', 'b'], open: false, from: 0, none: undefined },
    headers: { 'X-Job': 'nightly' },
  };
  await client.forWorkspace('undefined').tickets.list({}, options).toArray();
  expect(calls[0].url).toBe('/v1/tickets?page=0&pageSize=500&kind=a&kind=b&open=false&from=0');
  expect(calls[0].headers).toMatchObject({ 'x-job': 'nightly', workspace: 'undefined' });
});
