import { describe, expect, test } from 'vitest';
import { applyUserSync, parseRoster, planUserSync } from 'workspace-security-sdk/msp';
import { onMock, times } from '../../support/setup.js';

const at = (name) => `${name}@customer-1.example`;

/** Syncs a customer whose users 1 to 3 are protected, and gives who is protected afterwards. */
async function sync(roster) {
  const { client, mock } = onMock({ customers: 1, usersPerCustomer: 3 });
  const { users } = mock.workspace('customer-1');
  for (const user of users) Object.assign(user, { protectedUser: true, protectedByGroup: false });
  const plan = await planUserSync(client, roster, { unprotectMissing: true, maxUnprotectPercent: 100 });
  const { ok } = await applyUserSync(client, plan);
  const names = users.filter((user) => user.protectedUser).map(({ email }) => email.split('@')[0]);
  return { ok, names, plan };
}

const file = (header, ...rows) => [header, ...rows.map((row) => row.replaceAll('@', at('')))].join('\n');

describe.each([
  ['the roster', (text, options) => parseRoster(text, options)],
  ['its users', (text, options) => parseRoster(text, options).users],
  ['its users, filtered', (text, options) => parseRoster(text, options).users.filter(Boolean)],
  ['its users, copied', (text, options) => parseRoster(text, options).users.map((user) => ({ ...user }))],
  ['its JSON', (text, options) => JSON.parse(JSON.stringify(parseRoster(text, options)))],
])('given %s', (_, read) => {
  test('a leaver is unprotected, and is not added', async () => {
    const text = file('Email,Status', 'user1@,Active', 'user2@,Terminated', 'gone@,Terminated');
    expect(await sync(read(text))).toMatchObject({ ok: true, names: ['user1'] });
  });

  test('people with an unknown status are neither added nor unprotected, and that is no success', async () => {
    const text = file('Email,Status', 'user1@,Active', 'user2@,L', 'odd@,T', 'new@,Active');
    expect(await sync(read(text))).toMatchObject({
      ok: false,
      names: ['user1', 'user2', 'new'],
      plan: { ok: false, problems: [{ code: 'unknown_status' }] },
    });
  });

  test.each([
    [file('Kim Low', 'user1@', 'new@'), {}],
    [file('Email', 'user1@', 'user2 at home', 'new@'), { skipInvalid: true }],
  ])('a line that was not read keeps everyone protected: %j', async (text, options) => {
    expect(await sync(read(text, options))).toMatchObject({
      ok: false,
      names: ['user1', 'user2', 'user3', 'new'],
      plan: { problems: [{ code: 'unread_lines' }] },
    });
  });

  test('a renamed person keeps the protection that they have under an alias', async () => {
    const text = file('Proxy addresses', 'SMTP:newname@+smtp:user1@');
    expect(await sync(read(text))).toMatchObject({
      ok: true,
      names: ['user1'],
      plan: { warnings: [{ code: 'alias' }] },
    });
  });
});

test.each([
  ['is protected already', ['SMTP:user1@+smtp:user2@,True'], ['user1']],
  ['is new, and the leaver is in the file', ['SMTP:new@+smtp:user2@,True', 'SMTP:user2@,False'], ['new']],
])("a leaver's address that went to a colleague who %s is unprotected", async (_, rows, names) => {
  expect((await sync(parseRoster(file('Proxy addresses,Enabled', ...rows)))).names).toEqual(names);
});

test('a person with several rows has the aliases of each', async () => {
  const text = file('Proxy addresses', 'SMTP:new@+smtp:user1@', 'SMTP:new@+smtp:other@');
  expect((await sync(parseRoster(text))).names).toEqual(['user1']);
});

test('every unknown status is named, however many old leaving dates come first', async () => {
  const rehired = times(300, (n) => `back${n}@,Active,${1980 + (n % 30)}-01-${10 + (n % 19)}`);
  const odd = times(150, (n) => `odd${n}@,Code ${n},`);
  const { plan } = await sync(parseRoster(file('Email,Status,Exit date', ...rehired, ...odd)));
  const [{ message }] = plan.problems;
  expect(message).toContain('"past leaving date" under "Exit date" (300)');
  expect(message.match(/"Code \d+"/g)).toHaveLength(150);
});
