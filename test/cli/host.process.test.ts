import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { naming } from '../support/naming.js';
import { posixOnly } from '../support/platform.js';
import { runnable } from '../support/run-script.js';
import { times, until } from '../support/setup.js';
import { companyNetwork, ROOT } from './company-network.js';
import { atRequest, tenant } from './support.js';

const MAIN = [runnable('src/cli/main.ts')];
const SCAN = ['devices', 'malwareScan', 'start', '--all', '--apply'];
const hasScript = process.platform === 'linux' && !spawnSync('script', ['--version']).error;

const stateOf = ({ folder }) => ['--state-dir', join(folder, 'state')];
const preload = (code) => `--import=data:text/javascript,${encodeURIComponent(code)}`;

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

test('SIGINT stops cleanly, and --resume goes on from the usual folder', async (context) => {
  posixOnly(context, 'a way to send SIGINT');
  const service = await tenant({ devicesPerCustomer: 40 });
  const first = start(service, process.execPath, [...MAIN, ...SCAN]);
  atRequest(service.mock, 'devices.performAction', 1, () => first.child.kill('SIGINT'));
  const { code, stderr } = await first.ended;
  expect(code).toBe(130);
  expect(stderr).toMatch(/^Stopping.*\n[\w, ]+\.\n.*jobs show.*\n.*--resume.*\nStopped before the end.\n$/);
  expect((await start(service, process.execPath, [...MAIN, ...SCAN, '--resume']).ended).code).toBe(0);
  expect(new Set(service.actionCounts())).toEqual(new Set([1]));
  if (process.platform === 'linux')
    expect(readdirSync(join(service.folder, 'workspace-security'))).toHaveLength(1);
});

test('pressing Ctrl-C again quits, though a request hangs', async (context) => {
  posixOnly(context, 'a way to send SIGINT');
  const service = await tenant();
  service.mock.inject({ operation: 'devices.performAction', network: 'hang' });
  const { child, ended } = start(service, process.execPath, [...MAIN, ...SCAN]);
  await until(() => service.writes().length > 0);
  const pressing = setInterval(() => child.kill('SIGINT'), 100);
  onTestFinished(() => clearInterval(pressing));
  expect(await ended).toMatchObject({ code: 130, stdout: '' });
});

test('a pipe into head ends quietly', async (context) => {
  posixOnly(context, 'bash');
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

test('an export whose file fills up in the middle of a batch loses nothing', async (context) => {
  posixOnly(context, 'ulimit');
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

test('a closed window stops as Ctrl-C does, though nothing can be printed', async (context) => {
  posixOnly(context, 'a way to send SIGHUP');
  const service = await tenant({ devicesPerCustomer: 40 });
  const { child, ended } = start(service, process.execPath, [...MAIN, ...SCAN, ...stateOf(service)]);
  atRequest(service.mock, 'devices.performAction', 1, () => {
    child.stdout.destroy();
    child.stderr.destroy();
    child.kill('SIGHUP');
  });
  expect((await ended).code).toBe(130);
  await resumesWithNothingUncertain(service);
});

test.runIf(hasScript)('a terminal that has gone does not crash the run', async () => {
  const service = await tenant({ devicesPerCustomer: 40 });
  const status = join(service.folder, 'status');
  // The shell outlives the terminal, passes its SIGHUP on, and notes the exit code.
  const run = [process.execPath, ...MAIN, ...SCAN, ...stateOf(service)].map((word) => `"${word}"`).join(' ');
  const line = `${run} & trap "kill -HUP $!" HUP; wait $!; trap "" HUP; wait $!; echo $? > "${status}"`;
  const { child } = start(service, 'script', ['-qec', line, '/dev/null']);
  service.mock.inject({
    operation: 'devices.performAction',
    delayMs: 200,
    when: () => child.kill('SIGKILL'),
  });
  await until(() => existsSync(status) && readFileSync(status, 'utf8'));
  expect(readFileSync(status, 'utf8')).toBe('130\n');
  await resumesWithNothingUncertain(service);
});

// Only a Windows console can send it, so the child raises the event itself.
test('Ctrl-Break stops as Ctrl-C does', async () => {
  const service = await tenant({ devicesPerCustomer: 40 });
  const press = preload("process.stdin.on('data', () => process.emit('SIGBREAK'))");
  const { child, ended } = start(service, process.execPath, [press, ...MAIN, ...SCAN, ...stateOf(service)]);
  atRequest(service.mock, 'devices.performAction', 1, () => child.stdin.end('now'));
  expect((await ended).code).toBe(130);
  await resumesWithNothingUncertain(service);
});

async function resumesWithNothingUncertain(service) {
  const { code } = await service.cli([...SCAN, '--resume']);
  expect([code, new Set(service.actionCounts())]).toEqual([0, new Set([1])]);
}

test('one signal ends a run whose reader has stalled', async (context) => {
  posixOnly(context, 'SIGTERM');
  const service = await tenant({ customers: 1, usersPerCustomer: 5000 });
  const { child } = start(service, process.execPath, [
    ...MAIN,
    ...'list users --all --format json --sort email'.split(' '),
  ]);
  await once(child.stdout, 'data');
  child.stdout.pause();
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([130, null]);
});

test('with no home folder, a plan goes on, and a change names --state-dir', async () => {
  const service = await tenant();
  const homeless = preload(`import os from 'node:os'; import { syncBuiltinESMExports } from 'node:module';
    os.homedir = () => { throw new Error('ENOENT'); }; syncBuiltinESMExports();`);
  const lines = [SCAN.slice(0, -1), SCAN, ['whoami', '--state-dir=~/state']];
  const runs = await Promise.all(
    lines.map((line) => start(service, process.execPath, [homeless, ...MAIN, ...line]).ended),
  );
  expect(runs).toMatchObject([
    {
      code: 0,
      stdout: expect.stringContaining('planned'),
      stderr: expect.stringMatching(/^Warning.*--state-dir/),
    },
    { code: 2, stderr: expect.stringMatching(naming('home --state-dir')) },
    { code: 2, stderr: expect.stringMatching(naming('home ~')) },
  ]);
  expect(service.writes()).toEqual([]);
});

test("an env file's proxy and certificate authority are used, with no warning", async () => {
  const { folder, file, envFile, address, proxy } = await companyNetwork();
  const named = envFile('a.env', { HTTPS_PROXY: address, NODE_EXTRA_CA_CERTS: file('root.cer', ROOT.der) });
  const { code, stderr } = await start({ folder }, process.execPath, [...MAIN, 'whoami', '-e', named]).ended;
  expect([code, stderr, proxy.tunnels.length]).toEqual([0, '', 2]);
});
