import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { posixOnly } from '../support/platform.js';
import { runnable } from '../support/run-script.js';
import { until } from '../support/setup.js';
import { tenant } from './support.js';

/** Runs the command in a shell, after `before`. */
function start({ env, folder }, before = '') {
  const flags = `--state-dir state offboard --customer customer-1 --keep kept --confirm customer-1.example --apply`;
  const args = ['-c', `${before} exec "$@" ${flags}`, '-', process.execPath, runnable('src/cli/main.ts')];
  const child = spawn('bash', args, {
    cwd: folder,
    env: { PATH: process.env.PATH, ...env },
    stdio: 'ignore',
  });
  onTestFinished(() => child.kill('SIGKILL'));
  return { child, code: once(child, 'close').then(([code]) => code) };
}

test('a disk that fills up changes nothing and leaves no half copy, and SIGINT can be resumed', async (context) => {
  posixOnly(context, 'ulimit and SIGINT');
  const service = await tenant({ customers: 1, devicesPerCustomer: 100 });
  const sent = () => service.writes().map(({ operation }) => operation);

  expect(await start(service, 'ulimit -f 8;').code).toBe(1);
  expect([readdirSync(join(service.folder, 'kept')), sent()]).toEqual([[], []]);

  const interrupted = start(service);
  // The stop is never answered, so only a second Ctrl-C ends the run.
  service.mock.inject({ operation: 'subscriptions.stop', network: 'hang', afterActing: true });
  await until(() => sent().length > 0);
  const pressing = setInterval(() => interrupted.child.kill('SIGINT'), 100);
  onTestFinished(() => clearInterval(pressing));
  expect(await interrupted.code).toBe(130);

  expect(await start(service).code).toBe(0);
  expect(sent()).toEqual(['subscriptions.stop', 'workspaces.archive']);
});
