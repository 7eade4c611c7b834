import { afterEach, expect, test, vi } from 'vitest';
import { applyUserSync, planUserSync } from 'workspace-security-sdk/msp';
import { failure, onMock, times } from '../../support/setup.js';
import { newStore, statuses } from './tally.js';

afterEach(() => vi.useRealTimers());

/** Ten protected users, and a plan that adds one and unprotects the last two. */
async function planned() {
  const setup = onMock({ customers: 1, usersPerCustomer: 10 });
  const { users } = setup.mock.workspace('customer-1');
  for (const user of users) Object.assign(user, { protectedUser: true, protectedByGroup: false });
  const roster = ['new', ...times(8, (n) => `user${n + 1}`)].map((name) => ({
    email: `${name}@customer-1.example`,
  }));
  const planAgain = () => planUserSync(setup.client, roster, { unprotectMissing: true });
  const plan = await planAgain();
  const options = { store: newStore(), settleMs: 0 };
  const apply = (given, more) => applyUserSync(setup.client, given, { ...options, ...more });
  return { ...setup, users, plan, saved: JSON.stringify(plan), planAgain, apply };
}

test.each([
  ['a saved plan', ({ apply, saved }) => apply(saved)],
  ['a plan with no store', ({ apply, plan }) => apply(plan, { store: undefined })],
])('%s does not undo what was changed since it was applied, but a new plan does', async (_, applyIt) => {
  const setup = await planned();
  const { users, apply, planAgain } = setup;
  expect(statuses(await applyIt(setup))).toEqual(['done', 'done', 'done']);
  const [rehired, leftAgain] = [users[9], users[10]];
  [rehired.protectedUser, leftAgain.protectedUser] = [true, false];

  const again = await applyIt(setup);
  expect([again.ok, statuses(again)]).toEqual([false, ['refused', 'already_done', 'refused']]);
  expect([rehired.protectedUser, leftAgain.protectedUser]).toEqual([true, false]);
  expect(statuses(await apply(await planAgain()))).toEqual(['done', 'done']);
});

test('a saved plan needs a store, except in a dry run', async () => {
  const { apply, saved } = await planned();
  expect((await failure(apply(saved, { store: undefined }))).message).toContain('store');
  expect(await apply(saved, { store: undefined, dryRun: true })).toMatchObject({ ok: true, job: undefined });
});

test('the limit on unprotecting is checked again, against the users as they are now', async () => {
  const { apply, saved, users } = await planned();
  users.splice(0, 5);
  const report = await apply(saved);
  expect(statuses(report)).toEqual(['done', 'refused', 'refused']);
  expect(report.results[1].error.message).toMatch(/2 of 5 .*maxUnprotectPercent: 40/);
  expect(users.every((user) => user.protectedUser)).toBe(true);
});

test('after seven days a plan still opens in a dry run, and applying it says to plan again', async () => {
  const { apply, saved, sent } = await planned();
  vi.setSystemTime(Date.now() + 7.01 * 86_400_000);
  expect(statuses(await apply(saved, { dryRun: true }))).toEqual(['planned', 'planned', 'planned']);
  expect((await failure(apply(saved))).message).toContain('Plan again');
  expect(sent('users.update')).toEqual([]);
});

test('confirm hears only what is still due, and can stop the run', async () => {
  const { apply, saved, users, sent } = await planned();
  users[8].protectedUser = false;
  const confirm = vi.fn(() => Promise.reject(new Error('No')));
  await expect(apply(saved, { confirm })).rejects.toThrow('No');
  expect(confirm.mock.calls[0][0].map(({ email }) => email)).toEqual([
    'new@customer-1.example',
    users[9].email,
  ]);
  expect([sent('users.add'), sent('users.update')]).toEqual([[], []]);
});

test('a plan of 0.2.0, which does not state its limit, may unprotect the share that it was made with', async () => {
  const saved = `{"version":1,"workspace":"customer-1","createdAt":"2026-12-29T06:01:44.528Z",
    "add":[{"email":"new@else.example","name":"Nia"}],"protect":[],
    "unprotect":[{"email":"user2@customer-1.example","name":"User 2"}],
    "unchanged":[{"email":"user1@customer-1.example","name":"User 1"}],"notInRoster":[],
    "tenant":{"baseUrl":"https://api.mock.invalid"},
    "warnings":[{"code":"new_domains","message":"Domains new to this workspace, for 1 of 1 to add: else.example. Check that the roster is this customer's."}]}`;
  vi.setSystemTime('2026-12-30T00:00:00Z');
  const { apply, users } = await planned();
  users.length = 2;
  expect(statuses(await apply(saved))).toEqual(['done', 'done']);
});
