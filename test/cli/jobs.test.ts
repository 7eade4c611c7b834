import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fileStore } from 'workspace-security-sdk/stores';
import { until } from '../support/setup.js';
import { statuses, tenant, terminal } from './support.js';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const RESTART = 'devices deviceState restart --all --apply';
const SCAN = 'devices malwareScan start --all --apply';
const tamper = (value) => `devices tamperProtection ${value} --all --apply`;

async function smallTenant(options = {}) {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const service = await tenant({ customers: 1, devicesPerCustomer: 2, ...options });
  const { devices } = service.mock.workspace('customer-1');
  const [{ state }] = (await service.json('whoami')).records;
  const isLast = ({ path }) => path.includes(devices.at(-1).enrollmentCode);
  return {
    ...service,
    devices,
    store: fileStore(state),
    stateFiles: () =>
      readdirSync(state, { recursive: true })
        .filter((name) => name.endsWith('.json'))
        .map((name) => join(state, name)),
    refuseLastDevice: () =>
      service.mock.inject({ operation: 'devices.performAction', status: 403, when: isLast }),
  };
}

const wait = (ms) => vi.setSystemTime(Date.now() + ms);

test('a finished job does not silence the next', async () => {
  const { cli, devices } = await smallTenant();
  for (const line of [tamper('enable'), tamper('disable'), tamper('enable'), RESTART, RESTART])
    expect((await cli(line)).code).toBe(0);
  expect(devices[0].actions.map(({ value }) => value)).toEqual([
    'enable',
    'disable',
    'enable',
    'restart',
    'restart',
  ]);
});

test.each([HOUR, 25 * HOUR, 60 * DAY])(
  '%i ms after an unfinished restart, the same line sends nothing and names the choice',
  async (ms) => {
    const { cli, refuseLastDevice, actionCounts } = await smallTenant();
    refuseLastDevice();
    expect((await cli(RESTART)).code).toBe(1);
    wait(ms);
    expect([await cli(RESTART), actionCounts()]).toMatchObject([
      { code: 2, stderr: expect.stringMatching(/--resume.*--again/) },
      [1, 0],
    ]);
    expect(await cli('devices deviceState restart --all')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('--resume'),
    });
    expect([(await cli(`${RESTART} --resume`)).code, actionCounts()]).toEqual([0, [1, 1]]);
  },
);

test.each([
  ['r', 0, [1, 1]],
  ['again', 0, [2, 1]],
  ['y', 1, [1, 0]],
])(
  'on a terminal it asks, and the answer %s gives exit %i and the counts %j',
  async (answer, code, counts) => {
    const { cli, refuseLastDevice, actionCounts } = await smallTenant();
    refuseLastDevice();
    await cli(SCAN);
    expect([(await cli(SCAN, terminal(`${answer}\n`))).code, actionCounts()]).toEqual([code, counts]);
  },
);

test('a nightly scan scans every night, though one device fails or a hostname is mistyped', async () => {
  const { cli, refuseLastDevice, actionCounts, devices } = await smallTenant();
  refuseLastDevice();
  expect([(await cli(SCAN)).code, (await cli(SCAN)).code, actionCounts()]).toEqual([1, 0, [2, 1]]);
  const one = `${SCAN} --hostname ${devices[0].hostname}`;
  expect([(await cli(`${one} --hostname typo`)).code, (await cli(one)).code, actionCounts()]).toEqual([
    1,
    0,
    [4, 1],
  ]);
});

test('a mistyped hostname leaves a restart unfinished, and a mistyped --fields or --sort starts none', async () => {
  const { cli, actionCounts, devices } = await smallTenant();
  for (const flag of ['--fields', '--sort']) expect((await cli(`${RESTART} ${flag} nosuch`)).code).toBe(2);
  expect([(await cli(`${RESTART} --fields hostname --sort -status`)).code, actionCounts()]).toEqual([
    0,
    [1, 1],
  ]);
  const one = `${RESTART} --hostname ${devices[0].hostname}`;
  expect([(await cli(`${one} --hostname typo`)).code, (await cli(one)).code, actionCounts()]).toEqual([
    1,
    2,
    [2, 1],
  ]);
});

test('resuming without a customer that could not be read leaves the job to be resumed with it', async () => {
  const { cli, mock, devices } = await smallTenant({ customers: 2 });
  mock.inject({ operation: 'devices.list', workspace: 'customer-2', status: 403 });
  const codes = [];
  for (const flags of ['', ' --resume --skip-customer customer-2', ' --resume'])
    codes.push((await cli(RESTART + flags)).code);
  const counts = [...devices, ...mock.workspace('customer-2').devices].map(({ actions }) => actions.length);
  expect([codes, counts]).toEqual([
    [1, 0, 0],
    [1, 1, 1, 1],
  ]);
});

test('a run does no more than it asked about, if meanwhile another finishes the job', async () => {
  const { cli, refuseLastDevice, actionCounts, devices } = await smallTenant();
  refuseLastDevice();
  await cli(RESTART);
  const { stderr } = terminal('');
  const stdin = Object.assign(new PassThrough(), { isTTY: true });
  const asking = cli(`${RESTART} --resume`, { stdin, stderr });
  await until(() => stderr.text.includes('[y/N]'));
  expect(stderr.text).toContain(`restart ${devices[1].hostname} at`);
  await cli(`${RESTART} --resume`);
  stdin.end('y\n');
  expect([(await asking).code, actionCounts()]).toEqual([0, [1, 1]]);
});

test('jobs show gives what undoes a mistaken unprotect, and nobody who was unprotected before', async () => {
  const { cli, mock, folder } = await smallTenant();
  const { users } = mock.workspace('customer-1');
  for (const [at, user] of users.entries())
    Object.assign(user, { protectedUser: at > 0, protectedByGroup: false });
  const before = structuredClone(users);
  const [job] = (await cli('users unprotect --email user --all --apply')).stderr.match(/auto-[\w-]+/);
  expect(users.filter(({ protectedUser }) => protectedUser)).toEqual([]);
  const file = join(folder, 'undo.csv');
  expect((await cli(`jobs show --job ${job} --output ${file}`)).code).toBe(0);
  expect([(await cli(`users protect --from ${file} --apply`)).code, users]).toEqual([0, before]);
});

test('a removal that failed for one address is resumed to its end, and a mistyped address still fails', async () => {
  const { cli, json, mock } = await smallTenant({ usersPerCustomer: 0 });
  for (const email of ['kim@acme.example', 'lee@acme.example']) mock.addUser('customer-1', { email });
  mock.inject({ operation: 'users.delete', status: 403 });
  const codes = [];
  for (const more of ['', ' --resume', ' kym@acme.example'])
    codes.push((await cli(`users remove Kim@acme.example lee@acme.example${more} --all --apply`)).code);
  expect([codes, mock.workspace('customer-1').users]).toEqual([[1, 0, 1], []]);
  expect((await json('jobs')).records).toMatchObject([{ status: 'finished' }]);
});

test('closing a named ticket again succeeds, though the service lists it no more', async () => {
  const { cli, mock } = await smallTenant({ ticketsPerCustomer: 0 });
  const close = `tickets close ${mock.addTicket('customer-1').id} --all --apply`;
  await cli(close);
  mock.workspace('customer-1').tickets.length = 0;
  expect(await cli(close)).toMatchObject({ code: 0, stderr: expect.stringContaining('gone already') });
});

test('two runs at once share one job', async () => {
  const { cli, mock, actionCounts } = await smallTenant({ devicesPerCustomer: 40 });
  mock.inject({ operation: 'devices.performAction', delayMs: 1500 });
  const runs = await Promise.all([cli(RESTART), cli(RESTART)]);
  expect([runs.map(({ code }) => code), new Set(actionCounts())]).toEqual([[0, 0], new Set([1])]);
});

test('a finished job with no name goes after 30 days, and a named one stays', async () => {
  const { cli, json, stateFiles } = await smallTenant();
  await cli(RESTART);
  await cli(`${RESTART} --job kept`);
  const before = stateFiles().length;
  wait(31 * DAY);
  await cli(tamper('enable'));
  expect(stateFiles()).toHaveLength(before);
  expect((await json('jobs')).records).toMatchObject([
    { job: 'kept', action: 'devices deviceState restart', status: 'finished' },
    { action: 'devices tamperProtection enable' },
  ]);
});

test('jobs remove forgets jobs by name or age, and leaves checkpoints alone', async () => {
  const { cli, json } = await smallTenant();
  expect((await json('export audit-logs --job siem')).records.length).toBeGreaterThan(0);
  await cli(`${RESTART} --job old`);
  wait(100 * DAY);
  await cli(`${RESTART} --job recent`);
  await json('export audit-logs --job siem');
  expect([(await cli('jobs remove')).code, (await cli('jobs remove --job nosuch')).code]).toEqual([2, 1]);
  expect((await cli('jobs remove --older-than 3m')).code).toBe(2);
  expect((await json('jobs remove --older-than 90d')).records).toMatchObject([
    { job: 'old', status: 'planned' },
  ]);
  expect((await json('jobs remove --older-than 90d --apply')).records).toMatchObject([
    { job: 'old', status: 'removed' },
  ]);
  expect((await json('jobs remove --job recent --apply')).records).toHaveLength(1);
  expect([(await json('jobs')).records, (await json('export audit-logs --job siem')).records]).toEqual([
    [],
    [],
  ]);
  expect(statuses(await json(`${RESTART} --job recent`))).toEqual(['done']);
});

test.each(['--job default', '--resume'])(
  '%s reaches the unnamed job of version 0.1.0, and jobs lists it',
  async (flag) => {
    const { cli, json, store, devices, actionCounts } = await smallTenant();
    devices[0].enrollmentCode = 'd1';
    const name = String.raw`workspace-security-sdk:bulk:["[\"devices\",\"deviceState\",\"restart\",\"\",\"default\"]"`;
    await store.set(`${name},"index",0]`, { version: 1, keys: ['customer-1/d1'] });
    await store.set(`${name},"attempt","customer-1/d1",0]`, {
      version: 1,
      status: 'done',
      runId: 'bf187857-6899-4d80-9e56-8a42261cf33c',
      startedAt: 1798224961148,
      traceIds: ['mock-trace-340'],
      endedAt: 1798224961157,
    });
    expect((await json('jobs')).records).toMatchObject([{ job: 'default', lastRunTime: 1798224961148 }]);
    expect((await cli(RESTART)).code).toBe(2);
    expect([(await json(`${RESTART} ${flag}`)).code, actionCounts()]).toEqual([0, [0, 1]]);
  },
);
