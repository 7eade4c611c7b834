import { HOOK, NEW_WORKSPACE, USER } from './setup.js';

const WORKSPACE = { id: 'acme', displayName: 'Acme', limited: false, workspaceCreationType: 'direct' };
const WEBHOOK = { ...HOOK, id: 'h1', status: 'enabled' };
const { secret: _secret, ...SHOWN_WEBHOOK } = WEBHOOK;
const webhook = { reply: WEBHOOK, result: SHOWN_WEBHOOK };
const MODULES = { anything: { enabled: true }, network: true, secureWebGateway: true };
const INVITER = { invitedByAdminName: 'IT', invitedByAdminEmail: 'it@msp.example' };
const ADMIN = { firstName: 'Second', lastName: 'Admin', email: 'second@acme.example', ...INVITER };
const LIMITS = {
  enableLimits: true,
  maxProtectedUsers: 100,
  overCapacityAllowance: 0.1,
  maxDevicesLimit: 330,
};
const SETTINGS = { companyName: 'Acme Ltd', displayName: 'Acme', notificationsLevel: 'parent', ...LIMITS };
const ENCRYPT = { action: 'driveEncryption', value: 'encrypt', metadata: { driveLetter: 'C' } };
const TICKET_ACTION = {
  eventAction: { uiView: 'Allow', type: 'EDR' },
  metadata: { selectedSubEventTriggers: ['passport'] },
};
const listOf = (item) => ({ reply: { items: [item], totalElements: 1 }, result: [item] });
const same = (reply) => ({ reply, result: reply });

/**
 * Every operation but the token: a call, the wire form that the service's reference gives for it, a reply and
 * the result. `safety` is what the client should declare.
 */
export const OPERATIONS = {
  'workspaces.get': {
    safety: 'read',
    call: (c) => c.workspaces.get(),
    wire: 'GET /v1/workspaces',
    ...same(WORKSPACE),
  },
  'workspaces.create': {
    safety: 'unsafe',
    call: (c) =>
      c.workspaces.create({ ...NEW_WORKSPACE, ...INVITER, maxProtectedUsers: 10, maxDevicesLimit: 30 }),
    wire: 'POST /v1/workspaces',
    body: {
      ...NEW_WORKSPACE,
      ...INVITER,
      maxProtectedUsers: 10,
      maxDevicesLimit: 30,
      notificationsLevel: 'all',
    },
    status: 201,
    ...same(WORKSPACE),
  },
  'workspaces.replace': {
    safety: 'idempotent',
    call: (c) => c.workspaces.replace(SETTINGS),
    wire: 'PATCH /v1/workspaces',
    body: SETTINGS,
    ...same(WORKSPACE),
  },
  'workspaces.search': {
    safety: 'read',
    call: (c) => c.workspaces.search().toArray(),
    wire: 'GET /v1/workspaces/search?page=0&pageSize=500',
    ...listOf(WORKSPACE),
  },
  'workspaces.archive': {
    safety: 'unsafe',
    call: (c) => c.workspaces.archive({ confirm: c.workspace }),
    wire: 'PUT /v1/workspaces/archive',
    reply: {},
  },
  'users.list': {
    safety: 'read',
    call: (c) => c.users.list({ email: 'a+b@acme.example', name: 'User 1', pageSize: 10 }).toArray(),
    wire: 'GET /v1/users?email=a%2Bb%40acme.example&name=User%201&page=0&pageSize=10',
    ...listOf(USER),
  },
  'users.get': { safety: 'read', call: (c) => c.users.get('u1'), wire: 'GET /v1/users/u1', ...same(USER) },
  'users.add': {
    safety: 'unsafe',
    call: (c) => c.users.add([{ email: 'new@acme.example', name: 'New' }]),
    wire: 'POST /v1/users',
    body: { users: [{ email: 'new@acme.example', name: 'New' }] },
    ...same({ users: [USER] }),
  },
  'users.update': {
    safety: 'idempotent',
    call: (c) => c.users.update({ email: USER.email, protectedUser: false }),
    wire: 'PUT /v1/users',
    body: { email: USER.email, protectedUser: false },
    ...same(USER),
  },
  'users.delete': { safety: 'unsafe', call: (c) => c.users.delete('u1'), wire: 'DELETE /v1/users/u1' },
  'portalUsers.list': {
    safety: 'read',
    call: (c) => c.portalUsers.list({ email: 'admin' }).toArray(),
    wire: 'GET /v1/portal-users?email=admin&page=0&pageSize=500',
    ...listOf({ id: 'p1', role: {} }),
  },
  'portalUsers.get': {
    safety: 'read',
    call: (c) => c.portalUsers.get('p1'),
    wire: 'GET /v1/portal-users/p1',
    ...same({ portalUser: { id: 'p1' }, userStatus: 'active' }),
  },
  'portalUsers.add': {
    safety: 'unsafe',
    call: (c) => c.portalUsers.add(ADMIN),
    wire: 'POST /v1/portal-users',
    body: ADMIN,
    ...same({ id: 'p2', userStatus: 'pending' }),
  },
  'subscriptions.get': {
    safety: 'read',
    call: (c) => c.subscriptions.get(),
    wire: 'GET /v1/subscriptions',
    ...same({ modules: MODULES, bundles: ['sase'] }),
  },
  'subscriptions.replace': {
    safety: 'unsafe',
    call: (c) => c.subscriptions.replace({ modules: MODULES, bundles: ['managedSase'] }),
    wire: 'PUT /v1/subscriptions',
    body: { modules: MODULES, bundles: ['managedSase'] },
    status: 202,
    reply: '100 CONTINUE',
  },
  'subscriptions.start': {
    safety: 'unsafe',
    call: (c) => c.subscriptions.start(),
    wire: 'PUT /v1/subscriptions/start',
    reply: '200 OK',
  },
  'subscriptions.stop': {
    safety: 'unsafe',
    call: (c) => c.subscriptions.stop(),
    wire: 'PUT /v1/subscriptions/stop',
    reply: '200 OK',
  },
  'subscriptions.bundleInfo': {
    safety: 'read',
    call: (c) => c.subscriptions.bundleInfo({ bundles: ['sase', 'managedCoroComplete'] }),
    wire: 'POST /v1/subscriptions/bundleInfo',
    body: { bundles: ['SASE', 'MANAGED_CORO_COMPLETE'] },
    reply: { modules: MODULES, bundles: ['SASE', 'MANAGED_CORO_COMPLETE'] },
    result: { modules: MODULES, bundles: ['sase', 'managedCoroComplete'] },
  },
  'devices.list': {
    safety: 'read',
    call: (c) => c.devices.list().toArray(),
    wire: 'GET /v1/devices?page=0&pageSize=500',
    ...listOf({ enrollmentCode: 'd1', osType: 'WINDOWS' }),
  },
  'devices.addLicense': {
    safety: 'unsafe',
    call: (c) => c.devices.addLicense('d1'),
    wire: 'POST /v1/devices/d1/license',
    ...same({ deviceProtectionStatus: 'protected', message: 'ok' }),
  },
  'devices.removeLicense': {
    safety: 'idempotent',
    call: (c) => c.devices.removeLicense('d1'),
    wire: 'DELETE /v1/devices/d1/license',
  },
  'devices.listActions': {
    safety: 'read',
    call: (c) => c.devices.listActions('d1'),
    wire: 'GET /v1/devices/d1/actions',
    ...same({ anything: ['goes'] }),
  },
  'devices.performAction': {
    safety: 'unsafe',
    call: (c) => c.devices.performAction('d1', ENCRYPT),
    wire: 'POST /v1/devices/d1/actions',
    body: ENCRYPT,
  },
  'tickets.list': {
    safety: 'read',
    call: (c) => c.tickets.list().toArray(),
    wire: 'GET /v1/tickets?page=0&pageSize=500',
    ...listOf({ id: 't1', ticketDetails: { processed: false } }),
  },
  'tickets.summary': {
    safety: 'read',
    call: (c) => c.tickets.summary(),
    wire: 'GET /v1/tickets/summary',
    ...same([{ any: 1 }]),
  },
  'tickets.listActions': {
    safety: 'read',
    call: (c) => c.tickets.listActions('t1'),
    wire: 'GET /v1/tickets/t1/actions',
    ...same('markAsProcessed'),
  },
  'tickets.performAction': {
    safety: 'unsafe',
    call: (c) => c.tickets.performAction('t1', TICKET_ACTION),
    wire: 'POST /v1/tickets/t1/actions',
    body: TICKET_ACTION,
    ...same({ ticketActionsStatus: [] }),
  },
  'webhooks.list': {
    safety: 'read',
    call: (c) => c.webhooks.list(),
    wire: 'GET /v1/settings/webhooks',
    reply: [WEBHOOK],
    result: [SHOWN_WEBHOOK],
  },
  'webhooks.get': {
    safety: 'read',
    call: (c) => c.webhooks.get('h1'),
    wire: 'GET /v1/settings/webhooks/h1',
    ...webhook,
  },
  'webhooks.create': {
    safety: 'unsafe',
    call: (c) =>
      c.webhooks.create({
        ...HOOK,
        description: 'd',
        headers: { 'X-Key': 'k' },
        triggers: ['workspaceCreated', 'protectedDevicesAdded.v1'],
      }),
    wire: 'POST /v1/settings/webhooks',
    body: {
      ...HOOK,
      description: 'd',
      headers: { 'X-Key': 'k' },
      triggers: ['workspaceCreated.v1', 'protectedDevicesAdded.v1'],
    },
    status: 201,
    ...webhook,
  },
  'webhooks.replace': {
    safety: 'idempotent',
    call: (c) => c.webhooks.replace('h1', { ...HOOK, description: null, headers: null, status: 'disabled' }),
    wire: 'PUT /v1/settings/webhooks/h1',
    body: { ...HOOK, status: 'disabled', triggers: ['protectedUsersAdded.v1'] },
    ...webhook,
  },
  'webhooks.delete': {
    safety: 'unsafe',
    call: (c) => c.webhooks.delete('h1'),
    wire: 'DELETE /v1/settings/webhooks/h1',
    reply: {},
  },
  'webhooks.test': {
    safety: 'unsafe',
    call: (c) => c.webhooks.test('h1', { trigger: 'workspaceCreated', version: 'v1' }),
    wire: 'GET /v1/settings/webhooks/h1/test?trigger=workspaceCreated&version=v1',
    reply: '200 OK',
  },
  'usage.list': {
    safety: 'read',
    call: (c) => c.usage.list({ start: new Date('2026-11-01T00:00:00Z'), end: 1796083200000 }).toArray(),
    wire: 'GET /v1/usage?start=1793491200000&end=1796083200000&page=0&pageSize=500',
    ...listOf({ workspaceId: 'acme', time: 1793491200000, users: { protectedUsers: 3 } }),
  },
  'auditLogs.search': {
    safety: 'read',
    call: (c) => c.auditLogs.search().toArray(),
    wire: 'GET /v1/audit-logs/search?page=0&pageSize=500',
    ...listOf({ any: 'field' }),
  },
};

export const operations = (...safeties) =>
  Object.entries(OPERATIONS)
    .map(([name, operation]) => ({ name, ...operation }))
    .filter(({ safety }) => safeties.length === 0 || safeties.includes(safety));

/** Methods that are built from other operations. */
export const COMPOSED = [
  'workspaces.update',
  'users.findByEmail',
  'webhooks.update',
  'subscriptions.update',
  'tickets.close',
];

export const methodsOf = (client) =>
  Object.entries(client).flatMap(([namespace, resource]) =>
    Object.getOwnPropertyNames(Object.getPrototypeOf(resource))
      .filter((name) => name !== 'constructor')
      .map((name) => `${namespace}.${name}`),
  );
