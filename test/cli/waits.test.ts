import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { naming } from '../support/naming.js';
import { command, sink, tenant } from './support.js';

const ALWAYS = Number.POSITIVE_INFINITY;

/** Runs until standard error matches, and then presses Ctrl-C. */
function untilPrinted(cli, line, pattern, host = {}) {
  const stop = new AbortController();
  const stderr = sink((text, done) => {
    done();
    if (pattern.test(text)) stop.abort();
  });
  return cli(line, { ...host, stderr, signal: stop.signal });
}

/** Makes timers run ahead by `stepMs` every few real milliseconds. */
function hurry(stepMs) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  const ticking = setInterval(() => vi.advanceTimersByTime(stepMs), 5);
  onTestFinished(() => {
    clearInterval(ticking);
    vi.useRealTimers();
  });
}

test.each([
  [429, 'rate limit 429 20'],
  [503, '503 20'],
])('a %s that asks for 20 seconds is reported at once', async (status, facts) => {
  const { cli, mock } = await tenant();
  mock.inject({ status, headers: { 'retry-after': '20' } });
  const { code, stderr } = await untilPrinted(cli, 'customers', /20/);
  expect([code, stderr.split('\n')[0]]).toEqual([130, expect.stringMatching(naming(facts))]);
});

test('a short wait is not reported', async () => {
  const { cli, mock } = await tenant();
  mock.inject({ status: 503 });
  expect(await cli('whoami')).toMatchObject({ code: 0, stderr: '' });
});

test('a long job under --rate-limit says so once', async () => {
  hurry(1000);
  const { code, stderr } = await command('list users --all --mock --rate-limit 3/min');
  expect([code, stderr.match(/--rate-limit/g)]).toEqual([0, ['--rate-limit']]);
});

test('a slow reply is named', async () => {
  const { cli, mock } = await tenant();
  mock.inject({ network: 'hang', when: () => !hurry(500) });
  const { stderr } = await untilPrinted(cli, 'whoami', /Waiting/);
  expect(stderr).toMatch(/^Waiting.* workspaces\.get/);
});

test('an outage is reported now and then, and ends the job', async () => {
  const { cli, mock } = await tenant({ customers: 60 });
  mock.inject({
    operation: 'users.list',
    status: 503,
    times: ALWAYS,
    when: () => vi.isFakeTimers() || !hurry(1000),
  });
  const { code, stderr } = await cli('list users --all');
  const notices = stderr.match(/^The service is failing \(503\)/gm);
  expect([code, notices.length > 1, notices.length < 10]).toEqual([1, true, true]);
});

test('standard input that never ends is named, and then given up', async () => {
  hurry(60_000);
  const { code, stderr } = await command('apply - --mock', { stdin: new PassThrough() });
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/^Waiting.*standard input.*\n.*standard input.*minutes/m),
  ]);
});

test('--verbose prints one line for each request, answered or not, and no secret', async () => {
  const { cli, mock, env } = await tenant();
  mock.inject({ operation: 'users.list', network: 'reset' });
  const { code, stderr } = await cli('list users --all --verbose --email user1@');
  const lines = stderr.match(/^(GET|POST) .*/gm);
  expect([code, lines.length]).toEqual([0, mock.requests.length]);
  expect(lines[0]).toMatch(naming(`POST /oauth/token 200 ${mock.requests[0].traceId}`));
  expect(lines).toContainEqual(expect.stringMatching(/users.* customer-\d.*connection/));
  for (const secret of [env.SECURITY_API_CLIENT_SECRET, 'eyJ', '?']) expect(stderr).not.toContain(secret);
});

test.each([
  ['xterm', true],
  ['dumb', false],
])('on a terminal with TERM=%s, escapes are %s', async (TERM, hasEscapes) => {
  const [stdout, stderr] = [sink(), sink()].map((stream) => Object.assign(stream, { isTTY: true }));
  const printed = await command('list users --all --mock', { env: { TERM }, stdout, stderr });
  expect([printed.code, (printed.stdout + printed.stderr).includes('\x1b')]).toEqual([0, hasEscapes]);
});
