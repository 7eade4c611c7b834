import { expect, test } from 'vitest';
import { DeviceAction } from 'workspace-security-sdk';
import { ACTIONS } from '../../src/cli/commands/devices/flags.js';
import { atRequest, sink, statuses, systemError, tenant } from './support.js';

const RESTART = 'devices deviceState restart --all';

test('an action waits for --apply, and a named job does it once', async () => {
  const { json, actionCounts, writes } = await tenant();
  expect([statuses(await json(RESTART)), writes()]).toEqual([['planned'], []]);
  expect(statuses(await json(`${RESTART} --apply --job first`))).toEqual(['done']);
  const again = await json(`${RESTART} --apply --job first`);
  expect([again.code, statuses(again), new Set(actionCounts())]).toEqual([0, ['already_done'], new Set([1])]);
  expect(again.stderr).toContain('give --job a new name');
  await json(`${RESTART} --apply --job second`);
  await json('devices deviceState shutdown --all --apply');
  expect(new Set(actionCounts())).toEqual(new Set([3]));
});

test.each([
  ['--os windows', ['pc-1', 'pc.2']],
  ['--os macos --os ios', ['PC-10', 'phone']],
  ['--hostname pc-*', ['pc-1', 'PC-10']],
  ['--hostname pc.?', ['pc.2']],
  ['--agent-older-than 3.10', ['pc-1', 'pc.2']],
  ['--agent-older-than 3.9.0', ['pc-1']],
  ['--os windows --hostname *2', ['pc.2']],
  ['--os linux', []],
])('%s chooses %j', async (flags, hostnames) => {
  const { json, mock } = await tenant({ customers: 1 });
  const fleet = [
    { hostname: 'pc-1', osType: 'WINDOWS', appVersion: '2.10.1' },
    { hostname: 'pc.2', osType: 'WINDOWS', appVersion: '3.9' },
    { hostname: 'PC-10', osType: 'MACOS', appVersion: '3.10.0' },
    { hostname: 'phone', osType: 'IOS', appVersion: undefined },
  ];
  for (const [at, device] of mock.workspace('customer-1').devices.entries()) Object.assign(device, fleet[at]);
  expect((await json(`${RESTART} ${flags}`)).records.map(({ hostname }) => hostname)).toEqual(hostnames);
});

test('an uncertain device is named in every run, and sent again only when asked', async () => {
  const { cli, mock, actionCounts } = await tenant({ customers: 1, devicesPerCustomer: 1 });
  mock.inject({ operation: 'devices.performAction', status: 500, afterActing: true });
  for (const _run of [1, 2]) {
    const { code, stderr } = await cli(`${RESTART} --apply --resume`);
    expect([code, actionCounts()]).toEqual([1, [1]]);
    expect(stderr).toMatch(
      /^Harbor Dental \(customer-1\): customer-1-device-1: uncertain: .*--retry-uncertain/ms,
    );
  }
  expect([(await cli(`${RESTART} --apply --resume --retry-uncertain`)).code, actionCounts()]).toEqual([
    0,
    [2],
  ]);
});

test('Ctrl-C lets requests finish, and the same line does the rest', async () => {
  const { json, mock, actionCounts } = await tenant({ devicesPerCustomer: 20 });
  const stop = new AbortController();
  atRequest(mock, 'devices.performAction', 5, () => stop.abort());
  const stopped = await json(`${RESTART} --job night --apply`, { signal: stop.signal });
  expect([stopped.code, statuses(stopped)]).toEqual([130, ['done', 'not_attempted']]);
  expect([(await json(`${RESTART} --job night --apply`)).code, new Set(actionCounts())]).toEqual([
    0,
    new Set([1]),
  ]);
});

test('after Ctrl-C, the table has only what was attempted, and the summary counts the rest', async () => {
  const { cli, mock } = await tenant({ devicesPerCustomer: 20 });
  const stop = new AbortController();
  atRequest(mock, 'devices.performAction', 5, () => stop.abort());
  const { stdout, stderr } = await cli(`${RESTART} --apply`, { signal: stop.signal });
  expect([stdout.includes(' done'), stdout.includes('not_attempted')]).toEqual([true, false]);
  expect(stderr).toMatch(/\d+ not attempted.*--resume/s);
});

test('a closed pipe neither cuts the job short nor hides a failure', async () => {
  const { cli, mock, actionCounts } = await tenant();
  mock.inject({ operation: 'devices.list', workspace: 'customer-2', status: 403 });
  const { code } = await cli(`${RESTART} --apply`, { stdout: sink((_, done) => done(systemError('EPIPE'))) });
  expect([code, actionCounts().filter(Boolean).length]).toEqual([1, 8]);
});

test('two tenants with the same ids keep their state apart in one folder', async () => {
  const first = await tenant();
  for (const { json } of [first, await tenant({}, first.folder)])
    expect(statuses(await json(`${RESTART} --apply`))).toEqual(['done']);
});

test('--drive reaches the service', async () => {
  const { cli, writes } = await tenant({ customers: 1, devicesPerCustomer: 1 });
  await cli('devices driveEncryption encrypt --all --drive D --apply');
  expect(writes().map(({ body }) => body.metadata)).toEqual([{ driveLetter: 'D' }]);
});

test('a misspelt --os is refused before anything is sent', async () => {
  const { cli, writes } = await tenant();
  expect(await cli(`${RESTART} --os windows --os mac --apply`)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/--os mac fits no system.*macos/),
  });
  expect(writes()).toEqual([]);
});

test("the command's actions are the client's", () => {
  const offered = Object.entries(ACTIONS).filter(([, values]) => values.length > 0);
  const known = DeviceAction.def.options
    .map(({ shape }) => [shape.action.def.values[0], shape.value.def.values ?? []])
    .filter(([, values]) => values.length > 0);
  expect(Object.fromEntries(offered)).toEqual(Object.fromEntries(known));
});
