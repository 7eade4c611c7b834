import { expect, test } from 'vitest';
import { naming } from '../support/naming.js';
import { statuses, tenant, terminal } from './support.js';

const LEAVER = 'user1@customer-1.example';
const userOf = (mock, email = LEAVER) =>
  mock.workspace('customer-1').users.find((user) => user.email === email);

async function withOpenTickets() {
  const service = await tenant();
  const tickets = [...service.mock.workspaces.values()].flatMap((workspace) => workspace.tickets);
  for (const ticket of tickets) ticket.processedTime = undefined;
  return { ...service, tickets };
}

test('tickets close shows the open tickets, closes them with --apply, and then has nothing to do', async () => {
  const { json, tickets, writes } = await withOpenTickets();
  tickets[0].processedTime = 1;
  const shown = await json('tickets close --all');
  expect([shown.records.length, statuses(shown), writes()]).toEqual([5, ['planned'], []]);
  expect(statuses(await json('tickets close --all --apply'))).toEqual(['done']);
  expect(await json('tickets close --all --apply')).toMatchObject({ code: 0, records: [] });
  expect(tickets.map(({ actions }) => actions)).toEqual([[], ...Array(5).fill(['markAsProcessed'])]);
});

test('act sends its file to the tickets that are named, and a typo is not sent', async () => {
  const { cli, tickets, file, writes } = await withOpenTickets();
  tickets[1].offers = ['blockSender'];
  const body = { eventAction: { uiView: 'Block sender', type: 'email' }, metadata: { days: 3 } };
  const typo = await cli('tickets clsoe --all --apply');
  const wrong = await cli(`tickets act --input ${file('wrong.json', '{"action":"x"}')} --all --apply`);
  expect([typo.code, wrong.code, wrong.stderr]).toEqual([
    2,
    2,
    expect.stringMatching(/wrong\.json.*eventAction/s),
  ]);
  const { code, stderr } = await cli(
    `tickets act ${tickets[1].id} nosuchid --input ${file('action.json', JSON.stringify(body))} --all --apply`,
  );
  expect([code, writes().map((write) => write.body), tickets[1].actions.length]).toEqual([1, [body], 1]);
  expect(stderr).toContain('nosuchid');
});

test('users add --from keeps names, and refuses what is no address', async () => {
  const { cli, mock, file, writes } = await tenant();
  const add = (email) =>
    cli(
      `users add --from ${file('new.csv', `workspaceId,email,name\ncustomer-1,kim@acme.example,Kim Lee\ncustomer-1,${email},Bo\n`)} --apply`,
    );
  expect([await add('bo at acme'), writes()]).toMatchObject([
    { code: 2, stderr: expect.stringContaining('bo at acme') },
    [],
  ]);
  expect([(await add('bo@acme.example')).code, userOf(mock, 'kim@acme.example').name]).toEqual([
    0,
    'Kim Lee',
  ]);
});

test('a part of an address that fits at several customers says so in the plan and the question', async () => {
  const { cli } = await tenant();
  const line = 'users unprotect --email user1 --all';
  expect((await cli(line)).stderr).toContain('part of an address');
  expect((await cli(`${line} --apply`, terminal('n\n'))).stderr).toMatch(/This will .*part of an address/);
});

test('a user is added, unprotected, protected and removed, and nobody else changes', async () => {
  const { json, mock } = await tenant();
  const others = structuredClone(mock.workspace('customer-1').users);
  for (const [action, isProtected] of [
    ['add', true],
    ['unprotect', false],
    ['protect', true],
    ['unprotect', false],
    ['add', true],
    ['remove', undefined],
  ]) {
    const result = await json(`users ${action} joiner@acme.example --customer customer-1 --apply`);
    expect([result.code, statuses(result), userOf(mock, 'joiner@acme.example')?.protectedUser]).toEqual([
      0,
      ['done'],
      isProtected,
    ]);
  }
  expect(mock.workspace('customer-1').users).toEqual(others);
});

test('a leaver is found in any customer and letter case, and a second run sends nothing', async () => {
  const { json, mock, writes } = await tenant();
  userOf(mock).protectedUser = true;
  const line = `users unprotect ${LEAVER.toUpperCase()} --all --apply`;
  expect([statuses(await json(line)), userOf(mock).protectedUser]).toEqual([['done'], false]);
  expect([statuses(await json(line)), writes().length]).toEqual([['already_done'], 1]);
});

test('an address that no customer has is a failure, and stops no other', async () => {
  const { cli, mock } = await tenant();
  userOf(mock).protectedUser = true;
  const { code, stderr } = await cli(`users unprotect nobody@acme.example ${LEAVER} --all --apply`);
  expect([code, userOf(mock).protectedUser]).toEqual([1, false]);
  expect(stderr).toContain('nobody@acme.example');
});

test('so is a complete address in --email, but not a part of one', async () => {
  const { cli } = await tenant();
  const codeOf = async (text) => (await cli(`users unprotect --email ${text} --all --apply`)).code;
  expect([await codeOf('nobody@acme.example'), await codeOf('nobody')]).toEqual([1, 0]);
});

test.each([
  ['emailPhising', 1],
  ['phishing', 1],
  ['malwareInEmail', 0],
  ['cloud*', 0],
])('closing the absent type %s is exit %i', async (type, code) => {
  const { cli, tickets, writes } = await withOpenTickets();
  for (const ticket of tickets) ticket.ticketType = 'emailPhishing';
  expect([(await cli(`tickets close --all --type ${type} --apply`)).code, writes()]).toEqual([code, []]);
});

test('a joiner who was left unprotected is protected by the same line later', async () => {
  const { json, mock } = await tenant();
  userOf(mock).protectedUser = false;
  mock.inject({ operation: 'users.update', status: 200, body: userOf(mock) });
  const line = `users add ${LEAVER} --customer customer-1 --apply`;
  expect([statuses(await json(line)), statuses(await json(line))]).toEqual([['failed'], ['done']]);
});

test('a user whom a group protects is not done, until the group lets go', async () => {
  const { json, mock } = await tenant();
  Object.assign(userOf(mock), { protectedUser: true, protectedByGroup: true });
  const line = `users unprotect ${LEAVER} --customer customer-1 --apply`;
  for (const _run of [1, 2]) {
    const result = await json(line);
    expect([result.code, statuses(result)]).toEqual([1, ['still_protected']]);
  }
  userOf(mock).protectedByGroup = false;
  expect([(await json(line)).code, userOf(mock).protectedUser]).toEqual([0, false]);
});

test.each([
  'users add a@acme.example --all',
  'users add a@acme.example --customer customer-1,customer-2',
  `users add ${LEAVER} --customer customer-1,customer-2`,
  'users remove --all',
  'users remove user1 --all',
  'users protect a@acme.example',
  'tickets close',
  'tickets act --all',
  'devices unlicense --all --resume --again',
  'tickets list --all',
  'devices license now --all',
])('%s is a wrong call', async (line) => {
  const { cli, writes } = await tenant();
  expect([(await cli(`${line} --apply`)).code, writes()]).toEqual([2, []]);
});

test('a device that stays unlicensed at the limit is not done, and a later run licenses it', async () => {
  const { json, mock } = await tenant({ customers: 1 });
  const workspace = mock.workspace('customer-1');
  const licensed = () => workspace.devices.filter(({ status }) => status === 'protected').length;
  expect([(await json('devices unlicense --all --apply')).code, licensed()]).toEqual([0, 0]);
  Object.assign(workspace, { limited: true, maxDevicesLimit: 3 });
  const atLimit = await json('devices license --all --apply');
  expect([atLimit.code, statuses(atLimit), licensed()]).toEqual([1, ['done', 'failed'], 3]);
  expect(atLimit.stderr).toMatch(naming('limit unlicense'));
  workspace.maxDevicesLimit = 4;
  expect([(await json('devices license --all --apply --resume')).code, licensed()]).toEqual([0, 4]);
});

test('with --apply, a hostname that no device has is a failure, unless it has a wildcard', async () => {
  const { cli } = await tenant();
  const codeOf = async (flags) => (await cli(`devices malwareScan start --all ${flags}`)).code;
  expect(await codeOf('--hostname customer-1-device-1 --hostname gone --apply')).toBe(1);
  expect([await codeOf('--hostname gone* --apply'), await codeOf('--hostname gone')]).toEqual([0, 0]);
});

test.each([
  'devices deviceState shutdown',
  'devices deviceState restart',
  'devices driveEncryption encrypt --drive C',
  'devices deviceProtection remove',
  'devices tamperProtection disable',
  'devices unlicense',
  'tickets close',
  'users remove --email user',
  'users unprotect --email user',
])('on a terminal, %s shows its counts and asks', async (line) => {
  const { cli, writes } = await withOpenTickets();
  const declined = await cli(`${line} --all --apply`, terminal('\n'));
  expect([declined.code, writes()]).toEqual([1, []]);
  expect(declined.stderr).toMatch(/\d+ (devices|users|tickets) at 3 customers/);
  expect([(await cli(`${line} --all --apply`, terminal('y\n'))).code, writes().length > 0]).toEqual([
    0,
    true,
  ]);
});

test.each(['devices deviceState restart --yes', 'devices malwareScan start'])(
  '%s does not ask',
  async (line) => {
    const { cli, writes } = await tenant();
    expect([(await cli(`${line} --all --apply`, terminal('n\n'))).code, writes().length]).toEqual([0, 12]);
  },
);
