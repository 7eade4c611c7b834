import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { createMockApi } from 'workspace-security-sdk/testing';
import { tempFolder } from '../cli/support.js';
import { envFor, runNode, runnable } from '../support/run-script.js';
import { listening } from '../support/setup.js';

const example = (line, env) => runNode(`examples/${line.replace(/^\S+/, '$&.ts')}`.split(' '), env);

/** A mock that the example takes for the real service, because the environment names it. */
async function service() {
  const mock = createMockApi({ customers: 5, usageDays: 3 });
  const server = await mock.listen();
  onTestFinished(server.close);
  return { mock, run: (line) => example(line, envFor(server.clientOptions)) };
}

test.each([
  [
    'customers',
    /^Customer +Users +Devices +Open tickets\n(.+ +\d+ +\d+ +\d+\n){25}\nRate-limit pauses: [1-9]\d*\n$/,
  ],
  [
    'admin-audit',
    /admin@customer-1.example\n.*contractor@elsewhere.example \[outside domain\] \[invitation open\]/s,
  ],
  ['change-plan', /^Seats: 120\nBundles: coroComplete\n$/],
  ['logging', /"operation":"workspaces.get".*"type":"response".*"traceId".*workspaces.search: [\d.]+ ms/s],
  ['webhook-loop', /^webhook created\nprotected-users-added in customer-1, which now has 4 users\n$/],
])('%s runs on the mock with no setup', async (name, printed) => {
  expect(await example(name)).toMatchObject({ code: 0, stdout: expect.stringMatching(printed) });
});

test.each(['change-plan', 'bulk-scan'])('%s changes nothing in a real tenant', async (name) => {
  const { mock, run } = await service();
  expect((await run(name)).code).toBe(0);
  expect(
    mock.requests.filter(({ method, operation }) => method !== 'GET' && operation !== 'auth.token'),
  ).toEqual([]);
});

test.each([
  ['bulk-scan', /^(\S+ done\n)+$/],
  ['export-logs', /^[1-9]\d* new records\n$/],
])('%s runs on the mock, and keeps its state in the current folder', async (name, printed) => {
  const cwd = tempFolder();
  const env = { PATH: process.env.PATH };
  const args = [runnable(`examples/${name}.ts`)];
  expect((await promisify(execFile)(process.execPath, args, { cwd, env })).stdout).toMatch(printed);
  expect(readdirSync(cwd)).toContain('state');
});

test('customers reports a failed customer, goes on, and exits non-zero', async () => {
  const { mock, run } = await service();
  mock.inject({ workspace: 'customer-2', status: 403, times: 99 });
  const { code, stdout, stderr } = await run('customers');
  expect(code).toBe(1);
  expect(stderr).toMatch(/^.*customer-2.*403.*\n$/);
  expect(stdout).toContain('Summit Robotics');
});

test('the proxy example sends the token request through the proxy too', async () => {
  let relayed = '';
  const proxy = createServer().on('connect', ({ url }, socket) => {
    const upstream = connect(Number(url.split(':')[1]), '127.0.0.1', () =>
      socket.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    socket.on('data', (chunk) => {
      relayed += chunk;
    });
    for (const [from, to] of [
      [socket, upstream],
      [upstream, socket],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  const { code, stdout } = await example(`proxy ${await listening(proxy)}`);
  expect([code, stdout]).toEqual([0, 'Reached Example MSP through the proxy.\n']);
  expect(relayed.replace(/\/mock-\w+/g, '').match(/(POST|GET) \S+/g)).toEqual([
    'POST /oauth/token',
    'GET /v1/workspaces',
  ]);
});
