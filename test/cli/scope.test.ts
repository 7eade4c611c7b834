import { expect, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { isBadInput } from '../../src/cli/errors.js';
import { Messages } from '../../src/cli/output/messages.js';
import { scopeOf } from '../../src/cli/scope.js';
import { sink, tenant } from './support.js';

const NAMES = ['Harbor Dental', 'Smith, Jones & Co', 'Acme', 'East'];

/** customer-5 is below channel-1, and customer-10 below channel-2, which is below channel-1. */
async function tree() {
  const service = await tenant({ customers: 10, channels: 2, usersPerCustomer: 1, devicesPerCustomer: 1 });
  for (const [index, name] of NAMES.entries())
    Object.assign(service.mock.workspace(`customer-${index + 1}`), {
      displayName: name,
      companyName: name,
      domain: `c${index + 1}.example`,
    });
  async function chosen(...flags) {
    const { code, stdout, stderr } = await service.cli(['list', 'devices', ...flags, '--format', 'jsonl']);
    const ids = new Set(stdout.match(/(?<="workspaceId":"customer-)\d+/g));
    return { code, numbers: [...ids].map(Number).sort((a, b) => a - b), stderr };
  }
  return { ...service, chosen };
}

test.each([
  ['customer-1,customer-3', [1, 3]],
  ['customer-1 customer-3', [1, 3]],
  ['Harbor Dental, www.c3.example,', [1, 3]],
  ['Harbor Dental Acme', [1, 3]],
  ['Smith, Jones & Co', [2]],
  ['Acme,Smith, Jones & Co,customer-10', [2, 3, 10]],
])('--customer %j chooses %j', async (value, numbers) => {
  expect(await (await tree()).chosen('--customer', value)).toMatchObject({ code: 0, numbers });
});

test.each([
  ['Harbor', /Harbor Dental \(customer-1\)/],
  ['Acme,Harbor', /"Harbor".*Harbor Dental/],
  ['Smith, Jnes & Co', /Smith, Jones & Co \(customer-2\)/],
  ['customer-1 nobody', /nobody/],
  [',', /","/],
])('--customer %j is refused', async (value, stderr) => {
  expect(await (await tree()).chosen('--customer', value)).toEqual({
    code: 2,
    numbers: [],
    stderr: expect.stringMatching(stderr),
  });
});

test('a name wins over a list, and a list that can be read in two ways is refused', async () => {
  const { chosen, mock } = await tree();
  mock.workspace('customer-6').displayName = 'Acme East';
  expect(await chosen('--customer', 'Acme East')).toMatchObject({ code: 0, numbers: [6] });
  expect(await chosen('--customer', 'Acme East Harbor Dental')).toMatchObject({ code: 2, numbers: [] });
});

test('with --apply, names that only spaces separate are not taken for a list', async () => {
  const { cli, writes } = await tree();
  const restart = (value) => cli(['devices', 'deviceState', 'restart', '--apply', '--customer', value]);
  expect(await restart('Acme East')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"Acme,East"'),
  });
  expect(writes()).toEqual([]);
  expect((await restart('c3.example customer-4')).code).toBe(0);
  expect(new Set(writes().map(({ workspace }) => workspace))).toEqual(new Set(['customer-3', 'customer-4']));
});

test('ids need no search, and one outside your tree is refused', async () => {
  const { chosen, cli, mock, env } = await tree();
  expect((await chosen('--customer', 'customer-1,customer-10')).numbers).toEqual([1, 10]);
  expect(mock.requests.filter(({ operation }) => operation === 'workspaces.search')).toEqual([]);
  const reseller = { env: { ...env, SECURITY_API_WORKSPACE: 'channel-1' } };
  expect((await cli('list devices --customer customer-10', reseller)).code).toBe(0);
  expect(await cli('list devices --customer customer-1 --format jsonl', reseller)).toMatchObject({
    code: 2,
    stdout: '',
  });
});

/** `scopeOf`, which every command with `--below` calls. */
async function scope(mock, flags) {
  const [stderr, { signal }] = [sink(), new AbortController()];
  const messages = Messages.on({ stderr, signal, env: {} });
  const client = new SecurityApiClient(mock.clientOptions);
  const { workspaces } = await scopeOf({ client, signal, messages, coverage: new Map() }, flags);
  return { ids: workspaces.map(({ id }) => id).sort(), code: messages.exitCode, stderr: stderr.text };
}

test('--below chooses the workspaces of one reseller, and narrows --customer', async () => {
  const { chosen, mock } = await tree();
  const below = 'channel-1';
  expect(await scope(mock, { below })).toEqual({
    code: 0,
    stderr: '',
    ids: ['channel-2', 'customer-10', 'customer-5'],
  });
  const reseller = mock.workspace('channel-2').displayName;
  expect((await scope(mock, { all: true, below: reseller })).ids).toEqual(['customer-10']);
  mock.workspace('customer-5').displayName = 'Acme';
  expect((await chosen('--customer', 'Acme')).code).toBe(2);
  expect((await scope(mock, { below, customer: ['Acme'] })).ids).toEqual(['customer-5']);
  await expect(scope(mock, { below, customer: ['customer-1'] })).rejects.toSatisfy(isBadInput);
  await expect(scope(mock, { below: 'customer-1' })).rejects.toSatisfy(isBadInput);
});

test('a channel that cannot be searched fails --below, and stops names but not ids', async () => {
  const { chosen, mock } = await tree();
  mock.inject({ operation: 'workspaces.search', workspace: 'channel-2', status: 403, times: 99 });
  expect(await scope(mock, { below: 'channel-1' })).toEqual({
    code: 1,
    ids: expect.arrayContaining(['customer-5']),
    stderr: expect.stringContaining('channel-2'),
  });
  expect(await chosen('--customer', 'Acme')).toMatchObject({ code: 1, numbers: [] });
  expect(await chosen('--customer', 'customer-3')).toMatchObject({ code: 0, numbers: [3] });
});

test('--skip-customer leaves customers out of any choice', async () => {
  const { chosen } = await tree();
  const skip = ['--skip-customer', 'Acme,customer-5'];
  expect(await chosen('--all', ...skip)).toMatchObject({ code: 0, numbers: [1, 2, 4, 6, 7, 8, 9, 10] });
  expect(await chosen('--below', 'channel-1', ...skip)).toMatchObject({ code: 0, numbers: [10] });
  expect(await chosen('--customer', 'Acme,East', ...skip)).toMatchObject({ code: 0, numbers: [4] });
});

test('a --skip-customer that fits nobody changes nothing', async () => {
  const { cli, writes } = await tree();
  const { code } = await cli('devices malwareScan start --all --skip-customer Acmee --apply');
  expect([code, writes()]).toEqual([2, []]);
});

test("a customer's name is quoted as it was typed, even if it holds an option's name", async () => {
  const { chosen } = await tree();
  expect((await chosen('--customer', 'The timeZone Company')).stderr).toContain('"The timeZone Company"');
});

test('a job that missed a channel stays unfinished after a narrower --resume, so nothing restarts twice', async () => {
  const { cli, mock, actionCounts } = await tree();
  const restart = async (flags) => (await cli(`devices deviceState restart --apply --resume ${flags}`)).code;
  const withdraw = mock.inject({
    operation: 'workspaces.search',
    workspace: 'channel-2',
    status: 403,
    times: 99,
  });
  expect(await restart('--all --skip-customer customer-3')).toBe(1);
  withdraw();
  expect([await restart('--customer customer-1'), await restart('--all')]).toEqual([0, 0]);
  expect(new Set(actionCounts())).toEqual(new Set([1]));
});
