import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { formatCustomerPlan, planCustomers } from 'workspace-security-sdk/msp';
import { failure, HOOK, NEW_WORKSPACE } from '../../support/setup.js';
import { ACME, notes, OPS, tenant } from './support.js';

describe('finding a customer', () => {
  test('goes by domain, in any case and spelling, anywhere in the tree', async () => {
    const { mock, msp } = tenant();
    mock.workspace('customer-1').domain = 'XN--MNCHEN-3YA.example';
    const customers = [{ domain: 'CUSTOMER-5.Example.' }, { domain: 'münchen.example' }];
    const { changes } = await planCustomers(msp, { baseline: { notificationsLevel: 'none' }, customers });
    expect(changes.map(({ action, workspaceId }) => [action, workspaceId])).toEqual([
      ['update_settings', 'customer-5'],
      ['update_settings', 'customer-1'],
    ]);
  });

  test.each(['www.customer-1.example', 'https://www.Customer-1.example/about?us'])(
    'takes %s for the same customer',
    async (domain) => {
      const plan = await planCustomers(tenant().msp, { customers: [{ domain, notificationsLevel: 'none' }] });
      expect(plan).toMatchObject({ changes: [{ workspaceId: 'customer-1' }], errors: [] });
    },
  );

  test('two matches are an error for that customer alone', async () => {
    const { mock, msp } = tenant();
    mock.workspace('customer-5').domain = 'Customer-1.example';
    const plan = await planCustomers(msp, { customers: [{ ...ACME, domain: 'customer-1.example' }, ACME] });
    expect(notes(plan.errors)).toEqual([
      expect.stringMatching(/^customer-1.example: 2 workspaces .*customer-5/),
    ]);
    expect(plan.changes).toMatchObject([{ action: 'create_workspace', domain: 'acme.example' }]);
  });

  test('a missing domain is not created while a channel cannot be searched', async () => {
    const { mock, msp } = tenant();
    mock.inject({ operation: 'workspaces.search', workspace: 'channel-2', status: 403, times: Infinity });
    const baseline = { admins: [OPS] };
    const plan = await planCustomers(msp, { baseline, customers: [ACME, { domain: 'customer-1.example' }] });
    expect(notes(plan.errors)).toEqual([
      expect.stringMatching(/^acme.example: .*channel-2 could not be searched/),
    ]);
    expect(plan.changes).toMatchObject([{ action: 'invite_admin', workspaceId: 'customer-1' }]);
    expect((await planCustomers(msp, { baseline })).errors).toMatchObject([{ workspaceId: 'channel-2' }]);
  });

  test("finds one that the search does not show yet, by its channel's record", async () => {
    const { mock, msp } = tenant();
    await msp.forWorkspace('channel-2').workspaces.create(NEW_WORKSPACE);
    const rewrite = () => ({ items: [], totalElements: 0 });
    mock.inject({ operation: 'workspaces.search', workspace: 'channel-2', rewrite, times: Infinity });
    expect(await planCustomers(msp, { customers: [{ domain: 'acme.example' }] })).toMatchObject({
      changes: [],
      errors: [],
    });
  });

  test('a baseline alone is for every customer', async () => {
    const { msp } = tenant();
    const baseline = { notificationsLevel: 'none' };
    expect((await planCustomers(msp, { baseline })).changes).toHaveLength(9);
  });
});

test.each([
  [{}, []],
  [{ notificationsLevel: 'all', admins: [] }, ['workspaces.get']],
  [{ bundles: [] }, ['subscriptions.get']],
  [{ subscribed: true }, ['usage.list']],
  [{ webhooks: [HOOK] }, ['webhooks.list']],
])('reads only what is stated: %o', async (stated, reads) => {
  const { mock, msp } = tenant({}, { readOnly: true });
  await planCustomers(msp, { customers: [{ domain: 'customer-1.example', ...stated }] });
  const others = mock.requests.filter(({ operation }) => !/token|search/.test(operation));
  expect(others.map(({ operation }) => operation)).toEqual(reads);
});

test('reports what it cannot fix as drift, and changes none of it', async () => {
  const { mock, msp } = tenant();
  const client = msp.forWorkspace('customer-3');
  await client.webhooks.create(HOOK);
  Object.assign(mock.workspace('customer-3'), { bundles: ['sase'] }).webhooks[0].status = 'disabled';
  const stated = { parent: 'channel-1', type: 'channel', bundles: [], subscribed: false, webhooks: [HOOK] };
  const plan = await planCustomers(msp, {
    customers: [{ domain: 'customer-3.example', admins: [], ...stated }],
  });
  expect(plan.changes).toEqual([]);
  expect(plan.drift.map(({ message }) => message)).toEqual(
    ['under msp', 'not a channel', 'bundle sase', 'never stops', 'contractor@elsewhere', 'is disabled'].map(
      (words) => expect.stringContaining(words),
    ),
  );
});

test('adminEmail invites nobody to a customer that exists, and a pending admin counts', async () => {
  const { msp } = tenant();
  const customer = { ...ACME, companyName: undefined, domain: 'customer-3.example' };
  const plan = await planCustomers(msp, {
    customers: [{ ...customer, admins: ['Contractor@elsewhere.example'] }],
  });
  expect(plan.changes).toEqual([]);
  expect(plan.drift.at(-1).message).toContain('it@acme.example is not an admin');
});

test("a customer's fields win over the baseline, and its lists add to it", async () => {
  const { msp } = tenant();
  const { changes } = await planCustomers(msp, {
    baseline: { maxProtectedUsers: 50, admins: [OPS], bundles: ['sase'], notificationsLevel: 'none' },
    customers: [
      {
        ...ACME,
        enableLimits: false,
        notificationsLevel: undefined,
        admins: ['OPS@msp.example', 'IT@acme.example', 'ceo@acme.example'],
        bundles: ['SASE', 'EMAIL_PROTECTION'],
      },
    ],
  });
  expect(changes.map(({ after }) => after)).toMatchObject([
    { notificationsLevel: 'none' },
    ['sase', 'emailProtection'],
    OPS,
    'ceo@acme.example',
  ]);
});

test.each([
  [[{ domain: 'acme.example' }], ['state companyName and adminEmail']],
  [[{ ...ACME, domain: 'msp.example' }], ['your own workspace']],
  [[{ ...ACME, parent: 'nowhere.example' }], ['nowhere.example was not found']],
  [[{ ...ACME, parent: 'customer-1.example' }], ['is not a channel']],
  [[{ ...ACME, parent: 'acme.example' }], ['circle']],
  [
    [{ ...ACME, parent: 'reseller.example' }, { domain: 'reseller.example' }],
    ['state companyName', 'reseller.example cannot be created'],
  ],
  [[{ ...ACME, enableLimits: true }], ['no limit is stated']],
  [[{ ...ACME, bundles: ['coroEsentials'] }], ['bundles']],
  [[{ domain: 'customer-4.example', maxProtectedUsers: 3 }], ['State a maxDevicesLimit that fits']],
])('a customer that cannot be planned gets an error and no change: %j', async (customers, causes) => {
  const plan = await planCustomers(tenant().msp, { customers });
  expect(plan.changes).toEqual([]);
  expect(plan.errors.map(({ message }) => message)).toEqual(
    causes.map((cause) => expect.stringContaining(cause)),
  );
});

test.each([
  [{}, 'must have baseline, customers or both'],
  [{ customers: [ACME, { domain: 'ACME.example' }] }, 'customers.1.domain repeats acme.example'],
  [{ customers: [ACME, { domain: 'https://www.acme.example' }] }, 'customers.1.domain repeats acme.example'],
  [{ customers: [{ domain: 'https://me@acme.example' }] }, 'must be a domain'],
  [{ baseline: {}, customers: [] }, 'covers nobody'],
  [{ customers: [{ ...ACME, seats: 3 }] }, 'unknown key seats'],
  [{ customers: [{ ...ACME, companyName: 'Acme\u001b[0m' }] }, 'must be one line of plain text'],
  [{ baseline: { overCapacityAllowance: 10 } }, '0.1 for 10%'],
  [{ baseline: { enableLimits: false, maxProtectedUsers: 3 } }, 'a limit is stated'],
  [{ baseline: { webhooks: [HOOK, HOOK] } }, 'webhooks.1.name repeats billing'],
])('refuses %j before any request', async (desired, cause) => {
  const { mock, msp } = tenant();
  expect((await failure(planCustomers(msp, desired))).message).toContain(cause);
  expect(mock.requests).toEqual([]);
});

test('an abort gives no plan, rather than half of one', async () => {
  const stop = new AbortController();
  const options = { signal: stop.signal, concurrency: 1, onProgress: () => stop.abort('enough') };
  expect(await failure(planCustomers(tenant().msp, { baseline: { admins: [] } }, options))).toBe('enough');
});

test('no secret, old or new, is in a plan, its JSON or its text', async () => {
  const { msp, client } = tenant();
  const hook = (age) => ({
    ...HOOK,
    url: `https://${age}-HIDDEN:HIDDEN@hooks.example/${age}-HIDDEN?key=HIDDEN#HIDDEN`,
    secret: `${age}-HIDDEN`,
    headers: { 'x-key': `${age}-HIDDEN` },
  });
  await client.webhooks.create(hook('old'));
  const customers = [{ domain: 'customer-1.example' }, ACME];
  const plan = await planCustomers(msp, { baseline: { webhooks: [hook('new')] }, customers });
  expect(String(plan)).toContain('new url (not shown); new secret (not shown); new headers (not shown)');
  const raw = inspect(plan, { customInspect: false, showHidden: true, depth: null });
  expect([JSON.stringify(plan), String(plan), inspect(plan), raw].join()).not.toMatch(/HIDDEN/);
});

test("the service's text cannot move the cursor or fake a line", async () => {
  const { mock, msp } = tenant();
  const nasty = 'Evil\u001b[2J\u009b1A\r\n  + admin x\u2028';
  Object.assign(mock.workspace('customer-1'), { displayName: nasty, companyName: nasty, bundles: [nasty] });
  const customer = { domain: 'customer-1.example', companyName: 'Good', bundles: ['sase'] };
  const text = formatCustomerPlan(
    await planCustomers(msp, { customers: [customer] }, { otherBundles: 'keep' }),
  );
  expect(text.split('\n')).toHaveLength(6);
  expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u2028]/u);
});

describe('a pilot', () => {
  const baseline = { notificationsLevel: 'none' };

  test.each([
    [['Harbor Dental'], ['customer-1']],
    [['customer-2,CUSTOMER-5.example'], ['customer-2', 'customer-5']],
  ])('of %j plans nobody else', async (only, ids) => {
    const { changes } = await planCustomers(tenant().msp, { baseline, self: { webhooks: [HOOK] } }, { only });
    expect(changes.map(({ workspaceId }) => workspaceId).sort()).toEqual(ids);
  });

  test('still creates a parent as a channel, though its customer is left out', async () => {
    const customers = [ACME, { ...ACME, companyName: 'Child', domain: 'child.example', parent: ACME.domain }];
    const { changes } = await planCustomers(tenant().msp, { customers }, { only: [ACME.domain] });
    expect(changes).toMatchObject([{ after: { type: 'channel' } }]);
  });

  test('refuses a customer that the state is not for, and names the nearest', async () => {
    const desired = { baseline, customers: [{ domain: 'customer-1.example' }] };
    for (const [text, message] of [
      ['Harbor', /"Harbor".*Harbor Dental/],
      ['Alpine Logistics', /"Alpine Logistics"/],
    ])
      expect(await failure(planCustomers(tenant().msp, desired, { only: [text] }))).toMatchObject({
        code: 'input_validation',
        message: expect.stringMatching(message),
      });
  });
});

test('skipCustomers leaves out a customer that exists, is new or is not stated, and refuses a typo', async () => {
  const { msp } = tenant();
  const customers = [ACME, { domain: 'customer-1.example' }, { domain: 'customer-2.example' }];
  const plan = (...skipCustomers) =>
    planCustomers(msp, { baseline: { notificationsLevel: 'none' }, customers }, { skipCustomers });
  expect((await plan('Harbor Dental', 'acme.example,customer-5')).changes).toMatchObject([
    { workspaceId: 'customer-2' },
  ]);
  expect((await failure(plan('Harbour Dental'))).message).toContain('Harbor Dental');
});

test.each([
  [{ ...ACME, companyName: 'x'.repeat(31) }, /31.*30.*displayName/],
  [{ domain: 'customer-1.example', displayName: 'é'.repeat(31) }, /31.*30.*displayName/],
  [{ domain: 'channel-1.example', maxProtectedUsers: 500 }, /maxProtectedUsers/],
  [{ ...ACME, displayName: 'x'.repeat(30), maxProtectedUsers: 5 }, undefined],
])('a rule of the console warns, and refuses nothing: %j', async (customer, warning) => {
  const plan = await planCustomers(tenant().msp, { customers: [customer] });
  expect([plan.changes.length > 0, plan.errors]).toEqual([true, []]);
  expect(plan.warnings.map(({ message }) => message)).toEqual(
    warning ? [expect.stringMatching(warning)] : [],
  );
});
