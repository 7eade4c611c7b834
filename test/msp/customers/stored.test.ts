import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { applyCustomerPlan, formatCustomerPlan, planCustomers } from 'workspace-security-sdk/msp';
import { HOOK, NEW_WORKSPACE } from '../../support/setup.js';
import { ACME, clockedStore, setClock, statuses, tenant } from './support.js';

const SAVED = readFileSync(new URL('plan-v1.json', import.meta.url), 'utf8');
const TEXT = `Customers of msp at https://api.mock.invalid: 6 to change (2 billing, 2 granting admin rights), 1 to fix by hand, 1 unknown, 1 not planned

Café Acme (acme.example)
  + create child Acme Ltd under Reseller 1 (channel-1.example, channel-1), first admin it@acme.example, notificationsLevel parent [GRANTS ADMIN]
  ~ maxProtectedUsers: none -> 20
  ~ bundles: none -> sase [BILLS]

München Studio (customer-7.example, customer-7)
  ~ subscription: trial (as of 2026-11-02T00:00:00.000Z) -> started [BILLS]
  + admin ops@msp.example [GRANTS ADMIN]
  ~ webhook billing: origin https://old.example -> https://hooks.example; new url (not shown)
  ! drift: Drifted.

Harbor Dental (customer-1.example, customer-1)
  ? unknown: Not known.

typo.example
  x error: Not found.`;

test.each([
  ['an object', JSON.parse(SAVED)],
  ['text with a byte order mark', `\uFEFF${SAVED}`],
  ["PowerShell's UTF-16", Buffer.from(`\uFEFF${SAVED.replaceAll('\n', '\r\n')}`, 'utf16le')],
])('plan 1 opens as %s', (_, plan) => {
  expect(formatCustomerPlan(plan)).toBe(TEXT);
});

const PLANNED_AT = Date.parse(JSON.parse(SAVED).createdAt);

test('plan 1 applies', async () => {
  setClock(PLANNED_AT + 60_000);
  const { mock, msp } = tenant();
  const hook = {
    ...HOOK,
    id: 'hook-1',
    url: 'https://old.example',
    status: 'enabled',
    updated: 1790000000000,
  };
  mock.workspace('customer-7').webhooks.push(hook);
  const options = { desired: { baseline: { webhooks: [HOOK] } }, store: clockedStore() };
  const { results } = await applyCustomerPlan(msp, SAVED, options);
  expect(results.map(({ status }) => status)).toEqual(Array(6).fill('done'));
});

const edited = (changes) => ({ ...JSON.parse(SAVED), ...changes });
const [CREATE, ...REST] = JSON.parse(SAVED).changes;

test.each([
  [edited({ version: 2, changes: 'new' }), /: version must be the number 1;[^:]*$/],
  [{ version: 1, workspace: 'acme', add: [] }, /not a plan from planCustomers\.$/],
  [SAVED.slice(0, 200), /is not valid JSON/],
  ['plan.json', /is a file's name/],
])('refuses a plan that is not one: %#', (plan, message) => {
  expect(() => formatCustomerPlan(plan)).toThrow(message);
});

test.each([
  [REST.slice(0, 2), ['not_attempted', 'not_attempted'], 0],
  [[CREATE, CREATE], ['done', 'already_done'], 1],
])('a plan that was edited by hand creates nothing twice: %#', async (changes, expected, creates) => {
  setClock(PLANNED_AT + 60_000);
  const { msp, writes } = tenant();
  const { results } = await applyCustomerPlan(msp, edited({ changes }), { store: clockedStore() });
  expect([results.map(({ status }) => status).sort(), writes().length]).toEqual([
    expected.toSorted(),
    creates,
  ]);
});

test('notes and leases 1 are understood, and a later version is refused', async () => {
  setClock(1790000060000);
  const { msp, writes } = tenant();
  const { id } = await msp.workspaces.create(NEW_WORKSPACE);
  const store = clockedStore();
  const put = (key, entry) => store.set(`customers:https%3A%2F%2Fapi.mock.invalid:msp:${key}`, entry, 60_000);
  await put('created:acme.example', { version: 1, at: 1790000000000, workspaceId: id });
  await put(`claim:start_subscription:${id}`, { version: 1, at: 1790000000000 });
  await put(`claim:invite_admin:${id}:ops@msp.example`, { version: 1, at: 1790000000000 });
  await put(`lease:invite_admin:${id}:ops@msp.example`, {
    version: 1,
    holder: '0b0e6f0c-5d0b-4a53-9c4e-2f1d7a6b8c90',
  });
  await put('started:customer-7', { version: 1, at: 1790000000000, accepted: true });
  await put('started:customer-9', { version: 2 });

  const customers = [
    { ...ACME, admins: ['ops@msp.example'] },
    { domain: 'customer-7.example' },
    { domain: 'customer-9.example' },
  ];
  const plan = await planCustomers(msp, { baseline: { subscribed: true }, customers }, { store });
  expect(plan).toMatchObject({
    unknown: [{ workspaceId: id, uncertain: true }],
    errors: [{ workspaceId: 'customer-9', message: expect.stringContaining('format 2') }],
  });
  expect(statuses(await applyCustomerPlan(msp, plan, { store, settleMs: 0 }))).toEqual([
    'invite_admin uncertain',
  ]);
  expect(writes()).toHaveLength(1);
});

test('the note 1 of an offboarding keeps the customer from being created again', async () => {
  const store = clockedStore();
  const note = { version: 1, workspaceId: 'w9', savedTo: 'former/2026-12-01-acme.example-Ab3dEf' };
  await store.set('customers:https%3A%2F%2Fapi.mock.invalid:msp:offboarded:acme.example', note);
  expect(await planCustomers(tenant().msp, { customers: [ACME] }, { store })).toMatchObject({
    changes: [],
    errors: [{ refused: 'create_workspace' }],
  });
});

test('the name that an offboarding by 0.2.0 remembered keeps the customer from being created again', async () => {
  setClock(PLANNED_AT + 60_000);
  const [{ msp, writes }, store] = [tenant(), clockedStore()];
  const name = {
    version: 1,
    displayName: 'Acme',
    domain: 'acme.example',
    workspaceCreationTime: 1700000000000,
  };
  await store.set('usage-name:https://api.mock.invalid msp w9', name);
  expect(await planCustomers(msp, { customers: [ACME] }, { store })).toMatchObject({
    changes: [],
    errors: [{ refused: 'create_workspace' }],
  });
  const saved = await applyCustomerPlan(msp, edited({ changes: [CREATE] }), { store });
  expect([statuses(saved), writes()]).toEqual([['create_workspace refused'], []]);
});

test('a damaged note of a start makes it uncertain, and retryUncertain replaces the note', async () => {
  const { msp, writes } = tenant();
  const store = clockedStore();
  await store.set('customers:https%3A%2F%2Fapi.mock.invalid:msp:started:customer-7', {}, 1000);
  const desired = { customers: [{ domain: 'customer-7.example', subscribed: true }] };
  expect(await planCustomers(msp, desired, { store })).toMatchObject({
    changes: [],
    unknown: [{ uncertain: true }],
  });
  const options = { store, retryUncertain: true };
  const { ok } = await applyCustomerPlan(msp, await planCustomers(msp, desired, options), options);
  expect([ok, writes().length]).toEqual([true, 1]);
});

test('the note of a create that got no reply makes its workspace one to start', async () => {
  setClock(1790000060000);
  const { mock, msp } = tenant();
  await msp.workspaces.create(NEW_WORKSPACE);
  mock.inject({ operation: 'usage.list', rewrite: () => ({ items: [], totalElements: 0 }), times: Infinity });
  const store = clockedStore();
  const plan = () =>
    planCustomers(msp, { customers: [{ domain: ACME.domain, subscribed: true }] }, { store });
  expect(await plan()).toMatchObject({ changes: [], unknown: [{ domain: ACME.domain }] });
  const key = 'customers:https%3A%2F%2Fapi.mock.invalid:msp:created:acme.example';
  await store.set(key, { version: 1, at: 1790000000000 }, 1000);
  expect(await plan()).toMatchObject({ changes: [{ action: 'start_subscription' }], unknown: [] });
});
