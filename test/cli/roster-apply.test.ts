import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tenant, terminal } from './support.js';

/** A roster of the first customer, with one joiner and one leaver. */
async function withRoster() {
  const service = await tenant();
  const people = ['user1', 'user2', 'user3', 'user4', 'new'].map((name) => `${name}@customer-1.example`);
  for (const user of service.mock.workspace('customer-1').users)
    Object.assign(user, { protectedUser: true, protectedByGroup: false });
  const path = service.file('staff.csv', `Email\n${people.join('\n')}\n`);
  const roster = `roster ${path} --customer customer-1 --unprotect-missing`;
  return { ...service, roster, plan: join(service.folder, 'plan.json') };
}

test('a file with no addresses is refused, with the flags that could help', async () => {
  const { cli, file } = await withRoster();
  const { code, stderr } = await cli(`roster ${file('names.csv', 'Ann\nBob\n')} --customer customer-1`);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/--email-column.*--delimiter/)]);
});

test('two runs at once on one state folder send each change once', async () => {
  const { cli, mock, roster, writes } = await withRoster();
  mock.inject({ operation: 'users.update', delayMs: 200 });
  const runs = await Promise.all([cli(`${roster} --apply`), cli(`${roster} --apply`)]);
  expect([runs.map(({ code }) => code), writes().length]).toEqual([[0, 0], 2]);
});

test('a saved plan is refused by another tenant that has the same workspace id', async () => {
  const [{ cli, roster, plan }, other] = [await withRoster(), await withRoster()];
  expect((await cli(`${roster} --save ${plan}`)).stderr).toContain(plan);
  const { code, stderr } = await other.cli(`apply ${plan}`);
  expect([code, stderr, other.writes()]).toEqual([
    2,
    expect.stringContaining(other.env.SECURITY_API_BASE_URL),
    [],
  ]);
});

test('a plan that apply could not read is refused, not saved', async () => {
  const { cli, file, plan } = await withRoster();
  // JSON doubles each backslash, so a roster within the limit gives a plan past it.
  const lines = Array.from({ length: 26_000 }, (_, n) => `u${n}@customer-1.example,${'\\'.repeat(1000)}`);
  const path = file('large.csv', `Email,Name\n${lines.join('\n')}`);
  const { code, stderr } = await cli(`roster ${path} --customer customer-1 --save ${plan}`);
  expect([code, existsSync(plan), stderr]).toEqual([2, false, expect.stringMatching(/50 MB.*--save/)]);
});

test('--dry-run shows what is still to do, and changes nothing', async () => {
  const { cli, json, mock, roster, plan, writes } = await withRoster();
  await cli(`${roster} --save ${plan}`);
  mock.workspace('customer-1').users[4].protectedUser = false;
  expect([await json(`apply ${plan} --dry-run`), writes()]).toMatchObject([
    {
      code: 0,
      records: [
        { action: 'add', status: 'planned' },
        { action: 'unprotect', status: 'already_done' },
      ],
    },
    [],
  ]);
});

test('a 200 that protects nobody is a failure', async () => {
  const { json, mock, file } = await tenant();
  const [user] = mock.workspace('customer-1').users;
  user.protectedUser = false;
  const rewrite = (reply) => ({
    ...reply,
    protectedUser: Object.assign(user, { protectedUser: false }).protectedUser,
  });
  mock.inject({ operation: 'users.update', rewrite });
  expect(
    await json(`roster ${file('staff.csv', `Email\n${user.email}\n`)} --customer customer-1 --apply`),
  ).toMatchObject({
    code: 1,
    records: [{ status: 'failed' }],
    stderr: expect.stringContaining(user.email),
  });
});

test('a file with no plan in it is refused', async () => {
  const { cli, file } = await tenant();
  expect((await cli(`apply ${file('plan.json', '[]')}`)).code).toBe(2);
});

test.each([
  ['n', 1, 0],
  ['y', 0, 2],
])('a terminal is asked before protection is turned off: %s', async (answer, code, sent) => {
  const { cli, env, roster, writes } = await withRoster();
  const result = await cli(`${roster} --apply`, {
    ...terminal(`${answer}\n`),
    env: { ...env, TERM: 'dumb' },
  });
  expect([result.code, writes().length, result.stderr]).toEqual([
    code,
    sent,
    expect.stringMatching(/\b1 user .*Harbor Dental/),
  ]);
});

test('the question counts only what is still due', async () => {
  const { cli, env, mock, roster, plan, writes } = await withRoster();
  await cli(`${roster} --save ${plan}`);
  mock.workspace('customer-1').users[4].protectedUser = false;
  const { code, stderr } = await cli(`apply ${plan}`, { ...terminal('n\n'), env: { ...env, TERM: 'dumb' } });
  expect([code, writes().length, stderr.includes('Go ahead')]).toEqual([0, 1, false]);
});

test('a mistaken unprotect is undone from its job, and the plan does not repeat it', async () => {
  const { cli, json, file, mock, roster, plan } = await withRoster();
  const leaver = mock.workspace('customer-1').users[4];
  const { stderr } = await cli(`${roster} --save ${plan} --apply`);
  expect(leaver.protectedUser).toBe(false);
  const { stdout } = await cli(`${/jobs show --job \S+/.exec(stderr)} --format csv`);
  expect((await cli(`users protect --from ${file('job.csv', stdout)} --apply`)).code).toBe(0);
  expect(leaver.protectedUser).toBe(true);
  expect(await json(`apply ${plan} --dry-run`)).toMatchObject({
    code: 1,
    records: [{ status: 'already_done' }, { status: 'refused', note: expect.stringContaining('opposite') }],
  });
});
