// Charges that nobody asked for, and plans that are applied again.
import { describe, expect, test, vi } from 'vitest';
import { applyCustomerPlan, offboardCustomer, planCustomers, usageReport } from 'workspace-security-sdk/msp';
import { failure } from '../../support/setup.js';
import { ACME, clockedStore, OPS, statuses, tenant } from './support.js';

const DAY_MINUTES = 24 * 60;
const ONE = { domain: 'customer-1.example' };

function setUp() {
  const world = tenant({ usageDays: 60 });
  const store = clockedStore();
  const plan = (customer, options) =>
    planCustomers(world.msp, { customers: [customer] }, { store, ...options });
  const apply = (planned, options) =>
    applyCustomerPlan(world.msp, JSON.stringify(planned), { store, settleMs: 0, ...options });
  const offboard = (domain) => offboardCustomer(world.msp, domain, { store, keep() {} });
  return { ...world, store, plan, apply, offboard };
}

describe('a bundle beside one that is not stated', () => {
  const TRIAL = { domain: 'customer-7.example', bundles: ['coroEssentials'], subscribed: true };
  async function onComplete(bundles = ['coroComplete']) {
    const world = setUp();
    await world.msp.forWorkspace('customer-7').subscriptions.update({ bundles });
    return { ...world, customer: world.mock.workspace('customer-7') };
  }

  test('is refused, and billing does not start', async () => {
    const { plan, apply, customer } = await onComplete();
    expect(await apply(await plan(TRIAL))).toMatchObject({
      ok: false,
      results: [],
      notPlanned: [{ refused: 'add_bundles', message: expect.stringContaining("otherBundles: 'remove'") }],
    });
    expect(customer).toMatchObject({ bundles: ['coroComplete'], subscriptionType: 'trial' });
  });

  test.each([
    ['keep', ['coroComplete'], ['coroComplete', 'coroEssentials']],
    ['remove', ['coroComplete'], ['coroEssentials']],
    ['remove', ['coroComplete', 'coroEssentials'], ['coroEssentials']],
  ])('with %s, %j becomes %j, with the modules of those alone', async (otherBundles, before, bundles) => {
    const { msp, plan, apply, customer } = await onComplete(before);
    expect((await apply(await plan(TRIAL, { otherBundles }))).ok).toBe(true);
    const enabled = ({ modules }) =>
      Object.keys(modules)
        .filter((name) => modules[name].enabled)
        .sort();
    expect([customer.bundles, enabled(customer)]).toEqual([
      bundles,
      enabled(await msp.subscriptions.bundleInfo({ bundles })),
    ]);
    expect(await plan(TRIAL)).toMatchObject({ changes: [], errors: [] });
  });

  test('that was added after the plan is not removed', async () => {
    const { plan, apply, customer } = await onComplete();
    const planned = await plan(TRIAL, { otherBundles: 'remove' });
    customer.bundles.push('sase');
    expect(statuses(await apply(planned))).toEqual([
      'replace_bundles refused',
      'start_subscription not_attempted',
    ]);
  });
});

describe('a customer who was archived', () => {
  const HARBOR = { ...ACME, ...ONE, subscribed: true };
  async function archiveInConsole({ msp }, id) {
    await msp.forWorkspace(id).subscriptions.stop();
    await msp.forWorkspace(id).workspaces.archive({ confirm: id });
  }

  test.each([
    [
      'by offboarding, years ago',
      async ({ offboard, store }) => {
        await offboard(ONE.domain);
        store.passMinutes(800 * DAY_MINUTES);
      },
    ],
    [
      'in the console, after billing saw it',
      async (world) => {
        await usageReport(world.msp, { month: new Date().toJSON().slice(0, 7), store: world.store });
        await archiveInConsole(world, 'customer-1');
        world.store.passMinutes(800 * DAY_MINUTES);
      },
    ],
  ])('%s is created again only if recreate names it, and only once', async (_, archive) => {
    const world = setUp();
    const { msp, plan, apply, sent } = world;
    await archive(world);
    expect(await apply(await plan(HARBOR))).toMatchObject({
      ok: false,
      notPlanned: [{ refused: 'create_workspace' }],
    });
    const withoutStore = await planCustomers(msp, { customers: [HARBOR] });
    expect(statuses(await apply(withoutStore))[0]).toBe('create_workspace refused');
    expect(sent('workspaces.create')).toEqual([]);

    const planned = await plan(HARBOR, { recreate: ['Customer-1.example'] });
    expect([
      (await apply(planned)).ok,
      (await apply(planned)).ok,
      (await apply(await plan(HARBOR))).ok,
    ]).toEqual([true, true, true]);
    expect(sent('workspaces.create')).toHaveLength(1);
  });

  test('is not brought back by the plan that created it, nor by a new one', async () => {
    const world = setUp();
    const { plan, apply, sent } = world;
    const planned = await plan(ACME, { recreate: [ACME.domain] });
    await archiveInConsole(world, (await apply(planned)).results[0].workspaceId);
    expect(statuses(await apply(planned))).toEqual(['create_workspace refused']);
    expect([(await plan(ACME)).errors, sent('workspaces.create').length]).toMatchObject([
      [{ refused: 'create_workspace' }],
      1,
    ]);
  });

  test('since the plan was made is not created by it', async () => {
    const { msp, plan, apply, offboard } = setUp();
    const planned = await plan(ACME);
    await msp.workspaces.create({ ...ACME, displayName: 'Acme', type: 'child' });
    await offboard(ACME.domain);
    expect(statuses(await apply(planned))).toEqual(['create_workspace refused']);
  });

  test('only in part is not billed again either, unless recreate names it', async () => {
    const { mock, msp, plan, apply, offboard } = setUp();
    mock.inject({ operation: 'workspaces.archive', status: 403 });
    await offboard(ONE.domain);
    const customer = { ...ONE, subscribed: true };
    expect(await plan(customer)).toMatchObject({ changes: [], errors: [{ refused: 'start_subscription' }] });
    const withoutStore = await planCustomers(msp, { customers: [customer] });
    expect(statuses(await apply(withoutStore))).toEqual(['start_subscription refused']);
    expect(statuses(await apply(await plan(customer, { recreate: [ONE.domain] })))).toEqual([
      'start_subscription done',
    ]);
  });

  test('must be in the file to be recreated', async () => {
    expect((await failure(setUp().plan(ACME, { recreate: ['acne.example'] }))).message).toContain(
      'acne.example',
    );
  });
});

test('with no store, only a dry run or a change that is repeatable is applied', async () => {
  const { msp, plan, writes } = setUp();
  const start = await plan({ domain: 'customer-7.example', notificationsLevel: 'none', subscribed: true });
  expect((await failure(applyCustomerPlan(msp, start))).message).toContain('store is required');
  expect([(await applyCustomerPlan(msp, start, { dryRun: true })).ok, writes()]).toEqual([true, []]);
  expect((await applyCustomerPlan(msp, await plan({ ...ONE, notificationsLevel: 'none' }))).ok).toBe(true);
});

describe('a plan applies once', () => {
  test.each([
    [
      { ...ONE, notificationsLevel: 'none' },
      ({ client }) => client.workspaces.update({ notificationsLevel: 'all' }),
    ],
    [{ ...ONE, admins: [OPS] }, ({ mock }) => mock.workspace('customer-1').admins.pop()],
    [
      { domain: 'customer-7.example', subscribed: true },
      ({ msp }) => msp.forWorkspace('customer-7').subscriptions.stop(),
    ],
  ])('%j, undone since, is refused', async (customer, undo) => {
    const { plan, apply, writes, ...world } = setUp();
    const planned = await plan(customer);
    await apply(planned);
    await undo(world);
    const sent = writes().length;
    expect([await apply(planned), writes().length]).toMatchObject([
      { ok: false, results: [{ status: 'refused' }] },
      sent,
    ]);
  });

  test('and a new plan makes the change again', async () => {
    const { mock, store, plan, apply } = setUp();
    for (const _ of [1, 2]) {
      expect(statuses(await apply(await plan({ ...ONE, admins: [OPS] })))).toEqual(['invite_admin done']);
      mock.workspace('customer-1').admins.pop();
      store.passMinutes(1);
    }
  });

  test('within seven days, and then opens only in a dry run', async () => {
    const { store, plan, apply, writes } = setUp();
    const planned = await plan({ ...ACME, admins: [OPS] });
    store.passMinutes(7 * DAY_MINUTES + 1);
    expect((await failure(apply(planned))).message).toContain('Plan again');
    expect([statuses(await apply(planned, { dryRun: true })), writes()]).toEqual([
      ['create_workspace planned', 'invite_admin planned'],
      [],
    ]);
  });

  test('and confirm hears only what is still due', async () => {
    const { client, plan, apply } = setUp();
    const planned = await plan({ ...ONE, admins: [OPS, 'two@msp.example'] });
    await client.portalUsers.add({ email: OPS });
    const confirm = vi.fn();
    for (const _ of [1, 2]) await apply(planned, { confirm });
    expect(confirm.mock.calls).toMatchObject([[[{ after: 'two@msp.example' }]]]);
  });
});
