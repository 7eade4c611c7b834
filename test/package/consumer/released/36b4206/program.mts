// Written against 36b4206, which runs it. It must run with every later release, so never edit it to fit.
// It uses what that release added to d1e633d.
import assert from 'node:assert/strict';
import { mkdtempSync } from 'node:fs';
import * as sdk from 'workspace-security-sdk';
import * as msp from 'workspace-security-sdk/msp';
import { fileStore } from 'workspace-security-sdk/stores';
import { createMockApi } from 'workspace-security-sdk/testing';
import { row } from '../d1e633d/types.mjs';
import { invoiced, ownStore, rateLimit, values } from './types.mjs';

assert(values.every((value) => value !== undefined));

const mock = createMockApi({
  customers: 2,
  channels: 0,
  usersPerCustomer: 3,
  devicesPerCustomer: 2,
  ticketsPerCustomer: 2,
  usageDays: 0,
  now: '2026-12-05',
  auditOrder: 'oldest-first',
  rateLimit: { limit: 9000, perWorkspace: true },
});
const store = fileStore(mkdtempSync('released-state-'));
const root = new sdk.SecurityApiClient({
  ...mock.clientOptions,
  rateLimit,
  retryDelayMs: 1,
  tokenStore: store,
});
const client = root.forWorkspace('customer-1');
const { signal } = new AbortController();
const job = { concurrency: 2, signal, maxOutageMs: 1000, onProgress() {} };
const statusesOf = (results: { status: string }[]) => results.map(({ status }) => status);

// Stores and calls
assert.deepEqual(
  [await store.setIfAbsent('k', 1, 60_000), await store.setIfAbsent('k', 2), await store.get('k')],
  [true, false, 1],
);
await store.delete('k');
const ends: sdk.CallResult[] = [];
await assert.rejects(
  client.users.delete('nobody', { stopSignal: signal, onEnd: (end) => ends.push(end) }),
  (error) => sdk.isSecurityApiError(error, 'not_found'),
);
assert.deepEqual(
  ends.map(({ code, outcome, attempts }) => [code, outcome, attempts]),
  [['not_found', 'not_applied', 1]],
);

// Every customer, and a bulk job
const mapped = await msp.mapWorkspaces(root, (_, { id }) => id, { ...job, workspaces: ['customer-2'] });
assert.deepEqual(
  mapped.succeeded.map(({ value }) => value),
  ['customer-2'],
);
const scan = () =>
  msp.runBulk({
    ...job,
    name: 'scan',
    store,
    items: msp.listAcross(root, (each) => each.devices.list(), {
      ...job,
      includeSelf: false,
      onError: assert.ifError,
    }),
    key: ({ workspace, record }) => `${workspace.id}/${record.enrollmentCode}`,
    run: ({ workspace, record }, options) =>
      root
        .forWorkspace(workspace.id)
        .devices.performAction(record.enrollmentCode, { action: 'malwareScan', value: 'start' }, options),
    dryRun: false,
    retryUncertain: false,
    leaseMs: 60_000,
  });
assert.deepEqual(statusesOf((await scan()).results), Array(4).fill('done'));
assert.deepEqual(statusesOf((await scan()).results), Array(4).fill('already_done'));
assert.deepEqual(statusesOf(await msp.readBulkRecord({ name: 'scan', store })), Array(4).fill('done'));
await msp.removeBulkRecord({ name: 'scan', store });
assert.deepEqual(await msp.readBulkRecord({ name: 'scan', store }), []);

// An export, on a store of the user's own
const tickets: msp.ExportedRecord<sdk.Ticket>[] = [];
const exportTickets = () =>
  msp.exportNew(root, {
    ...job,
    list: 'tickets',
    store: ownStore,
    name: 'siem',
    full: false,
    leaseMs: 60_000,
    workspaces: ['customer-1'],
    write: (batch) => tickets.push(...batch),
  });
assert.deepEqual([(await exportTickets()).exported, (await exportTickets()).exported], [2, 0]);
assert.deepEqual(
  tickets.map(({ workspaceId }) => workspaceId),
  ['customer-1', 'customer-1'],
);

// Billing
mock.setUsage('customer-1', { time: '2026-11-10', subscriptionType: 'subscription', protectedUsers: 7 });
mock.setUsage('customer-1', { time: '2026-11-20', subscriptionType: 'subscription', protectedUsers: 5 });
mock.setUsage('customer-2', { time: '2026-11-10', subscriptionType: 'trial', protectedUsers: 2 });
const { rows } = await msp.usageReport(root, { ...job, month: '2026-11', pick: 'peakPaid', store });
const usageOf = (id: string) => rows.find(({ workspaceId }) => workspaceId === id);
assert.deepEqual([usageOf('customer-1')?.protectedUsers, usageOf('customer-2')?.status], [7, 'not_paid']);
const seats = msp.parseInvoicedSeats('Id;Qty;Item\ncustomer-1;6,0;Seat\n', {
  delimiter: ';',
  decimalMark: ',',
  columns: { workspaceId: 'Id', seats: 'Qty', product: 'Item' },
  products: ['Seat'],
});
const reconciled = msp.reconcileUsage(rows, seats, { seats: 'protectedUsers' });
assert.equal(reconciled.find(({ workspaceId }) => workspaceId === 'customer-1')?.status, 'under_billed');
assert.deepEqual(
  msp.reconcileUsage([row], [invoiced]).map(({ used, matchedBy }) => [used, matchedBy]),
  [[9, 'workspaceId']],
);
assert.deepEqual(statusesOf(msp.compareUsage([row], [{ ...row, protectedUsers: 10 }])), ['changed']);
assert.match(msp.toCsv([row], { columns: ['name', 'workspaceId'] }), /name,workspaceId\r?\nAcme,acme/);

// Rosters
const roster = msp.parseRoster(
  'email,accountEnabled\nada@customer-1.example,true\nbob@customer-1.example,false\n',
  { activeOnly: true },
);
assert.deepEqual(
  roster.inactive.map(({ email }) => email),
  ['bob@customer-1.example'],
);
const sync = await msp.planUserSync(client, roster.users, {
  unprotectMissing: true,
  alwaysAllowUnprotect: 3,
});
assert.equal((await msp.applyUserSync(client, sync, { maxListLagMs: 0 })).ok, true);

// Customers as code
const { customers = [] } = msp.parseCustomers(
  'domain;companyName;adminEmail\nnew.example;New;it@new.example\n',
  { delimiter: ';' },
);
const desired = { baseline: { admins: ['ops@msp.example'], bundles: ['sase'] }, customers };
const plan = await msp.planCustomers(root, desired, { ...job, store });
assert.deepEqual(
  plan.changes.map(({ action }) => action),
  ['create_workspace', 'add_bundles', 'invite_admin'],
);
assert.match(msp.formatCustomerPlan(JSON.stringify(plan)), /new\.example/);
const applied = await msp.applyCustomerPlan(root, JSON.stringify(plan), {
  ...job,
  desired,
  store,
  settleMs: 5000,
});
assert.deepEqual([applied.ok, statusesOf(applied.results)], [true, ['done', 'done', 'done']]);
assert.deepEqual((await msp.planCustomers(root, desired, { store })).changes, []);
