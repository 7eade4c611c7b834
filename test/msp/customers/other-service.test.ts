// A service that keeps to the documentation, and otherwise differs from the mock wherever it can.
import { describe, expect, test } from 'vitest';
import { planCustomers } from 'workspace-security-sdk/msp';
import { HOOK, json, onSockets } from '../../support/setup.js';
import { ACME, apply, clockedStore, notes, OPS, statuses } from './support.js';

const DAY_MS = 86_400_000;
const OLD = { domain: 'old.example' };

/**
 * It names no children or admins in a workspace's record, takes any number of equal workspaces and invitations,
 * reads an allowance on create as a percentage, and never brings its usage up to date.
 */
async function otherService({ searchLag = 0, needs = () => ({}), subscription = {} } = {}) {
  const blank = () => ({ admins: [], webhooks: [], subscription: { bundles: [], modules: {} }, usage: [] });
  const old = {
    ...blank(),
    record: { id: 'old', type: 'CHILD', domain: 'OLD.example', limited: false, maxProtectedUsers: 7 },
    subscription,
    usage: [
      { time: Date.now() - DAY_MS, subscriptionType: 'trial' },
      { time: Date.now() - 2 * DAY_MS, subscriptionType: 'initial' },
    ],
  };
  const all = new Map([
    ['root', { ...blank(), record: { id: 'root', type: 'channel', children: ['string'] } }],
    ['old', old],
  ]);
  const page = (items) => ({ items, totalElements: items.length });
  const service = { all, old, loses: undefined };
  let searches = 0;

  const routes = {
    'GET /v1/workspaces': ({ record }) => record,
    'PATCH /v1/workspaces': ({ record }, { enableLimits, ...rest }) =>
      Object.assign(record, rest, { limited: enableLimits, maxDevicesLimit: 0 }),
    'GET /v1/workspaces/search'() {
      searches++;
      return page(
        [...all.values()].filter(({ shownAt = 0 }) => shownAt < searches).map(({ record }) => record),
      );
    },
    'POST /v1/workspaces'(_, { adminEmail, overCapacityAllowance = 0, ...rest }) {
      const record = {
        ...rest,
        id: `new-${all.size}`,
        workspaceCreationTime: Date.now(),
        overCapacityAllowance: overCapacityAllowance / 100,
      };
      all.set(record.id, { ...blank(), record, admins: [adminEmail], shownAt: searches + searchLag });
      return record;
    },
    'GET /v1/portal-users': ({ admins }) =>
      page(admins.map((email, n) => ({ id: `a${n}`, email: email.toUpperCase() }))),
    'POST /v1/portal-users': ({ admins }, { email }) => ({ id: `a${admins.push(email)}` }),
    'GET /v1/subscriptions': (workspace) => workspace.subscription,
    'PUT /v1/subscriptions': (workspace, body) => Object.assign(workspace.subscription, body),
    'PUT /v1/subscriptions/start': () => ({}),
    'POST /v1/subscriptions/bundleInfo': (_, { bundles }) =>
      bundles.length > 0 && { modules: needs(bundles) },
    'GET /v1/usage': ({ record, usage }) =>
      page([
        ...usage.map((snapshot) => ({ workspaceId: record.id, ...snapshot })),
        { workspaceId: 'another', time: Date.now(), subscriptionType: 'subscription' },
      ]),
    'GET /v1/settings/webhooks': ({ webhooks }) => page(webhooks),
    'POST /v1/settings/webhooks': ({ webhooks }, body) =>
      webhooks[webhooks.push({ ...body, id: `h${webhooks.length}` }) - 1],
  };
  const { client, calls } = await onSockets(
    ({ method, path, headers, body }, response) => {
      const workspace = all.get(headers.workspace);
      const reply = workspace && routes[`${method} ${path}`](workspace, body);
      if (service.loses === `${method} ${path}`) return json(response, {}, 504);
      return reply || json(response, {}, workspace ? 400 : 404);
    },
    { workspace: 'root', retryDelayMs: 1 },
  );
  const starts = () => calls.filter(({ path }) => path.endsWith('/start')).length;
  return Object.assign(service, { client, calls, starts });
}

test('a new customer is set up once, and the next plan has no changes', async () => {
  const { client, all, starts } = await otherService({ searchLag: 1 });
  const limits = { maxProtectedUsers: 20, overCapacityAllowance: 0.1 };
  const desired = {
    customers: [{ ...ACME, ...limits, bundles: ['sase'], subscribed: true, admins: [OPS], webhooks: [HOOK] }],
  };
  const store = clockedStore();
  const plan = await planCustomers(client, desired, { store });
  expect((await apply(client, plan, { store })).ok).toBe(true);
  expect(all.get('new-2')).toMatchObject({ record: limits, admins: [ACME.adminEmail, OPS], webhooks: [{}] });

  const next = await planCustomers(client, desired, { store });
  expect([next.changes, notes(next.unknown)]).toEqual([[], []]);
  // Another store knows nothing of the start, and usage does not show it.
  expect(statuses(await apply(client, plan))).toContain('start_subscription refused');
  expect([all.size, all.get('new-2').admins.length, all.get('new-2').webhooks.length, starts()]).toEqual([
    3, 2, 1, 1,
  ]);
});

describe('a search that lags behind a create', () => {
  test.each([undefined, 'POST /v1/workspaces'])(
    'gives no second workspace with a store (lost: %s)',
    async (loses) => {
      const service = Object.assign(await otherService({ searchLag: Infinity }), { loses });
      const options = { store: clockedStore(), settleMs: 0 };
      const plan = await planCustomers(service.client, { customers: [ACME] });
      for (const status of loses ? ['uncertain', 'uncertain'] : ['done', 'already_done'])
        expect(statuses(await apply(service.client, plan, options))).toEqual([`create_workspace ${status}`]);
      expect(service.all.size).toBe(3);
      const { changes } = await planCustomers(
        service.client,
        { customers: [ACME] },
        { store: options.store },
      );
      expect(changes).toHaveLength(loses ? 1 : 0);
    },
  );
});

describe('usage that lags behind a start', () => {
  const desired = { customers: [{ ...OLD, subscribed: true }] };

  test('gives one start with a store, whether the plan is old or new', async () => {
    const { client, starts } = await otherService();
    const store = clockedStore();
    const plan = await planCustomers(client, desired, { store });
    expect(plan.changes).toMatchObject([{ before: 'trial', bills: true }]);
    expect(statuses(await apply(client, plan, { store }))).toEqual(['start_subscription done']);
    store.passMinutes(24 * 60);
    expect(statuses(await apply(client, plan, { store }))).toEqual(['start_subscription already_done']);
    expect(await planCustomers(client, desired, { store })).toMatchObject({ changes: [], unknown: [] });
    expect(starts()).toBe(1);
  });

  test('leaves a start whose reply was lost uncertain', async () => {
    const { client, starts } = Object.assign(await otherService(), { loses: 'PUT /v1/subscriptions/start' });
    const store = clockedStore();
    const plan = await planCustomers(client, desired, { store });
    for (const _ of [1, 2]) {
      const report = await apply(client, plan, { store, settleMs: 0 });
      expect(statuses(report)).toEqual(['start_subscription uncertain']);
      store.passMinutes(12 * 60);
    }
    const next = await planCustomers(client, desired, { store });
    expect(next).toMatchObject({ changes: [], unknown: [{ ...OLD, uncertain: true }] });
    expect([(await apply(client, next, { store })).ok, starts()]).toEqual([false, 1]);
  });

  test('sends a start that may not have arrived again with retryUncertain, once', async () => {
    const service = Object.assign(await otherService(), { loses: 'PUT /v1/subscriptions/start' });
    const { client, starts } = service;
    const options = { store: clockedStore(), retryUncertain: true };
    await apply(client, await planCustomers(client, desired), { ...options, settleMs: 0 });
    service.loses = undefined;
    const plan = await planCustomers(client, desired, options);
    for (const status of ['done', 'already_done'])
      expect(statuses(await apply(client, plan, options))).toEqual([`start_subscription ${status}`]);
    expect(starts()).toBe(2);
  });

  test('starts a customer whose create got no reply, though usage has no snapshot of it', async () => {
    const service = Object.assign(await otherService({ searchLag: 1 }), { loses: 'POST /v1/workspaces' });
    const { client, all, starts } = service;
    const [store, state] = [clockedStore(), { customers: [{ ...ACME, subscribed: true }] }];
    const run = async () =>
      statuses(
        await apply(client, await planCustomers(client, state, { store }), {
          store,
          settleMs: 0,
        }),
      );
    expect(await run()).toEqual(['create_workspace uncertain', 'start_subscription not_attempted']);
    expect([await run(), all.size, starts()]).toEqual([['start_subscription done'], 3, 1]);
  });

  test("says nothing sure on a workspace's first day", async () => {
    const { client, old } = await otherService();
    old.record.workspaceCreationTime = old.usage[0].time - 1000;
    expect(await planCustomers(client, desired)).toMatchObject({ changes: [], unknown: [OLD] });
  });
});

test('a limit that is off does not count, and a setting that is not sent is unknown', async () => {
  const { client } = await otherService();
  const plan = await planCustomers(client, {
    customers: [{ ...OLD, maxProtectedUsers: 7, notificationsLevel: 'all' }],
  });
  expect(plan.changes).toMatchObject([
    { before: { maxProtectedUsers: null }, after: { maxProtectedUsers: 7 } },
  ]);
  expect(notes(plan.unknown)).toEqual([expect.stringMatching(/^old.example: .*notificationsLevel/)]);
});

test.each([
  [['sase'], { web: true, extra: true }],
  [[], { extra: true }],
])('a downgrade to %j ends the old modules, where needs name only what is on', async (bundles, modules) => {
  const subscription = { bundles: ['CORO_COMPLETE'], modules: { mail: true, web: true, extra: true } };
  const needs = ([bundle]) => (bundle === 'SASE' ? { web: true } : { mail: true, web: true });
  const { client } = await otherService({ subscription, needs });
  const plan = await planCustomers(client, { customers: [{ ...OLD, bundles }] }, { otherBundles: 'remove' });
  expect([(await apply(client, plan)).ok, subscription]).toEqual([true, { bundles, modules }]);
});

describe('adding a bundle', () => {
  async function add(bundle, subscription, needs) {
    const { client } = await otherService({ subscription, needs });
    const plan = await planCustomers(
      client,
      { customers: [{ ...OLD, bundles: [bundle] }] },
      { otherBundles: 'keep' },
    );
    return apply(client, plan);
  }

  test.each([
    ['flags', true, false],
    ['words', 'ENABLED', 'DISABLED'],
    ['words that we do not know', 'AN', 'AUS'],
    ['flags that mean the opposite', { disabled: false }, { disabled: true }],
    ['lists', [{ state: 1 }], []],
  ])('keeps modules that are %s', async (_, on, off) => {
    const subscription = {
      bundles: ['EMAIL_PROTECTION'],
      modules: { mail: on, extra: on, web: off, idle: off },
    };
    const needs = (bundles) => ({
      mail: on,
      extra: off,
      web: bundles.includes('SASE') ? on : off,
      idle: off,
    });
    expect((await add('sase', subscription, needs)).ok).toBe(true);
    expect(subscription).toEqual({
      bundles: ['emailProtection', 'sase'],
      modules: { mail: on, extra: on, web: on, idle: off },
    });
  });

  test('keeps add-ons inside a module, when nothing says what no bundles need', async () => {
    const subscription = {
      modules: { web: { on: false, addons: { dns: 'enabled' }, lists: ['a'] }, mdm: true },
    };
    await add('sase', subscription, () => ({ web: { on: true, addons: { dns: 'disabled' }, lists: ['b'] } }));
    expect(subscription.modules).toEqual({
      web: { on: true, addons: { dns: 'enabled' }, lists: ['a', 'b'] },
      mdm: true,
    });
  });

  test('takes names beyond the documented ones, and keeps fields that it does not know', async () => {
    const subscription = { bundles: ['SOLD_LATER'], modules: {}, addons: { dns: true } };
    const { client, calls } = await otherService({ subscription });
    const desired = { customers: [{ ...OLD, bundles: ['soldLater', 'AI_ENDPOINT'] }] };
    await apply(client, await planCustomers(client, desired));
    expect(calls.find(({ method }) => method === 'PUT').body).toEqual({
      bundles: ['soldLater', 'aiEndpoint'],
      modules: {},
      addons: { dns: true },
    });
    expect(await planCustomers(client, desired)).toMatchObject({ changes: [], drift: [] });
  });

  test('does not guess between two values that it cannot read', async () => {
    const subscription = { modules: { web: 'GOLD' } };
    const { results } = await add('sase', subscription, () => ({ web: 'SILVER' }));
    expect(results).toMatchObject([{ status: 'failed', message: expect.stringContaining('modules.web') }]);
    expect(subscription).toEqual({ modules: { web: 'GOLD' } });
  });
});
