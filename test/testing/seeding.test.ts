import { describe, expect, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { usageReport } from 'workspace-security-sdk/msp';
import { createMockApi } from 'workspace-security-sdk/testing';
import { failure, onMock } from '../support/setup.js';

const DAY = 86_400_000;
const now = '2026-12-02T09:00:00Z';
const NOVEMBER_14 = Date.parse('2026-11-14');
const usageOf = (client) => client.usage.list({ start: 0, end: Date.parse('2027-01-01') }).toArray();
const seats = async (client) =>
  (await usageOf(client)).map(({ time, users }) => [time, users.protectedUsers]);

describe('past usage', () => {
  test.each([
    ['setUsage', (mock) => mock.setUsage('acme', { time: '2026-11-14', protectedUsers: 9 })],
    [
      'the live state',
      (mock) => {
        const [model] = mock.workspace('customer-1').usage;
        mock.workspace('acme').usage.push({ ...model, time: NOVEMBER_14, protectedUsers: 9 });
      },
    ],
  ])('a snapshot seeded through %s is what its month reports', async (_, seed) => {
    const { mock, msp } = onMock({ customers: 1, now });
    mock.addWorkspace({ id: 'acme', subscriptionType: 'subscription' });
    seed(mock);
    const { rows } = await usageReport(msp, { month: '2026-11' });
    expect(rows.find(({ workspaceId }) => workspaceId === 'acme').protectedUsers).toBe(9);

    mock.clock.advance(DAY);
    expect(await seats(msp.forWorkspace('acme'))).toEqual([
      [NOVEMBER_14, 9],
      [Date.parse('2026-12-03'), 0],
    ]);
  });

  test('a later page shows a write and a day that was set', async () => {
    const { mock, msp } = onMock({ now });
    const total = async () =>
      (await msp.usage.list({ start: 0, end: 4e12, pageSize: 10 }).page(1)).totalElements;
    const before = await total();
    await msp.users.add([{ email: 'new@msp.example' }]);
    expect(await total()).toBe(before + 1);
    mock.setUsage('customer-1', { time: NOVEMBER_14 });
    expect(await total()).toBe(before + 2);
  });

  test('setUsage replaces its day, and takes the rest from the workspace', async () => {
    const { mock, client } = onMock({ now, usersPerCustomer: 7 });
    const time = Date.parse('2026-11-30T18:00:00Z');
    mock.setUsage('customer-1', { time, addons: ['backup'], devices: { macOsCount: 2 }, bundles: undefined });
    const items = await usageOf(client);
    expect(items.map(({ addons }) => addons)).toEqual([[], ['backup'], [], []]);
    expect(items[1]).toMatchObject({
      time,
      bundles: mock.workspace('customer-1').bundles,
      users: { protectedUsers: 7 },
      devices: { protectedDevicesStats: { windowsCount: 0, macOsCount: 2 } },
    });
    mock.setUsage('customer-1', { time: NOVEMBER_14 });
    expect((await client.workspaces.get()).workspaceCreationTime).toBe(NOVEMBER_14);
  });

  test('setUsage sets the devices of a module', async () => {
    const { mock, msp } = onMock({ now });
    mock.addWorkspace({ id: 'acme', bundles: ['endpointProtection'] });
    mock.setUsage('acme', {
      time: NOVEMBER_14,
      devices: { windowsCount: 5 },
      deviceModules: { edr: { windowsCount: 2 } },
    });
    const [{ moduleStatistics }] = await usageOf(msp.forWorkspace('acme'));
    expect(moduleStatistics.deviceModules).toMatchObject({
      edr: { windowsCount: 2, iosCount: 0 },
      endpointSecurity: { windowsCount: 5 },
      mdm: { windowsCount: 0 },
    });
  });

  test('a mistake in setUsage is named', () => {
    const { mock } = onMock();
    expect(() => mock.setUsage('customer-1', { time: 'last month' })).toThrow(/time.*Date/);
    expect(() => mock.setUsage('customer-1', { time: now, users: {} })).toThrow(/\busers\b/);
    expect(() => mock.setUsage('nope', { time: now })).toThrow('nope');
  });

  test("a workspace's add-ons and bundles reach the next day, and leave the past alone", async () => {
    const { mock, client } = onMock({ now, usageDays: 0 });
    mock.workspace('customer-1').addons.push('backup');
    mock.workspace('customer-1').bundles.push('sase');
    mock.clock.advance(DAY);
    expect((await usageOf(client)).map(({ addons, bundles }) => [addons, bundles.includes('sase')])).toEqual([
      [[], false],
      [['backup'], true],
    ]);
  });
});

test('a builder fills in what it is not given', async () => {
  const { mock, client } = onMock({ now, usersPerCustomer: 1, devicesPerCustomer: 0 });
  const { id } = mock.addUser('customer-1', { protectedUser: false });
  expect(await client.users.get(id)).toMatchObject({
    email: 'user2@customer-1.example',
    protectedUser: false,
  });
  const { enrollmentCode } = mock.addDevice('customer-1', { osType: 'MACOS' });
  expect(await client.devices.list().toArray()).toMatchObject([
    { enrollmentCode, osType: 'MACOS', appVersion: '3.7.2', activationTime: Date.parse(now) },
  ]);
  expect(() => mock.addTicket('nope')).toThrow('nope');
});

test("an agent is updated to its own system's latest version", async () => {
  const { mock, client } = onMock({ devicesPerCustomer: 0 });
  const devices = ['WINDOWS', 'MACOS'].map((osType) =>
    mock.addDevice('customer-1', { osType, appVersion: '1.0' }),
  );
  for (const { enrollmentCode } of devices)
    await client.devices.performAction(enrollmentCode, { action: 'updateAgent', value: 'updateToLatest' });
  expect(devices.map(({ appVersion }) => appVersion)).toEqual(['3.10.0', '3.7.2']);
});

describe('tickets', () => {
  test('seeded details are listed, and the ticket can still be closed', async () => {
    const { mock, client } = onMock({ ticketsPerCustomer: 0 });
    const ticketDetails = { emailMetadata: { subject: 'Invoice' }, violatedDataTypes: ['iban'] };
    mock.addTicket('customer-1', { id: 't1', creationTime: 5, ticketDetails });
    await client.request({
      method: 'POST',
      path: '/v1/tickets/t1/actions',
      body: { eventAction: 'markAsProcessed', metadata: { anyKey: 1 } },
    });
    expect((await client.tickets.list().first()).ticketDetails).toMatchObject({
      ...ticketDetails,
      creationTime: 5,
      processed: true,
    });
  });

  test('an action that a ticket does not offer is refused, and changes nothing', async () => {
    const { mock, client } = onMock();
    const ticket = mock.addTicket('customer-1');
    for (const eventAction of ['clsoe', 'addToDataGovernancePermissions', { uiView: 'Allow' }])
      expect(await failure(client.tickets.performAction(ticket.id, { eventAction }))).toMatchObject({
        status: 400,
        message: expect.stringContaining('markAsProcessed'),
      });
    expect([ticket.processedTime, ticket.actions]).toEqual([undefined, []]);
    await client.tickets.close(ticket.id);
    expect(await failure(client.tickets.close(ticket.id))).toMatchObject({ status: 400 });
    expect(ticket.actions).toEqual(['markAsProcessed']);
  });

  test('a test can say what a ticket offers', async () => {
    const { mock, client } = onMock();
    const { id, actions } = mock.addTicket('customer-1', { offers: ['allow', 'block'] });
    expect(await client.tickets.listActions(id)).toBe('allow,block');
    await client.tickets.performAction(id, { eventAction: { uiView: 'Allow', type: 'EDR' } });
    expect(actions).toHaveLength(1);
  });

  test('open tickets are of several types', async () => {
    const tickets = await onMock({ ticketsPerCustomer: 8 }).client.tickets.list().toArray();
    const open = tickets.filter(({ ticketDetails }) => !ticketDetails.processed);
    expect(new Set(open.map(({ ticketType }) => ticketType)).size).toBe(4);
  });
});

describe('subscriptions', () => {
  const put = (client, body) => client.request({ method: 'PUT', path: '/v1/subscriptions', body });

  test.each(['coroAiEndpoint', 'CORO_AI_ENDPOINT'])(
    'a customer with %s writes back what it reads',
    async (name) => {
      const { mock, client } = onMock();
      mock.workspace('customer-1').bundles = ['coroComplete', name];
      const read = await client.subscriptions.get();
      await put(client, read);
      expect(await client.subscriptions.get()).toEqual(read);
      const body = { bundles: ['SASE', 'CORO_AI_ENDPOINT'] };
      const info = await client.request({ method: 'POST', path: '/v1/subscriptions/bundleInfo', body });
      expect(info.modules.network).toEqual({ enabled: true });
    },
  );

  test('a bundle is on sale once any workspace has it, and is sent once', async () => {
    const { mock, client } = onMock();
    expect((await failure(put(client, { bundles: ['coroAiEndpoint'] }))).message).toContain('bundles.0');
    mock.addWorkspace({ id: 'acme', bundles: ['coroAiEndpoint'] });
    await put(client, { bundles: ['coroAiEndpoint'] });
    expect(mock.workspace('customer-1').bundles).toEqual(['coroAiEndpoint']);
    const twice = put(client, { bundles: ['coroAiEndpoint', 'coroAiEndpoint'] });
    expect((await failure(twice)).message).toContain('unique');
  });

  test('a module that is on apart from a bundle survives only a PUT that includes it', async () => {
    const { mock, msp } = onMock();
    mock.addWorkspace({ id: 'acme', bundles: ['emailProtection'] }).modules.mdm = { enabled: true };
    const acme = msp.forWorkspace('acme');
    await acme.subscriptions.replace(await acme.subscriptions.get());
    expect((await usageOf(acme)).at(-1).modules).toEqual(['emailSecurity', 'mdm']);
    await acme.subscriptions.replace(await acme.subscriptions.bundleInfo({ bundles: ['emailProtection'] }));
    expect((await usageOf(acme)).at(-1).modules).toEqual(['emailSecurity']);
  });
});

test.each([
  [undefined, [24, 23, 22, 21, 20], [4, 3, 2, 1, 0]],
  ['oldest-first', [0, 1, 2, 3, 4], [20, 21, 22, 23, 24]],
])('the audit log is paged in the order %s', async (auditOrder, first, last) => {
  const { mock, client } = onMock({ auditOrder });
  mock.workspace('customer-1').auditLog = Array.from({ length: 25 }, (_, n) => ({ n }));
  const numbers = (await client.auditLogs.search({ pageSize: 10 }).toArray()).map(({ n }) => n);
  expect([numbers.length, numbers.slice(0, 5), numbers.slice(20)]).toEqual([25, first, last]);
});

test('retryDelayMs shortens the backoff of every client of the mock, and is absent unless given', async () => {
  const { mock } = onMock({ retryDelayMs: 1 });
  const server = await mock.listen();
  mock.inject({ status: 503, times: Number.POSITIVE_INFINITY });
  for (const options of [mock.clientOptions, mock.clientOptionsFor('channel-1'), server.clientOptions]) {
    const waits = [];
    const onEvent = (event) => event.type === 'retry' && waits.push(event.waitMs);
    await failure(new SecurityApiClient({ ...options, onEvent }).workspaces.get());
    expect(waits.map((waitMs) => waitMs <= 4)).toEqual([true, true, true]);
  }
  await server.close();
  expect(Object.keys(createMockApi().clientOptions)).not.toContain('retryDelayMs');
});
