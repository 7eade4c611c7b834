import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fileStore } from 'workspace-security-sdk/stores';
import { until } from '../support/setup.js';
import { statuses, tenant, terminal } from './support.js';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const RESTART = 'devices deviceState restart --all --apply';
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

test.each([
  [23 * HOUR, [1, 1]],
  [24 * HOUR, [2, 1]],
])('%i ms after an unfinished job, a run leaves the counts %j', async (ms, counts) => {
  const { cli, refuseLastDevice, actionCounts } = await smallTenant();
  refuseLastDevice();
  expect((await cli(RESTART)).code).toBe(1);
  wait(ms);
  expect([(await cli(RESTART)).code, actionCounts()]).toEqual([0, counts]);
});

test.each(['', ' --job other'])(
  'a resumed job redoes a device that was since sent another value%s',
  async (job) => {
    const { cli, refuseLastDevice, devices } = await smallTenant();
    refuseLastDevice();
    for (const line of [tamper('enable'), tamper('disable') + job, tamper('enable')]) {
      await cli(line);
      wait(1000);
    }
    expect(devices.map(({ actions }) => actions.at(-1).value)).toEqual(['enable', 'enable']);
  },
);

test('a narrower run that succeeds does not finish a wider one', async () => {
  const { cli, mock, devices, actionCounts } = await smallTenant({ devicesPerCustomer: 3 });
  const isFirst = ({ path }) => path.includes(devices[0].enrollmentCode);
  mock.inject({ operation: 'devices.performAction', status: 403, times: 2, when: (each) => !isFirst(each) });
  await cli(RESTART);
  const firstTwo = `--hostname ${devices[0].hostname} --hostname ${devices[1].hostname}`;
  expect((await cli(`${RESTART} ${firstTwo}`)).code).toBe(0);
  expect([(await cli(RESTART)).code, actionCounts()]).toEqual([0, [1, 1, 1]]);
});

test('a run that takes up nothing of an unfinished job does not call a skipped device a success', async () => {
  const { cli, refuseLastDevice, devices, actionCounts } = await smallTenant();
  refuseLastDevice();
  await cli(RESTART);
  const one = `${RESTART} --hostname ${devices[0].hostname}`;
  expect(await cli(one)).toMatchObject({ code: 1, stderr: expect.stringContaining('--job') });
  expect(actionCounts()).toEqual([1, 0]);
  expect([(await cli(`${one} --job again`)).code, actionCounts()]).toEqual([0, [2, 0]]);
});

test('a job finishes when the customer that it left has been archived', async () => {
  const { cli, mock, devices } = await smallTenant({ customers: 2 });
  mock.inject({ operation: 'devices.list', workspace: 'customer-2', status: 403 });
  expect((await cli(RESTART)).code).toBe(1);
  mock.workspace('customer-2').archivedAt = Date.now();
  expect([(await cli(RESTART)).code, devices[0].actions.length]).toEqual([0, 1]);
  expect([(await cli(RESTART)).code, devices[0].actions.length]).toEqual([0, 2]);
});

test.each([
  ['another run finishes the job', (cli) => cli(RESTART)],
  ['the job grows too old to resume', () => wait(DAY)],
])('a run does no more than it asked about, if meanwhile %s', async (_, meanwhile) => {
  const { cli, refuseLastDevice, actionCounts } = await smallTenant();
  refuseLastDevice();
  await cli(RESTART);
  const { stderr } = terminal('');
  const stdin = Object.assign(new PassThrough(), { isTTY: true });
  const asking = cli(RESTART, { stdin, stderr });
  await until(() => stderr.text.includes('[y/N]'));
  await meanwhile(cli);
  stdin.end('y\n');
  expect([(await asking).code, actionCounts()]).toEqual([0, [1, 1]]);
});

test('a job finishes when what it left has gone, or turns out to be empty', async () => {
  const { cli, mock, refuseLastDevice, devices } = await smallTenant({ customers: 2 });
  mock.workspace('customer-2').devices = [];
  mock.inject({ operation: 'devices.list', workspace: 'customer-2', status: 403 });
  refuseLastDevice();
  expect((await cli(RESTART)).code).toBe(1);
  devices.pop();
  expect([(await cli(RESTART)).code, devices[0].actions.length]).toEqual([0, 1]);
  expect([(await cli(RESTART)).code, devices[0].actions.length]).toEqual([0, 2]);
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
  expect((await json('export audit-logs')).records.length).toBeGreaterThan(0);
  await cli(`${RESTART} --job old`);
  wait(100 * DAY);
  await cli(`${RESTART} --job recent`);
  await json('export audit-logs');
  expect([(await cli('jobs remove')).code, (await cli('jobs remove --job nosuch')).code]).toEqual([2, 1]);
  expect((await cli('jobs remove --older-than 3m')).code).toBe(2);
  expect((await json('jobs remove --older-than 90d')).records).toMatchObject([
    { job: 'old', status: 'removed' },
  ]);
  expect((await json('jobs remove --job recent')).records).toHaveLength(1);
  expect([(await json('jobs')).records, (await json('export audit-logs')).records]).toEqual([[], []]);
  expect(statuses(await json(`${RESTART} --job recent`))).toEqual(['done']);
});

test('--job default reaches the records of version 0.1.0, and jobs lists them', async () => {
  const { json, store, devices, actionCounts } = await smallTenant();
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
  expect([(await json(`${RESTART} --job default`)).code, actionCounts()]).toEqual([0, [0, 1]]);
});

test('version 1 of the list of jobs opens', async () => {
  const { json, store } = await smallTenant();
  const id = ['devices', 'deviceState', 'restart', '', 'auto-20261225-185339-95c0'];
  const times = { startedAt: Date.now(), lastRunAt: Date.now() };
  await store.set('command:jobs', {
    version: 1,
    jobs: [{ id, ...times, status: 'unfinished', pending: ['customer-1/d1'] }],
  });
  expect((await json(RESTART)).stderr).toContain(id[4]);
  expect((await json('jobs')).records).toMatchObject([{ job: id[4], status: 'finished' }]);
});

test('a damaged list of jobs stops a run, until jobs has rebuilt it', async () => {
  const { cli, stateFiles, refuseLastDevice, actionCounts } = await smallTenant();
  refuseLastDevice();
  await cli(RESTART);
  writeFileSync(
    stateFiles().find((path) => readFileSync(path, 'utf8').includes('"command:jobs"')),
    '',
  );
  expect([(await cli(RESTART)).code, actionCounts()]).toEqual([1, [1, 0]]);
  expect([(await cli('jobs')).code, (await cli(RESTART)).code, actionCounts()]).toEqual([0, 0, [1, 1]]);
});
