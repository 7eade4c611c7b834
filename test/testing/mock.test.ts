import { decodeJwt } from 'jose';
import { getResponse } from 'msw';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { createMockApi } from 'workspace-security-sdk/testing';
import { operations } from '../support/operations.js';
import { failure, HOOK, NEW_WORKSPACE, onMock, RESTART, times } from '../support/setup.js';

const DAY = 86_400_000;
const latestUsage = async (mock, client) =>
  (await client.usage.list({ start: 0, end: mock.clock.now() }).toArray()).at(-1);
const latestAudit = (client) => client.auditLogs.search().first();

describe('state', () => {
  test('users are kept apart by workspace, and show in usage and the audit log', async () => {
    const { mock, msp, client } = onMock({ usersPerCustomer: 2 });
    const {
      users: [user],
    } = await client.users.add([{ email: 'new@acme.example', name: 'New' }]);
    expect(await client.users.get(user.id)).toEqual({
      id: user.id,
      email: 'new@acme.example',
      name: 'New',
      protectedUser: true,
    });
    expect(await failure(msp.forWorkspace('customer-2').users.get(user.id))).toMatchObject({
      code: 'not_found',
    });
    expect(await client.users.list({ name: 'nEw' }).count()).toBe(1);
    expect((await latestUsage(mock, client)).users).toEqual({ protectedUsers: 3, protectableUsers: 0 });

    await client.users.update({ email: 'NEW@acme.example', protectedUser: false });
    expect((await latestUsage(mock, client)).users).toEqual({ protectedUsers: 2, protectableUsers: 1 });
    expect(await latestAudit(client)).toMatchObject({
      subType: 'userUnprotected',
      subject: 'new@acme.example',
    });
    await client.users.delete(user.id);
    expect(await client.users.list().count()).toBe(2);
  });

  test('each day keeps the usage that it ended with', async () => {
    const { mock, client } = onMock({ usersPerCustomer: 1, usageDays: 0, now: '2026-11-01T09:00:00Z' });
    await client.users.add([{ email: 'a@acme.example' }]);
    mock.clock.advance(2 * DAY);
    await client.users.add([{ email: 'b@acme.example' }]);
    const items = await client.usage.list({ start: 0, end: mock.clock.now() }).toArray();
    expect(items.map(({ users }) => users.protectedUsers)).toEqual([2, 2, 3]);
  });

  test('admins, device actions, tickets and webhooks read back', async () => {
    const { mock, client } = onMock({ ticketsPerCustomer: 1 });
    const { id } = await client.portalUsers.add({ email: 'second@acme.example' });
    expect(await client.portalUsers.get(id)).toMatchObject({
      portalUser: { email: 'second@acme.example' },
      userStatus: 'pending',
    });
    expect(await client.portalUsers.list({ email: 'SECOND' }).count()).toBe(1);
    expect((await client.workspaces.get()).pendingAdminEmails).toEqual(['second@acme.example']);

    const { enrollmentCode } = await client.devices.list().first();
    expect(await client.devices.listActions(enrollmentCode)).toHaveProperty('deviceState');
    await client.devices.performAction(enrollmentCode, RESTART);
    expect(mock.workspace('customer-1').devices[0].actions).toEqual([RESTART]);

    const ticket = await client.tickets.list().first();
    await client.tickets.performAction(ticket.id, { eventAction: 'markAsProcessed' });
    expect((await client.tickets.list().first()).ticketDetails.processed).toBe(true);
    expect([await client.tickets.listActions(ticket.id), await client.tickets.summary()]).toEqual([
      '',
      { emailPhishing: 1 },
    ]);

    const webhook = await client.webhooks.create({
      ...HOOK,
      triggers: ['workspaceCreated', 'protectedDevicesAdded'],
    });
    expect((await client.webhooks.get(webhook.id)).triggers).toEqual(['workspaceCreated']);
    await client.webhooks.delete(webhook.id);
    expect(await client.webhooks.list()).toEqual([]);
  });

  test('a test can build its own tree', async () => {
    const { mock, msp } = onMock({ customers: 0, channels: 0 });
    mock.addWorkspace({ id: 'north', type: 'channel' });
    mock.addWorkspace({ id: 'acme', parentId: 'north', limited: true, maxProtectedUsers: 1 });
    expect(await msp.forWorkspace('north').workspaces.search().toArray()).toMatchObject([
      { id: 'acme', type: 'child' },
    ]);
    expect(
      await failure(msp.forWorkspace('acme').users.add(times(2, (n) => ({ email: `u${n}@a.example` })))),
    ).toMatchObject({ status: 400 });
    expect(() => mock.addWorkspace({ id: 'acme' })).toThrow('acme');
    expect(() => mock.addWorkspace({ id: 'below', parentId: 'acme' })).toThrow(/parentId.*channel/);
  });

  test('the same seed gives the same data, of any size', () => {
    const data = (seed) =>
      createMockApi({ seed, now: '2026-12-01', customers: 3, usersPerCustomer: (n) => n * 100 }).workspaces;
    expect(data(7)).toEqual(data(7));
    expect(data(7)).not.toEqual(data(8));
    expect([data(7).get('customer-3').users.length, data(7).get('customer-3').usage.length]).toEqual([
      200, 101,
    ]);
  });
});

describe('rules', () => {
  test('a PATCH resets what it omits', async () => {
    const limited = onMock().msp.forWorkspace('customer-4');
    expect(await limited.workspaces.update({ notificationsLevel: 'none' })).toMatchObject({
      limited: true,
      notificationsLevel: 'none',
    });
    expect(
      await limited.request({ method: 'PATCH', path: '/v1/workspaces', body: { displayName: 'D' } }),
    ).toMatchObject({
      limited: false,
      notificationsLevel: 'all',
      overCapacityAllowance: 0,
    });
  });

  test.each([
    ['PATCH', '/v1/workspaces', { body: { maxProtectedUsers: 100, maxDevicesLimit: 301 } }, 'at most 300'],
    ['PATCH', '/v1/workspaces', { body: { maxProtectedUsers: 9 } }, 'at least 10'],
    ['POST', '/v1/workspaces', { body: NEW_WORKSPACE }, 'Only a channel'],
    ['PUT', '/v1/workspaces/archive', {}, 'inactive'],
    ['GET', '/v1/users', { query: { pageSize: 9 } }, 'pageSize'],
    ['GET', '/v1/users', { query: { pageSize: 501 } }, 'pageSize'],
    ['GET', '/v1/users', { query: { page: -1 } }, 'page'],
    ['GET', '/v1/usage', { query: { start: 1 } }, 'end is required'],
    [
      'POST',
      '/v1/users',
      { body: { users: times(201, (n) => ({ email: `u${n}@a.example` })) } },
      'at most 200',
    ],
    [
      'POST',
      '/v1/portal-users',
      { body: { email: 'a@b.example', invitedByAdminName: 'A' } },
      'invitedByAdminName',
    ],
    ['POST', '/v1/settings/webhooks', { body: HOOK }, 'triggers.0'],
    ['POST', '/v1/subscriptions/bundleInfo', { body: { bundles: ['coroComplete'] } }, 'bundles.0'],
    ['PUT', '/v1/subscriptions', { body: { modules: {}, bundles: ['sase'] } }, 'network'],
  ])('%s %s refuses a broken rule as problem+json', async (method, path, rest, reason) => {
    const { client } = onMock({ usersPerCustomer: 10 });
    const error = await failure(client.request({ method, path, ...rest }));
    expect(error.problem).toEqual({
      status: 400,
      title: 'Bad Request',
      errors: [expect.stringContaining(reason)],
      timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
      traceId: error.traceId,
    });
  });

  test('the licence cap answers 200 unlicensed', async () => {
    const { mock, client } = onMock({ usersPerCustomer: 1, devicesPerCustomer: 3 });
    const [first, second] = await client.devices.list().toArray();
    await client.devices.removeLicense(first.enrollmentCode);
    await client.workspaces.update({ maxProtectedUsers: 1, maxDevicesLimit: 2 });
    expect(await failure(client.devices.addLicense(first.enrollmentCode))).toMatchObject({
      code: 'device_not_licensed',
      status: 200,
    });
    await client.devices.removeLicense(second.enrollmentCode);
    await client.devices.addLicense(first.enrollmentCode);
    expect(mock.workspace('customer-1').devices.map(({ status }) => status)).toEqual([
      'protected',
      'unlicensed',
      'protected',
    ]);
  });

  test('a workspace goes from initial through trial, freeze and subscription to archived', async () => {
    const { mock, msp } = onMock();
    const { id } = await msp.workspaces.create(NEW_WORKSPACE);
    const client = msp.forWorkspace(id);
    const state = async () => (await latestUsage(mock, client)).subscriptionType;
    expect(await state()).toBe('initial');
    mock.workspace(id).devices.push({
      ...mock.workspace('customer-1').devices[0],
      enrollmentCode: 'a/b%',
      status: 'unlicensed',
    });
    await client.devices.addLicense('a/b%');
    expect(await state()).toBe('trial');
    mock.clock.advance(32 * DAY);
    expect(await state()).toBe('freeze');
    await client.subscriptions.replace(await client.subscriptions.bundleInfo({ bundles: ['managedSase'] }));
    await client.subscriptions.start();
    expect(await latestUsage(mock, client)).toMatchObject({
      subscriptionType: 'subscription',
      bundles: ['managedSase'],
    });
    await client.subscriptions.stop();
    await client.workspaces.archive({ confirm: id });
    expect((await msp.workspaces.search().toArray()).map((workspace) => workspace.id)).not.toContain(id);
  });

  test('a page holds 20 records by default', async () => {
    const { client } = onMock({ usersPerCustomer: 25 });
    expect((await client.request({ method: 'GET', path: '/v1/users' })).items).toHaveLength(20);
  });
});

describe('access', () => {
  test('tokens are JWTs that expire by the mock clock and cannot be forged', async () => {
    const mock = createMockApi({ customers: 0, now: '2026-11-01' });
    const { baseUrl, clientId, clientSecret } = mock.clientOptions;
    const body = JSON.stringify({
      client_id: clientId,
      client_secret: clientSecret,
      audience: baseUrl,
      grant_type: 'client_credentials',
    });
    const reply = await mock.fetch(`${baseUrl}/oauth/token`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    const { access_token: token } = await reply.json();
    const get = (bearer, headers = { workspace: 'msp' }) =>
      mock.fetch(`${baseUrl}/v1/workspaces`, { headers: { authorization: `Bearer ${bearer}`, ...headers } });

    expect(decodeJwt(token).exp - decodeJwt(token).iat).toBe(86_400);
    expect((await get(token)).headers.get('x-service-trace-id')).toMatch(/^mock-trace-/);
    expect([
      (await get(token)).status,
      (await get(token, {})).status,
      (await get(token.replace(/[^.]+$/, 'AAAA'))).status,
    ]).toEqual([200, 400, 401]);
    mock.clock.advance(DAY + 1000);
    const expired = await get(token);
    expect([expired.status, expired.headers.get('content-type')]).toEqual([401, 'application/problem+json']);
    expect(JSON.stringify(mock.requests)).not.toContain(clientSecret);
  });

  test('credentials reach their own tree and nothing else', async () => {
    const { mock, msp } = onMock();
    const reseller = new SecurityApiClient(mock.clientOptionsFor('channel-1'));
    expect((await reseller.forWorkspace('customer-5').workspaces.get()).parentWorkspaceId).toBe('channel-1');
    for (const client of [
      reseller.forWorkspace('msp'),
      reseller.forWorkspace('customer-1'),
      msp.forWorkspace('outsider'),
    ]) {
      expect(await failure(client.workspaces.get())).toMatchObject({ status: 403 });
    }
  });
});

describe('ways in', () => {
  test('each operation reaches the same route through its handler as through fetch', async () => {
    const mock = createMockApi({ customers: 0, baseUrl: 'https://gateway.invalid/api/' });
    const viaHandlers = (input, init) => getResponse(mock.handlers, new Request(input, init));
    for (const fetch of [mock.fetch, viaHandlers]) {
      const client = new SecurityApiClient({ ...mock.clientOptions, workspace: 'acme', fetch });
      for (const { name, call } of operations()) {
        await failure(call(client));
        expect(mock.requests.at(-1)).toMatchObject({ operation: name, status: 403 });
      }
    }
    expect((await mock.fetch('https://gateway.invalid/v1/users')).status).toBe(404);
    // Left for a handler of the user's own.
    expect(await viaHandlers('https://gateway.invalid/api/v1/things')).toBeUndefined();
  });

  test.each([
    [{ network: 'reset' }, 'connection', 'unknown', 0],
    [{ network: 'reset', afterActing: true }, 'connection', 'unknown', 1],
    [{ network: 'cut' }, 'connection', 'applied', 1],
    [{ network: 'hang' }, 'timeout', 'unknown', 0],
    [{ status: 503, afterActing: true }, 'server_error', 'unknown', 1],
  ])('the fault %j works in process and on loopback', async (fault, code, outcome, applied) => {
    const mock = createMockApi({ customers: 0 });
    const server = await mock.listen();
    onTestFinished(server.close);
    for (const [n, options] of [mock.clientOptions, server.clientOptions].entries()) {
      mock.inject({ operation: 'users.add', ...fault });
      const adding = new SecurityApiClient(options).users.add([{ email: `u${n}@a.example` }], {
        timeoutMs: code === 'timeout' ? 100 : 9000,
      });
      expect(await failure(adding)).toMatchObject({ code, outcome });
    }
    expect(mock.workspace('msp').users).toHaveLength(applied * 2);
  });

  test('a rate limit answers 429 with both headers', async () => {
    const { mock, client } = onMock({ rateLimit: { limit: 2, windowMs: 60_000 } }, { maxRateLimitWaitMs: 0 });
    await client.workspaces.get();
    await client.workspaces.get();
    const { retryAfterMs } = await failure(client.workspaces.get());
    expect(retryAfterMs).toBeGreaterThan(30_000);
    expect(retryAfterMs).toBeLessThanOrEqual(60_000);
    const { headers } = await mock.fetch(`${mock.clientOptions.baseUrl}/v1/users`);
    expect(headers.get('x-rate-limit-limit')).toBe('2');
  });

  test('two mocks do not collide in one store, even on one port', async () => {
    const store = new Map();
    const ports = [0];
    for (const mock of times(2, () => createMockApi({ customers: 0 }))) {
      const server = await mock.listen(ports.at(-1));
      ports.push(Number(new URL(server.url).port));
      await server.close();
      await new SecurityApiClient({ ...mock.clientOptions, tokenStore: store }).workspaces.get();
      expect(mock.requests.map(({ status }) => status)).toEqual([200, 200]);
      store.set(server.clientOptions.baseUrl, 'a key that holds the base URL');
    }
    expect(store.size).toBe(4);
  });

  test('a mistake in a test is named', () => {
    expect(() => createMockApi({ customer: 3 })).toThrow(/customer\b.*customers/);
    expect(() => createMockApi().inject({ operation: 'users.lst', status: 500 })).toThrow(
      /operation.*auth\.token/,
    );
    expect(() => createMockApi().inject({ operation: 'users.list' })).toThrow(/status.*network/);
    expect(() => createMockApi().workspace('nope')).toThrow('nope');
  });
});
