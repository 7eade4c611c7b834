import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { applyCustomerPlan, planCustomers } from 'workspace-security-sdk/msp';
import { HOOK } from '../../support/setup.js';
import { ACME, clockedStore, OPS, tenant } from './support.js';

const DESIRED = {
  baseline: { bundles: ['sase'], webhooks: [HOOK], subscribed: true },
  customers: [
    { ...ACME, parent: 'reseller.example', maxProtectedUsers: 20, admins: [OPS] },
    { ...ACME, domain: 'reseller.example', admins: ['ops@reseller.example'] },
    { domain: 'customer-7.example', notificationsLevel: 'none', admins: [OPS] },
  ],
};
const ONCE_ONLY = [
  'workspaces.create',
  'portalUsers.add',
  'subscriptions.replace',
  'subscriptions.start',
  'webhooks.create',
];

const fault = fc.tuple(
  fc.record({
    operation: fc.constantFrom(
      ...ONCE_ONLY,
      ...ONCE_ONLY,
      'workspaces.search',
      'workspaces.get',
      'usage.list',
    ),
    skip: fc.nat(2),
    times: fc.integer({ min: 1, max: 3 }),
  }),
  fc.constantFrom(
    { status: 500 },
    { status: 400 },
    { network: 'reset' },
    { network: 'cut' },
    { status: 504, afterActing: true },
    { network: 'reset', afterActing: true },
  ),
);
const attempt = fc.record({
  faults: fc.array(fault, { maxLength: 4 }),
  /** Requests and store calls until the process dies. */
  lifetime: fc.option(fc.integer({ min: 1, max: 120 }), { nil: Infinity }),
  searchLags: fc.boolean(),
  plansAgain: fc.boolean(),
});

/** The client and the store of a process that dies: from then on, nothing leaves it and nothing comes back. */
function mortal(mock, store, lifetime) {
  let left = lifetime;
  const whileAlive =
    (call) =>
    async (...args) => {
      if (left-- <= 0) throw new TypeError('fetch failed');
      const result = await call(...args);
      if (left < 0) throw new TypeError('fetch failed');
      return result;
    };
  const fetch = whileAlive(mock.clientOptions.fetch);
  return {
    client: new SecurityApiClient({ ...mock.clientOptions, fetch, maxRetries: 0 }),
    store: Object.fromEntries(Object.entries(store).map(([name, call]) => [name, whileAlive(call)])),
  };
}

test('under any faults and crashes, no write is made twice', async () => {
  const property = fc.asyncProperty(fc.array(attempt, { minLength: 1, maxLength: 3 }), async (attempts) => {
    const { mock, msp, withDomain, writes } = tenant({ customers: 7, channels: 0 });
    const store = clockedStore();
    const plan = () => planCustomers(msp, DESIRED, { store, otherBundles: 'keep' });
    const seeded = new Set(mock.workspaces.keys());
    // Usage never catches up, so a start never shows.
    const usage = await msp.usage.list({ start: 0, end: Date.now() }).toArray();
    const staleUsage = (_, { workspace }) =>
      page(usage.filter(({ workspaceId }) => workspaceId === workspace));
    const page = (items) => ({ items, totalElements: items.length });
    const staleSearch = ({ items }) => page(items.filter(({ id }) => seeded.has(id)));
    const lag = (operation, rewrite) => mock.inject({ operation, rewrite, times: Infinity });
    const options = { desired: DESIRED, settleMs: 0, maxOutageMs: 0 };

    let saved = JSON.stringify(await plan());
    for (const { faults, lifetime, searchLags, plansAgain } of attempts) {
      const lags = () => [
        lag('usage.list', staleUsage),
        ...(searchLags ? [lag('workspaces.search', staleSearch)] : []),
      ];
      const lifts = lags();
      if (plansAgain) saved = JSON.stringify(await plan());
      for (const lift of lifts) lift();

      const undo = [...faults.map(([where, how]) => mock.inject({ ...where, ...how })), ...lags()];
      const process = mortal(mock, store, lifetime);
      await applyCustomerPlan(process.client, saved, { ...options, store: process.store });
      for (const lift of undo) lift();
      // A dead process leaves its leases behind.
      store.passMinutes(1);
    }

    store.passMinutes(16);
    lag('usage.list', staleUsage);
    const last = await applyCustomerPlan(msp, await plan(), {
      ...options,
      store,
    });
    const unfinished = last.results
      .filter(({ status }) => status !== 'done')
      .map(({ change }) => change.action);
    const left = (await plan()).changes.map(({ action }) => action);
    expect([unfinished, left]).toEqual([[], []]);

    const made = writes()
      .filter(({ operation }) => ONCE_ONLY.includes(operation))
      .filter(({ acted }) => acted)
      .map(({ operation, workspace, body }) => `${operation} ${workspace} ${body?.domain ?? ''}`);
    expect(made).toEqual([...new Set(made)]);
    // The mock refuses a second invitation, so the last that was sent must be the one that it took.
    const invitations = writes().filter(({ operation }) => operation === 'portalUsers.add');
    for (const { domain } of DESIRED.customers) {
      expect(withDomain(domain)).toMatchObject([
        { bundles: expect.arrayContaining(['sase']), webhooks: [{}] },
      ]);
      expect(invitations.findLast(({ workspace }) => workspace === withDomain(domain)[0].id).acted).toBe(
        true,
      );
    }
  });
  await fc.assert(property, { seed: 14, numRuns: 24 });
}, 120_000);
