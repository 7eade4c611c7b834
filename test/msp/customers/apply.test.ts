import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { planCustomers } from 'workspace-security-sdk/msp';
import { fileStore } from 'workspace-security-sdk/stores';
import { failure, HOOK, NEW_WORKSPACE, times } from '../../support/setup.js';
import { ACME, apply, clockedStore, OPS, statuses, tenant } from './support.js';

const FULL = {
  ...ACME,
  maxProtectedUsers: 20,
  bundles: ['sase'],
  subscribed: true,
  admins: [OPS],
  webhooks: [HOOK],
};
const ONE = { domain: 'customer-1.example' };

test('creates a customer under a parent that it creates too, and then has nothing left to do', async () => {
  const { msp, writes, withDomain } = tenant();
  const reseller = {
    domain: 'reseller.example',
    companyName: 'Reseller',
    adminEmail: 'it@reseller.example',
    parent: 'channel-1.example',
  };
  const desired = {
    customers: [{ ...FULL, overCapacityAllowance: 0.1, parent: 'Reseller.example' }, reseller],
  };
  const plan = await planCustomers(msp, desired);
  const report = await apply(msp, plan, { concurrency: 1 });

  const [[parent], [acme]] = [withDomain('reseller.example'), withDomain('acme.example')];
  expect(report).toMatchObject({ ok: true, results: times(7, () => ({ status: 'done' })) });
  expect(report.results[1].workspaceId).toBe(acme.id);
  expect(parent).toMatchObject({ type: 'channel', parentId: 'channel-1' });
  expect(acme).toMatchObject({
    type: 'child',
    parentId: parent.id,
    maxProtectedUsers: 20,
    overCapacityAllowance: 0.1,
    bundles: ['sase'],
    subscriptionType: 'subscription',
    admins: [{ email: ACME.adminEmail }, { email: OPS }],
    webhooks: [{ url: HOOK.url, secret: HOOK.secret }],
  });
  expect(await planCustomers(msp, desired)).toMatchObject({
    changes: [],
    drift: [],
    unknown: [],
    errors: [],
  });
  expect((await apply(msp, plan)).results).toMatchObject(times(7, () => ({ status: 'already_done' })));
  expect(writes()).toHaveLength(7);
});

test('changing one setting keeps the others, and enableLimits: false lifts the limits', async () => {
  const { mock, msp } = tenant();
  const { maxDevicesLimit, companyName } = mock.workspace('customer-4');
  const customers = [
    { domain: 'customer-4.example', maxProtectedUsers: 40 },
    { domain: 'customer-8.example', enableLimits: false },
  ];
  expect((await apply(msp, await planCustomers(msp, { customers }))).ok).toBe(true);
  expect(mock.workspace('customer-4')).toMatchObject({
    maxProtectedUsers: 40,
    maxDevicesLimit,
    companyName,
    overCapacityAllowance: 0.1,
  });
  expect(mock.workspace('customer-8').limited).toBe(false);
});

test('adding a bundle keeps a module that was switched on apart from it', async () => {
  const { mock, msp } = tenant();
  const customer = mock.workspace('customer-1');
  Object.assign(customer, { bundles: [], modules: { mdm: { enabled: true } } });
  await apply(msp, await planCustomers(msp, { customers: [{ ...ONE, bundles: ['sase'] }] }));
  const enabled = Object.keys(customer.modules).filter((name) => customer.modules[name].enabled);
  expect(enabled.sort()).toEqual(['mdm', 'network', 'secureWebGateway']);
});

test.each([
  [
    { ...ONE, notificationsLevel: 'none' },
    ({ client }) => client.workspaces.update({ notificationsLevel: 'parent' }),
  ],
  [{ ...ONE, bundles: ['sase'] }, ({ mock }) => mock.workspace('customer-1').bundles.push('managedSase')],
  [{ ...ONE, webhooks: [HOOK] }, ({ client }) => client.webhooks.create({ ...HOOK, secret: 'theirs' })],
  [
    { domain: 'customer-7.example', subscribed: true },
    ({ msp }) => msp.forWorkspace('customer-7').subscriptions.stop(),
  ],
  [FULL, ({ msp }) => msp.forWorkspace('channel-2').workspaces.create(NEW_WORKSPACE)],
])('refuses a change whose before no longer holds: %j', async (customer, meddle) => {
  const world = tenant();
  const plan = await planCustomers(world.msp, { customers: [customer] }, { otherBundles: 'keep' });
  await meddle(world);
  const sent = world.writes().length;
  const { ok, results } = await apply(world.msp, plan, { store: clockedStore() });
  expect(results[0]).toMatchObject({ status: 'refused', message: expect.stringContaining('Plan again') });
  expect([ok, world.writes().length]).toEqual([false, sent]);
});

test('refuses a plan made for another tenant', async () => {
  const { mock, msp, writes } = tenant();
  const plan = await planCustomers(msp, { customers: [ACME] });
  const elsewhere = new SecurityApiClient({ ...mock.clientOptions, baseUrl: 'https://other.invalid' });
  for (const client of [elsewhere, msp.forWorkspace('channel-1')])
    expect((await failure(apply(client, plan))).message).toContain('tenant is msp at https://api.mock');
  expect(writes()).toEqual([]);
});

test('a saved plan asks for its secrets before it changes anything', async () => {
  const { msp, writes, withDomain } = tenant();
  const saved = JSON.stringify(await planCustomers(msp, { customers: [FULL] }));
  const moved = { ...FULL, webhooks: [{ ...HOOK, url: 'https://elsewhere.example/in' }] };
  for (const [desired, cause] of [
    [undefined, 'desired is required'],
    [{ customers: [ACME] }, 'desired lacks the webhook billing of acme.example'],
    [{ customers: [moved] }, 'desired differs from the plan'],
  ])
    expect((await failure(apply(msp, saved, { desired }))).message).toContain(cause);
  expect(writes()).toEqual([]);
  expect((await apply(msp, saved, { desired: { customers: [FULL] } })).ok).toBe(true);
  expect(withDomain('acme.example')[0].webhooks).toMatchObject([{ secret: HOOK.secret }]);
});

test('repairs a webhook, and turns a disabled one on when told to', async () => {
  const { mock, msp, client } = tenant();
  await client.webhooks.create({ ...HOOK, headers: { key: 'kept' }, description: 'Kept' });
  mock.workspace('customer-1').webhooks[0].status = 'disabled';
  const hook = { ...HOOK, secret: 'rotated', status: 'enabled', triggers: ['protectedDevicesAdded'] };
  const desired = { customers: [{ ...ONE, webhooks: [hook] }] };
  const saved = JSON.stringify(await planCustomers(msp, desired));
  expect(statuses(await apply(msp, saved, { desired }))).toEqual(['set_webhook done']);
  expect(mock.workspace('customer-1').webhooks).toMatchObject([
    { secret: 'rotated', status: 'enabled', headers: { key: 'kept' } },
  ]);
  expect(JSON.parse(saved).changes).toMatchObject([
    { before: { headerNames: ['key'] }, after: { headerNames: ['key'] } },
  ]);
  expect((await planCustomers(msp, desired)).changes).toEqual([]);
});

describe('a failure', () => {
  test('stops no other customer, and holds back only the start of billing', async () => {
    const { mock, msp } = tenant();
    mock.inject({ operation: 'subscriptions.replace', status: 400 });
    const plan = await planCustomers(msp, { customers: [FULL, { ...ONE, admins: [OPS] }] });
    const progress = [];
    const report = await apply(msp, plan, { onProgress: (each) => progress.push(each) });
    expect(statuses(report).slice(2)).toEqual([
      'add_bundles failed',
      'start_subscription not_attempted',
      'invite_admin done',
      'set_webhook done',
      'invite_admin done',
    ]);
    expect([report.ok, progress.at(-1)]).toEqual([false, { done: 6, failed: 2, total: 6 }]);
  });

  test('to create a parent leaves its customers unattempted', async () => {
    const { mock, msp } = tenant();
    mock.inject({ operation: 'workspaces.create', status: 400 });
    const child = { ...ACME, domain: 'child.example', parent: 'acme.example', admins: [OPS] };
    expect(statuses(await apply(msp, await planCustomers(msp, { customers: [ACME, child] })))).toEqual([
      'create_workspace failed',
      'create_workspace not_attempted',
      'invite_admin not_attempted',
    ]);
  });

  test('to search a channel at the time of the apply creates nothing', async () => {
    const { mock, msp, writes } = tenant();
    const plan = await planCustomers(msp, { customers: [ACME] });
    mock.inject({ operation: 'workspaces.search', workspace: 'channel-1', status: 403 });
    expect([statuses(await apply(msp, plan)), writes()]).toEqual([['create_workspace failed'], []]);
  });

  test('to plan a customer makes the apply not ok', async () => {
    const { msp } = tenant();
    const plan = await planCustomers(msp, { customers: [{ domain: 'typo.example' }] });
    expect(await apply(msp, plan)).toMatchObject({
      ok: false,
      notPlanned: [{ domain: 'typo.example' }],
    });
  });
});

test('every lost reply is resolved by looking, and nothing is sent twice', async () => {
  const { mock, msp, writes } = tenant();
  const plan = await planCustomers(msp, { customers: [{ ...FULL, maxProtectedUsers: undefined }] });
  const when = ({ method, operation }) => method !== 'GET' && !operation.includes('bundleInfo');
  mock.inject({ when, network: 'reset', afterActing: true, times: Infinity });
  expect([(await apply(msp, plan)).ok, writes().length]).toEqual([true, 5]);
});

test('an abort lets the write on the wire finish, and reports the rest', async () => {
  const { mock, msp, writes } = tenant();
  const plan = await planCustomers(msp, { baseline: { admins: [OPS, 'two@msp.example'] } });
  const stop = new AbortController();
  mock.inject({ operation: 'portalUsers.add', when: () => !stop.abort(), delayMs: 1 });
  const { results } = await apply(msp, plan, { signal: stop.signal, concurrency: 1 });
  expect(results.map(({ status }) => status)).toEqual(['unconfirmed', ...times(17, () => 'not_attempted')]);
  expect(writes()).toHaveLength(1);
});

test('an abort does not wait out a rate limit, and the next apply may send that write', async () => {
  const stop = new AbortController();
  const onEvent = ({ status }) => status === 429 && stop.abort();
  const { mock, msp } = tenant({}, { onEvent });
  const store = clockedStore();
  const plan = await planCustomers(msp, { customers: [{ domain: 'customer-7.example', subscribed: true }] });
  const headers = { 'x-rate-limit-retry-after-seconds': '50' };
  mock.inject({ operation: 'subscriptions.start', status: 429, headers });
  const stopped = await apply(msp, plan, { store, signal: stop.signal });
  const resumed = await apply(new SecurityApiClient(mock.clientOptions), plan, { store });
  expect([stopped, resumed].flatMap(statuses)).toEqual([
    'start_subscription not_attempted',
    'start_subscription done',
  ]);
});

test('applies that run side by side on one store send each write once', async () => {
  const { mock, msp, writes } = tenant();
  const folder = mkdtempSync(join(tmpdir(), 'customers-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const desired = { customers: [FULL, { domain: 'customer-7.example', subscribed: true, admins: [OPS] }] };
  const plan = await planCustomers(msp, desired);
  const run = () => apply(new SecurityApiClient(mock.clientOptions), plan, { store: fileStore(folder) });
  await Promise.all(times(3, run));
  expect([(await run()).ok, writes().length]).toEqual([true, 8]);
});

test('planning and creating 20 customers reads the tree twice', async () => {
  const { msp, sent } = tenant();
  const store = clockedStore();
  const customers = times(20, (n) => ({ ...ACME, domain: `new-${n}.example` }));
  const plan = await planCustomers(msp, { customers }, { store });
  const oneReading = sent('workspaces.search').length;
  expect((await apply(msp, plan, { store })).ok).toBe(true);
  expect(sent('workspaces.search').length).toBe(2 * oneReading);
});

test('a write that may not have arrived is held back, until retryUncertain sends it', async () => {
  const { mock, msp, withDomain } = tenant();
  const plan = await planCustomers(msp, { customers: [ACME] });
  const store = clockedStore();
  const run = async (options) => statuses(await apply(msp, plan, { store, settleMs: 0, ...options }));
  mock.inject({ operation: 'workspaces.create', status: 504 });
  for (const options of [{}, {}, { dryRun: true }])
    expect(await run(options)).toEqual(['create_workspace uncertain']);
  expect(withDomain(ACME.domain)).toEqual([]);
  expect(await run({ retryUncertain: true })).toEqual(['create_workspace done']);
});

test('settings whose outcome is not known are simply sent again', async () => {
  const { mock, msp } = tenant({}, { maxRetries: 0 });
  const plan = await planCustomers(msp, { customers: [{ ...ONE, notificationsLevel: 'none' }] });
  const options = { store: clockedStore(), settleMs: 0 };
  mock.inject({ operation: 'workspaces.replace', status: 504 });
  for (const status of ['uncertain', 'done'])
    expect(statuses(await apply(msp, plan, options))).toEqual([`update_settings ${status}`]);
});

test.each([
  [{ subscribed: false }, false],
  [{ parent: 'channel-1' }, false],
  [{ type: 'channel' }, false],
  [{ admins: [], bundles: [] }, true],
])('with the drift of %j, ok is %s', async (stated, ok) => {
  const { msp } = tenant();
  const plan = await planCustomers(msp, { customers: [{ domain: 'customer-3.example', ...stated }] });
  expect(plan.drift).not.toEqual([]);
  expect(await apply(msp, plan)).toMatchObject({ ok, unresolved: ok ? [] : plan.drift });
});

test("self sets a webhook on your own workspace, which gets none of the baseline's", async () => {
  const { mock, msp, writes } = tenant();
  const desired = {
    self: { webhooks: [HOOK] },
    baseline: { webhooks: [{ ...HOOK, secret: 'other' }] },
    customers: [ONE],
  };
  const saved = JSON.stringify(await planCustomers(msp, desired));
  expect((await apply(msp, saved, { desired })).ok).toBe(true);
  expect([mock.workspace('msp').webhooks, writes().length]).toMatchObject([[{ secret: HOOK.secret }], 2]);
  expect((await planCustomers(msp, { self: desired.self })).changes).toEqual([]);
});

test('a write that waits for the rate limit leaves no doubt if it is killed then', async () => {
  const stop = new AbortController();
  const store = clockedStore();
  let isDead = false;
  const whileAlive =
    (call) =>
    (...args) =>
      isDead ? Promise.reject(new Error('dead')) : call(...args);
  const mortal = Object.fromEntries(Object.entries(store).map(([name, call]) => [name, whileAlive(call)]));
  function kill() {
    isDead = true;
    stop.abort();
  }
  const { mock, msp } = tenant({}, { onEvent: ({ status }) => status === 429 && setTimeout(kill, 100) });
  const plan = await planCustomers(msp, { customers: [{ domain: 'customer-7.example', subscribed: true }] });
  mock.inject({
    operation: 'subscriptions.start',
    status: 429,
    headers: { 'x-rate-limit-retry-after-seconds': '50' },
  });
  await apply(msp, plan, { store: mortal, signal: stop.signal });
  store.passMinutes(1);
  expect(statuses(await apply(new SecurityApiClient(mock.clientOptions), plan, { store }))).toEqual([
    'start_subscription done',
  ]);
});
