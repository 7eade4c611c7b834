import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { applyUserSync, parseUserSyncPlan, planUserSync } from 'workspace-security-sdk/msp';
import { failure, onMock, times } from '../../support/setup.js';
import { newStore, statuses, tally } from './tally.js';

const SAVED_V1 = readFileSync('test/fixtures/sync-plan-v1.json', 'utf8');
const staff = (count) => times(count, (n) => ({ email: `USER${n + 1}@customer-1.example` }));
const joiners = (count) => times(count, (n) => ({ email: `new${n}@customer-1.example` }));

/** Ten users, of whom the second is not protected. */
function customer(clientOptions = {}) {
  const setup = onMock({ customers: 2, usersPerCustomer: 10 }, { retryDelayMs: 1, ...clientOptions });
  const { users } = setup.mock.workspace('customer-1');
  users[1].protectedUser = false;
  return { ...setup, users };
}

describe('planUserSync', () => {
  test('only reads, ignores case and repeats, and prints as a diff', async () => {
    const { client } = customer({ readOnly: true });
    const roster = [
      ...staff(9),
      { email: 'new@customer-1.example', name: 'New\n- unprotect fake' },
      { email: 'NEW@customer-1.example' },
    ];
    const plan = await planUserSync(client, roster, { unprotectMissing: true });
    const diff = [
      'Workspace customer-1: 1 to add, 1 to protect, 1 to unprotect, 8 unchanged',
      '+ add       new@customer-1.example (New - unprotect fake)',
      '~ protect   user2@customer-1.example (User 2)',
      '- unprotect user10@customer-1.example (User 10)',
    ].join('\n');
    expect([String(plan), inspect(plan), String(parseUserSyncPlan(JSON.stringify(plan)))]).toEqual([
      diff,
      diff,
      diff,
    ]);
  });

  test.each([
    ['anna@Müller.example', 'Anna@xn--mller-kva.example'],
    ['anna@xn--mller-kva.example', 'anna@müller.example'],
  ])('takes %s and %s for one person', async (inService, inRoster) => {
    const { client, users } = customer();
    users.length = 2;
    users[0].email = inService;
    const roster = [{ email: inRoster }, { email: inRoster.replace(/anna/i, 'ben') }];
    const plan = await planUserSync(client, roster, { unprotectMissing: true });
    expect(plan).toMatchObject({ add: [roster[1]], unprotect: [], unchanged: [{ email: inService }] });
    expect(plan.warnings).toEqual([]);
  });

  test('unprotects nobody unless asked', async () => {
    const plan = await planUserSync(customer().client, staff(1));
    expect([plan.unprotect.length, plan.notInRoster.length]).toEqual([0, 8]);
  });

  test('refuses an empty roster, or unprotecting more than a fifth, and names the override', async () => {
    const { client, users } = customer();
    users[1].protectedUser = true;
    const plan = (count, options) =>
      planUserSync(client, staff(count), { unprotectMissing: true, ...options });
    expect((await plan(8)).unprotect).toHaveLength(2);
    expect((await failure(plan(7))).message).toMatch(/unprotect 3 of 10 .* pass maxUnprotectPercent: 30/);
    expect((await plan(7, { maxUnprotectPercent: 30 })).unprotect).toHaveLength(3);
    expect((await failure(plan(0, { maxUnprotectPercent: 100 }))).message).toContain('has nobody');
  });

  test('alwaysAllowUnprotect lets a few leave a small customer, and no more', async () => {
    const { client, users } = customer();
    users.length = 5;
    const plan = (count, options) =>
      planUserSync(client, staff(count), { unprotectMissing: true, ...options });
    expect((await failure(plan(4))).message).toMatch(/unprotect 1 of 4 .* alwaysAllowUnprotect: 1/);
    expect((await plan(4, { alwaysAllowUnprotect: 1 })).unprotect).toHaveLength(1);
    expect((await failure(plan(3, { alwaysAllowUnprotect: 1 }))).message).toContain('unprotect 2 of 4');
  });

  test('warns past the seat limit, counting its allowance and the seats that leavers free', async () => {
    const { mock, client } = customer();
    Object.assign(mock.workspace('customer-1'), {
      limited: true,
      maxProtectedUsers: 10,
      overCapacityAllowance: 0.1,
    });
    const roster = [...staff(9), ...joiners(2)];
    expect((await planUserSync(client, roster, { unprotectMissing: true })).warnings).toEqual([]);
    const plan = await planUserSync(client, roster);
    expect(plan.warnings).toMatchObject([{ code: 'seat_limit' }]);
    expect(String(parseUserSyncPlan(JSON.stringify(plan)))).toContain(
      '\n! The plan needs 12 seats, but the workspace allows 11.',
    );
  });

  test("warns of another customer's file", async () => {
    const roster = [...joiners(1), { email: 'a@Customer-2.example' }, { email: 'b@customer-2.example' }];
    expect((await planUserSync(customer().client, roster)).warnings).toEqual([
      { code: 'new_domains', message: expect.stringContaining('2 of 3 to add: customer-2.example.') },
    ]);
  });

  test('names the first of 150,000 bad entries, in a roster or a saved plan', async () => {
    const bad = times(150_000, () => ({ email: '' }));
    expect((await failure(planUserSync(customer().client, bad))).message).toContain(
      'users.0.email must be an email address',
    );
    expect(() => parseUserSyncPlan({ ...JSON.parse(SAVED_V1), add: bad })).toThrow('add.0.email must not');
  });
});

describe('applyUserSync', () => {
  beforeEach(() => void vi.setSystemTime('2026-12-26T09:00:00Z'));
  afterEach(() => void vi.useRealTimers());

  test.each([
    SAVED_V1,
    `\uFEFF${SAVED_V1.replaceAll('\n', '\r\n')}`,
    Buffer.from(SAVED_V1),
    JSON.parse(SAVED_V1),
  ])('opens a saved plan of version 1, and applies it once', async (plan) => {
    const { mock, client, users } = customer();
    const store = newStore();
    expect(await applyUserSync(client, plan, { store })).toMatchObject({
      ok: true,
      results: [
        { email: 'reception@customer-1.example', action: 'add', status: 'done' },
        { email: 'user2@customer-1.example', action: 'protect', status: 'done' },
        { email: 'user10@customer-1.example', action: 'unprotect', status: 'done' },
      ],
    });
    expect([users[1].protectedUser, users[9].protectedUser, users[10].name]).toEqual([
      true,
      false,
      'Réception',
    ]);
    mock.requests.length = 0;
    expect(tally(await applyUserSync(client, plan, { store }))).toEqual({ already_done: 3 });
    expect(mock.requests.map(({ method }) => method)).toEqual(['GET']);
  });

  test.each([
    [{ workspace: 'customer-2' }, /customer-2.* customer-1/],
    [{ tenant: { baseUrl: 'https://other.invalid' } }, /other.invalid.* https:..api.mock/],
    [{ version: 2 }, 'needs a later release'],
    [{ kind: 'customers' }, 'Pass it to applyCustomerPlan'],
    [{ unprotect: undefined }, 'unprotect is required'],
    [{ unprotect: [{ email: 'USER2@customer-1.example' }] }, 'twice'],
    [SAVED_V1.slice(0, 90), 'is not valid JSON'],
  ])('refuses a plan with %j', async (changes, text) => {
    const { mock, client } = customer();
    const plan = typeof changes === 'string' ? changes : { ...JSON.parse(SAVED_V1), ...changes };
    expect((await failure(applyUserSync(client, plan))).message).toMatch(text);
    expect(mock.requests).toEqual([]);
  });

  test('two runs on one store send each change once', async () => {
    const { mock, client } = customer();
    const store = newStore();
    const reports = await Promise.all(times(2, () => applyUserSync(client, SAVED_V1, { store })));
    expect(reports.map(tally)).toEqual([{ done: 3 }, { already_done: 3 }]);
    expect(mock.requests.filter(({ operation }) => /users.(add|update)/.test(operation))).toHaveLength(3);
  });

  test('sends nothing, and is not ok, while another run keeps its lease', async () => {
    const { mock, client } = customer();
    const store = newStore();
    const key = 'user-sync:https%3A%2F%2Fapi.mock.invalid:customer-1:lease';
    await store.set(key, { version: 1, holder: 'another' }, 1000);
    vi.useRealTimers();
    vi.useFakeTimers({ now: Date.parse('2026-12-26T09:00:00Z') });
    const [report] = await Promise.all([applyUserSync(client, SAVED_V1, { store }), vi.runAllTimersAsync()]);
    expect([report.ok, tally(report), mock.requests]).toEqual([false, { not_attempted: 3 }, []]);
  });

  test('reports someone who is still protected through a group', async () => {
    const { client, users } = customer();
    users[9].protectedByGroup = true;
    const report = await applyUserSync(client, SAVED_V1, { store: newStore(), settleMs: 1 });
    expect([report.ok, statuses(report)]).toEqual([false, ['done', 'done', 'still_protected']]);
  });

  test.each([
    [{ status: 500 }, { done: 251, uncertain: 200 }],
    [{ network: 'reset', afterActing: true }, { done: 451 }],
    [
      { status: 401, times: 2 },
      { unconfirmed: 201, failed: 200, not_attempted: 50 },
    ],
  ])('after %j halfway, the report is true and a second run finishes', async (fault, expected) => {
    const { mock, client, sent } = customer();
    const roster = [...staff(10), ...joiners(450)];
    const plan = await planUserSync(client, roster);
    mock.inject({ operation: 'users.add', skip: 1, ...fault });
    expect(tally(await applyUserSync(client, plan, { settleMs: 1 }))).toEqual(expected);
    expect((await applyUserSync(client, plan)).ok).toBe(true);
    const added = sent('users.add')
      .filter(({ acted }) => acted)
      .flatMap(({ body }) => body.users);
    expect([added.length, new Set(added.map(({ email }) => email)).size]).toEqual([450, 450]);
    expect(await planUserSync(client, roster, { unprotectMissing: true })).toMatchObject({
      add: [],
      protect: [],
      unprotect: [],
    });
  });

  test('one refused address does not hold back its batch', async () => {
    const { mock, client } = customer();
    mock.inject({
      operation: 'users.add',
      when: ({ body }) => body.users.some(({ email }) => email.startsWith('new7@')),
      status: 400,
      times: 99,
    });
    const { results } = await applyUserSync(client, await planUserSync(client, joiners(30)));
    expect(results.filter(({ status }) => status !== 'done')).toMatchObject([
      { email: 'new7@customer-1.example', status: 'failed', error: { status: 400 } },
    ]);
  });

  test('frees seats before it fills them', async () => {
    const { mock, client } = customer();
    Object.assign(mock.workspace('customer-1'), { limited: true, maxProtectedUsers: 10 });
    expect((await applyUserSync(client, SAVED_V1, { store: newStore(), settleMs: 1 })).ok).toBe(true);
  });

  test('does not claim what it could not read back', async () => {
    const { mock, client } = customer();
    mock.inject({ operation: 'users.list', skip: 1, status: 403 });
    expect(tally(await applyUserSync(client, SAVED_V1, { store: newStore(), settleMs: 1 }))).toEqual({
      unconfirmed: 3,
    });
  });
});
