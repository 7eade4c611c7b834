import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runnable } from '../support/run-script.js';
import { times, until } from '../support/setup.js';
import { atRequest, tenant } from './support.js';

const MAIN = [runnable('src/cli/main.ts')];
const SCAN = ['devices', 'malwareScan', 'start', '--all', '--apply'];
const hasScript = process.platform === 'linux' && !spawnSync('script', ['--version']).error;

function start({ env, folder }, program, args) {
  const home = { HOME: folder, XDG_DATA_HOME: folder, LOCALAPPDATA: folder };
  const child = spawn(program, args, { env: { PATH: process.env.PATH, ...home, ...env } });
  onTestFinished(() => child.kill('SIGKILL'));
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].on('data', (chunk) => {
      printed[name] += chunk;
    });
  return { child, ended: once(child, 'close').then(([code]) => ({ code, ...printed })) };
}

test('SIGINT stops cleanly, and the next run resumes from the usual folder', async () => {
  const service = await tenant({ devicesPerCustomer: 40 });
  const first = start(service, process.execPath, [...MAIN, ...SCAN]);
  atRequest(service.mock, 'devices.performAction', 1, () => first.child.kill('SIGINT'));
  const { code, stderr } = await first.ended;
  expect(code).toBe(130);
  expect(stderr).toMatch(/^Stopping.*\n[\w, ]+\.\nStopped. Run the same command again to resume.\n$/);
  expect((await start(service, process.execPath, [...MAIN, ...SCAN]).ended).code).toBe(0);
  expect(new Set(service.actionCounts())).toEqual(new Set([1]));
  if (process.platform === 'linux')
    expect(readdirSync(join(service.folder, 'workspace-security'))).toHaveLength(1);
});

test('pressing Ctrl-C again quits, though a request hangs', async () => {
  const service = await tenant();
  service.mock.inject({ operation: 'devices.performAction', network: 'hang' });
  const { child, ended } = start(service, process.execPath, [...MAIN, ...SCAN]);
  await until(() => service.writes().length > 0);
  const pressing = setInterval(() => child.kill('SIGINT'), 100);
  onTestFinished(() => clearInterval(pressing));
  expect(await ended).toMatchObject({ code: 130, stdout: '' });
});

test('a pipe into head ends quietly', async () => {
  const service = await tenant({ customers: 1, usersPerCustomer: 5000 });
  const line = ['-o', 'pipefail', '-c', '"$@" list users --all | head -1', '-', process.execPath, ...MAIN];
  expect(await start(service, 'bash', line).ended).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^customer +workspaceId.*\n$/),
    stderr: '',
  });
});

test.runIf(hasScript)('a terminal gets a progress bar, which stays out of the results', async () => {
  const service = await tenant();
  const line = `"${process.execPath}" ${MAIN.join(' ')} list users --all --format json > "${service.folder}/out"`;
  const { code, stdout } = await start(service, 'script', ['-qec', line, '/dev/null']).ended;
  expect([code, /█.* 1\/3/.test(stdout)]).toEqual([0, true]);
  expect(JSON.parse(readFileSync(join(service.folder, 'out'), 'utf8'))).toHaveLength(15);
});

test('an export whose file fills up in the middle of a batch loses nothing', async () => {
  const service = await tenant({ customers: 1 });
  service.mock.workspace('customer-1').auditLog = times(50, (number) => ({ number }));
  const line = `--state-dir ${service.folder}/state export audit-logs --format jsonl`;
  // The limit is 64 kB, and the file is 1 kB short of it.
  const out = service.file('out', '\n'.repeat(63 * 1024));
  const script = `ulimit -f 64; TSX_DISABLE_CACHE=1 "$@" ${line} >> ${out}`;
  const { code, stderr } = await start(service, 'bash', ['-c', script, '-', process.execPath, ...MAIN]).ended;
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^Cannot write the results.*\n$/)]);
  expect((await service.json('export audit-logs')).records).toHaveLength(50);
});
