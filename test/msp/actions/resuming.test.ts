import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { actOnDevices, listDevices, listJobs, readJob, removeJob } from 'workspace-security-sdk/msp';
import { failure, RESTART } from '../../support/setup.js';
import { fleet, statuses } from './support.js';

const tamper = (value) => ({ action: 'tamperProtection', value });
const LOST_REPLY = { status: 500, afterActing: true };

test('after a lost reply a restart needs a choice, and resuming does not repeat it', async () => {
  const { restart, refuse, counts } = fleet();
  refuse('d2', LOST_REPLY);
  const { ok, job } = await restart();
  const { message } = await failure(restart());
  expect([ok, message]).toEqual([false, expect.stringMatching(`${job}.* 3 .*resume: true.*again: true`)]);
  expect(await restart({ dryRun: true })).toMatchObject({ ok: true, unfinished: { job, count: 3 } });
  expect(statuses(await restart({ resume: true }))).toEqual(['already_done', 'uncertain', 'already_done']);
  expect([(await restart({ resume: true, retryUncertain: true })).ok, counts()]).toEqual([true, [1, 2, 1]]);
});

test('again replaces the unfinished job, and resume then starts a new one', async () => {
  const { restart, refuse, counts, jobStatuses } = fleet();
  refuse('d3');
  await restart();
  await restart({ again: true });
  expect([counts(), await jobStatuses()]).toEqual([
    [2, 2, 1],
    ['replaced', 'finished'],
  ]);
  expect([(await restart({ resume: true })).ok, counts()]).toEqual([true, [3, 3, 2]]);
});

test('after again on one device, the old job still counts for the others', async () => {
  const { restart, refuse, counts } = fleet();
  refuse('d3');
  await restart();
  await restart({ hostname: 'd1', again: true });
  await restart({ hostname: 'd1' });
  await restart({ hostname: 'd3' });
  expect([(await failure(restart())).message, counts()]).toEqual([
    expect.stringContaining(' 1 of'),
    [3, 1, 1],
  ]);
  expect([(await restart({ resume: true })).ok, counts()]).toEqual([true, [3, 1, 1]]);
});

test('resuming a job that was started with again does the rest, whatever the old one did', async () => {
  const { restart, refuse, counts } = fleet();
  refuse('d3');
  await restart();
  const stop = new AbortController();
  await restart({ again: true, concurrency: 1, signal: stop.signal, onProgress: () => stop.abort() });
  expect([(await restart({ resume: true })).ok, counts()]).toEqual([true, [2, 2, 1]]);
});

test('resume skips what either of two unfinished jobs has done, and ends both', async () => {
  const { restart, counts, jobStatuses } = fleet();
  for (const name of ['d1', 'd2']) expect((await restart({ hostname: [name, 'typo'] })).ok).toBe(false);
  await restart({ resume: true });
  expect([counts(), await jobStatuses()]).toEqual([
    [1, 1, 1],
    ['replaced', 'finished'],
  ]);
});

test('a narrower run does not finish a wider job, until what it left has gone', async () => {
  const { restart, refuse, counts, jobStatuses, devices } = fleet();
  for (const code of ['d2', 'd3']) refuse(code);
  await restart();
  expect([(await restart({ hostname: 'd2', resume: true })).ok, await jobStatuses()]).toEqual([
    true,
    ['unfinished'],
  ]);
  devices.pop();
  await restart({ resume: true });
  expect([counts(), await jobStatuses()]).toEqual([[1, 1], ['finished']]);
});

test('a customer that cannot be read stops no other, and leaves the job unfinished', async () => {
  const { restart, mock, counts, jobStatuses } = fleet({ customers: 2 });
  mock.inject({ operation: 'devices.list', workspace: 'customer-2', status: 403 });
  expect([await restart(), await jobStatuses()]).toMatchObject([
    { ok: false, error: { status: 403 } },
    ['unfinished'],
  ]);
  mock.workspace('customer-2').archivedAt = Date.now();
  await restart({ resume: true });
  expect([counts(), await jobStatuses()]).toEqual([[1, 1, 1], ['finished']]);
});

test.each([
  ['resume', { resume: true }, 1],
  ['again', { again: true }, 2],
])('%s on fewer customers does not end a job that could not read another', async (_, choice, times) => {
  const { restart, mock, msp, store, counts, jobStatuses } = fleet({ customers: 3 });
  for (const workspace of ['customer-2', 'customer-3'])
    mock.inject({ operation: 'devices.list', workspace, status: 403 });
  await restart();
  const restartAt = (workspace, options) =>
    actOnDevices(msp, listDevices(msp, { workspaces: [workspace] }), RESTART, { store, ...options });
  expect((await restartAt('customer-1', choice)).ok).toBe(true);
  expect((await restartAt('customer-2', { resume: true })).ok).toBe(true);
  expect([(await restart({ resume: true })).ok, counts()]).toEqual([true, [times, times, times]]);
  for (const id of ['customer-2', 'customer-3'])
    expect(mock.workspace(id).devices.map(({ actions }) => actions.length)).toEqual([1, 1, 1]);
  expect((await jobStatuses())[0]).toBe('finished');
});

test('a customer that is read at last ends the job, though the filter takes nothing there', async () => {
  const { restart, mock, jobStatuses } = fleet({ customers: 2 });
  mock.inject({ operation: 'devices.list', workspace: 'customer-2', status: 403 });
  await restart({ hostname: 'd1' });
  await restart({ hostname: 'd1', resume: true });
  expect(await jobStatuses()).toEqual(['finished']);
});

test('a narrower run does not finish a job whose other devices cannot be listed just now', async () => {
  const { restart, refuse, mock, counts } = fleet();
  refuse('d3');
  await restart();
  mock.inject({ operation: 'devices.list', skip: 1, status: 403 });
  await restart({ hostname: 'd1', resume: true });
  expect([(await restart({ resume: true })).ok, counts()]).toEqual([true, [1, 1, 1]]);
});

test('an action is not ok if a customer could not be read, though onError took the error', async () => {
  const { mock, msp, store, jobStatuses } = fleet({ customers: 2 });
  mock.inject({ operation: 'devices.list', workspace: 'customer-2', status: 403 });
  const { ok } = await actOnDevices(msp, listDevices(msp, { onError() {} }), RESTART, { store });
  expect([ok, await jobStatuses()]).toEqual([false, ['unfinished']]);
});

test('after any runs, one that is ok has left every device with its value', async () => {
  const choice = fc.constantFrom({}, { job: 'a' }, { job: 'b' }, { resume: true }, { again: true });
  const step = fc.tuple(fc.constantFrom('enable', 'disable'), choice, fc.constantFrom('', '', 'd1', 'd2'));
  const check = async (steps) => {
    const { act, refuse, devices } = fleet();
    for (const [value, options, refused] of steps) {
      if (refused) refuse(refused);
      if ((await act(tamper(value), options)).ok)
        expect(devices.map(({ actions }) => actions.at(-1).value)).toEqual([value, value, value]);
    }
  };
  const oneName = ['enable', 'disable', 'enable'].map((value) => [value, { job: 'a' }, '']);
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 7 }), check), {
    seed: 27,
    numRuns: 20,
    examples: [[oneName]],
  });
});

test('a shutdown is not the opposite of a restart', async () => {
  const { act, restart } = fleet();
  await restart({ job: 'patch' });
  await act({ action: 'deviceState', value: 'shutdown' });
  expect(new Set(statuses(await restart({ job: 'patch' })))).toEqual(new Set(['already_done']));
});

test('a job shows what it did not reach, and is forgotten on request', async () => {
  const { restart, msp, store, counts } = fleet();
  const stop = new AbortController();
  await restart({ job: 'patch', concurrency: 1, signal: stop.signal, onProgress: () => stop.abort() });
  expect(await readJob(msp, 'patch', { store })).toMatchObject([
    { workspaceId: 'customer-1', enrollmentCode: 'd1', status: 'done', traceIds: [expect.any(String)] },
    { enrollmentCode: 'd2', status: 'not_attempted' },
    { enrollmentCode: 'd3', status: 'not_attempted' },
  ]);
  await removeJob(msp, 'patch', { store });
  expect((await failure(readJob(msp, 'patch', { store }))).message).toContain('"patch" is not on record');
  await restart({ job: 'patch' });
  expect(counts()).toEqual([2, 1, 1]);
});

test('the jobs that the command of 0.2.0 stored carry on', async () => {
  const { act, restart, msp, store, counts } = fleet();
  const stored = JSON.parse(readFileSync('test/msp/actions/state-0.2.0.json', 'utf8'));
  // So that they have not expired, whenever this runs.
  for (const job of stored['command:jobs'].jobs) job.lastRunAt = Date.now();
  for (const [key, value] of Object.entries(stored)) await store.set(key, value);
  expect((await listJobs(msp, { store })).map(({ action, status }) => `${action}: ${status}`)).toEqual([
    'devices deviceState restart: unfinished',
    'devices unlicense: finished',
    'devices tamperProtection enable: unfinished',
    'devices tamperProtection disable: finished',
  ]);
  expect((await failure(restart())).message).toContain(stored['command:jobs'].jobs[0].id[4]);
  expect([statuses(await restart({ resume: true })), counts()]).toEqual([
    ['already_done', 'uncertain', 'done'],
    [0, 0, 1],
  ]);
  expect(statuses(await act({ action: 'unlicense' }, { job: 'retire' }))).toEqual([
    'already_done',
    'done',
    'done',
  ]);
  expect(statuses(await act(tamper('enable'), { resume: true }))).toEqual([
    'already_done',
    'already_done',
    'done',
  ]);
});

test('the list of jobs opens as format 2 was written', async () => {
  const { msp, store } = fleet();
  const job = { name: 'patch', action: 'users protect', status: 'finished', startedAt: 1, lastRunAt: 2 };
  const list = { version: 2, jobs: [{ ...job, isNamed: true, journal: 'patch' }] };
  await store.set('workspace-security-sdk:jobs:https://api.mock.invalid', list);
  expect(await listJobs(msp, { store })).toEqual([job]);
});
