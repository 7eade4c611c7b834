// Written against 0.1.0, which runs it. It must run with every later release, so never edit it to fit.
import assert from 'node:assert/strict';
import * as sdk from 'workspace-security-sdk';
import { checkContract } from 'workspace-security-sdk/diagnostics';
import * as msp from 'workspace-security-sdk/msp';
import { createMockApi, type MockFault } from 'workspace-security-sdk/testing';
import * as webhooks from 'workspace-security-sdk/webhooks';
import { plan, row, values } from './types.mjs';

assert(values.every((value) => value !== undefined));

const secret = 'hook-secret';
const heard: string[] = [];
const handler = webhooks.createWebhookHandler({
  secret: [secret, 'old'],
  store: new Map(),
  onError: assert.ifError,
  on: { 'protected-users-added': ({ type }) => void heard.push(type) },
});
const mock = createMockApi({
  seed: 2,
  customers: 3,
  channels: 0,
  usersPerCustomer: 12,
  devicesPerCustomer: () => 2,
  ticketsPerCustomer: 2,
  usageDays: 40,
  now: '2026-12-05',
  rateLimit: { limit: 9000, windowMs: 1000, algorithm: 'token-bucket' },
  tokenLifetimeSeconds: 3600,
  searchReach: 'children',
  usageReach: 'descendants',
  deliverTo: handler,
});
const events = new Set<sdk.ClientEvent['type']>();
const options: sdk.ClientOptions = {
  ...mock.clientOptions,
  audience: 'api',
  tokenStore: new Map(),
  timeoutMs: 60_000,
  maxRetries: 0,
  maxRateLimitWaitMs: 0,
  maxConcurrency: 4,
  maxResponseBytes: 1_000_000,
  responseValidation: 'throw',
  readOnly: false,
  onEvent: ({ type }) => events.add(type),
};
const root = new sdk.SecurityApiClient(options);
const client = root.forWorkspace('customer-1');
const { signal } = new AbortController();
assert.equal(
  sdk.SecurityApiClient.fromEnv(
    { accessToken: 't' },
    { SECURITY_API_REGION: 'us', SECURITY_API_WORKSPACE: 'w' },
  ).workspace,
  'w',
);

// Resources
const statuses: number[] = [];
const call: sdk.CallOptions = {
  signal,
  timeoutMs: 60_000,
  maxRetries: 1,
  query: { extra: 1 },
  headers: { 'X-Job': 'j' },
  onResponse: ({ status }) => statuses.push(status),
};
assert.equal(sdk.Workspace.parse(await client.workspaces.get(call)).id, 'customer-1');
assert.deepEqual(statuses, [200]);
const created = await root.workspaces.create({
  companyName: 'A',
  displayName: 'A',
  type: 'child',
  domain: 'a.example',
  adminEmail: 'admin@a.example',
});
const fresh = root.forWorkspace(created.id);
assert.equal((await fresh.workspaces.update({ maxProtectedUsers: 5 })).limited, true);
await fresh.subscriptions.replace(await fresh.subscriptions.bundleInfo({ bundles: ['sase'] }));
await fresh.subscriptions.start();
assert.deepEqual((await fresh.subscriptions.get()).bundles, ['sase']);
await fresh.subscriptions.stop();
await fresh.workspaces.archive({ confirm: created.id });

const hook: sdk.NewWebhook = {
  name: 'n',
  url: 'https://hooks.example',
  secret,
  applyToAllDescendants: false,
  triggers: ['protectedUsersAdded'],
};
const { action, webhook } = await msp.ensureWebhook(client, hook);
assert.deepEqual([action, (await msp.ensureWebhook(client, hook)).action], ['created', 'unchanged']);
assert.equal((await client.webhooks.update(webhook.id, { name: 'm', triggers: hook.triggers })).name, 'm');
const added: sdk.AddedUsers = await client.users.add([{ email: 'new@a.example', name: 'New' }]);
await mock.flushDeliveries();
assert.deepEqual([added.users?.length, heard], [1, ['protected-users-added']]);
const user = await client.users.findByEmail('NEW@a.example');
await client.users.update({ email: 'new@a.example', protectedUser: false });
await client.users.delete(user?.id ?? '');
await client.portalUsers.add({ email: 'second@a.example' });
assert.equal(await client.portalUsers.list({ email: 'second' }).count(), 1);

const list: sdk.PagedList<sdk.ProtectedUser> = client.users.list({ pageSize: 10, prefetch: 1 });
const sizes: number[] = [];
for await (const { items } of list.pages()) sizes.push(items.length);
assert.deepEqual(
  [sizes, (await list.page(1)).totalElements, (await list.toArray({ limit: 3 })).length],
  [[10, 2], 12, 3],
);
for await (const { enrollmentCode } of client.devices.list())
  await client.devices.performAction(enrollmentCode, { action: 'malwareScan', value: 'start' });
const ticket = await client.tickets.list().first();
await client.tickets.performAction(ticket?.id ?? '', { eventAction: 'markAsProcessed' });
assert.equal((await client.auditLogs.search().first())?.subType, 'ticketAction');
assert.equal((await client.usage.list({ start: 0, end: new Date('2026-12-06') }).toArray()).length, 41);
assert.equal(
  (await client.request({ method: 'GET', path: '/v1/workspaces', schema: sdk.Workspace })).id,
  'customer-1',
);
assert.deepEqual(
  [sdk.Bundle.options.length >= 12, sdk.NewUser.safeParse({}).success, 'email' in sdk.ProtectedUser.shape],
  [true, false, true],
);

// Jobs
const walked: string[] = [];
for await (const { workspace } of msp.walkWorkspaces(root, { signal, onError: assert.ifError }))
  walked.push(workspace.id);
const job = { concurrency: 2, signal, onProgress: ({ done, total }: msp.Progress) => assert(done <= total) };
const mapped = await msp.mapWorkspaces(root, (each) => each.users.list().count(), job);
assert.deepEqual(
  [walked.length, mapped.succeeded.map(({ value }) => value), mapped.failed, mapped.notAttempted],
  [3, [12, 12, 12], [], []],
);
const { rows } = await msp.usageReport(root, {
  ...job,
  month: '2026-11',
  timeZone: 'Europe/Berlin',
  pick: 'peak',
});
assert.equal(rows.filter(({ status }) => status === 'ok').length, 3);
assert.deepEqual(Object.keys(rows[0] ?? {}).slice(0, 19), Object.keys(row));
assert.match(msp.toCsv([row], { delimiter: ';' }), /\nacme;Acme;msp;ok;9;/);
const { users } = msp.parseRoster('Name;Mail\nAda;ada@customer-1.example\nBad;x\n', {
  emailColumn: 'Mail',
  nameColumn: 'Name',
  headerLine: 1,
  delimiter: ';',
  skipInvalid: true,
});
assert.deepEqual(users, [{ email: 'ada@customer-1.example', name: 'Ada' }]);
const planned = await msp.planUserSync(client, users, {
  unprotectMissing: true,
  maxUnprotectPercent: 100,
  allowEmptyRoster: false,
  signal,
});
assert.match(msp.formatUserSyncPlan(planned), /ada@customer-1.example/);
assert.equal((await msp.applyUserSync(client, JSON.stringify(planned), job)).results.length, 13);
assert.equal((await msp.applyUserSync(root.forWorkspace('customer-2'), plan)).results[0]?.status, 'done');
assert.equal((await checkContract(root, { signal })).ok, true);
assert((['request', 'response', 'token_refresh'] as const).every((type) => events.has(type)));

// Errors
const delivery = await webhooks.signWebhook({
  secret,
  type: 'workspace-created',
  id: 'e1',
  workspaceId: 'w',
  timestamp: 1,
  data: {},
  encoding: 'base64',
});
assert.equal((await webhooks.verifyWebhook({ ...delivery, secret })).id, 'e1');
await assert.rejects(webhooks.verifyWebhook({ ...delivery, secret: 'other' }), {
  code: 'webhook_verification',
});
await assert.rejects(client.users.add([{ email: 'nobody' }]), { code: 'input_validation' });
await assert.rejects(new sdk.SecurityApiClient({ ...options, readOnly: true }).subscriptions.stop(), {
  code: 'read_only',
});
assert.throws(() => new sdk.SecurityApiClient({}), { code: 'configuration' });

const FAULTS: [MockFault, sdk.ErrorCode, new (message: string) => Error, sdk.Outcome][] = [
  [{ status: 400 }, 'bad_request', sdk.BadRequestError, 'not_applied'],
  [{ status: 401 }, 'authentication', sdk.AuthenticationError, 'not_applied'],
  [{ status: 403 }, 'permission_denied', sdk.PermissionDeniedError, 'not_applied'],
  [{ status: 404 }, 'not_found', sdk.NotFoundError, 'not_applied'],
  [{ status: 409 }, 'api_error', sdk.ApiError, 'not_applied'],
  [{ status: 429 }, 'rate_limit', sdk.RateLimitError, 'not_applied'],
  [{ status: 503 }, 'server_error', sdk.ServerError, 'unknown'],
  [{ network: 'reset' }, 'connection', sdk.ConnectionError, 'unknown'],
  [{ network: 'hang' }, 'timeout', sdk.TimeoutError, 'unknown'],
  [{ status: 200, body: { id: 1 } }, 'response_validation', sdk.ResponseValidationError, 'applied'],
  [{ status: 200, body: 'x'.repeat(2_000_000) }, 'response_too_large', sdk.ResponseTooLargeError, 'applied'],
];
for (const [fault, code, type, outcome] of FAULTS) {
  const withdraw = mock.inject({ ...fault, times: Number.POSITIVE_INFINITY });
  const inviting = new sdk.SecurityApiClient(options).portalUsers.add(
    { email: 'third@a.example' },
    code === 'timeout' ? { timeoutMs: 300 } : {},
  );
  await assert.rejects(inviting, type);
  await assert.rejects(inviting, { code, outcome, operation: 'portalUsers.add', workspace: 'msp' });
  withdraw();
}
