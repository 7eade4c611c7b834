import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runnable } from '../support/run-script.js';
import { times, until } from '../support/setup.js';
import { tenant } from './support.js';

const MAIN = runnable('src/cli/main.ts');

/** New customers to subscribe, at a service whose usage does not show them yet. */
async function onboarding(count) {
  const service = await tenant();
  const { mock, env, file, folder } = service;
  mock.inject({ operation: 'usage.list', rewrite: () => ({ items: [], totalElements: 0 }), times: Infinity });
  const rows = times(count, (n) => `new-${n}.example,New ${n},it@new-${n}.example,yes\n`);
  const line = `baseline ${file('customers.csv', `Domain,Company,Admin email,Subscribed\n${rows.join('')}`)}`;
  const acted = (operation) =>
    mock.requests.filter((request) => request.operation === operation && request.acted);
  return {
    ...service,
    line,
    acted,
    async killWhen(condition) {
      const args = [MAIN, '--state-dir', join(folder, 'state'), ...line.split(' '), '--apply'];
      const child = spawn(process.execPath, args, { env, stdio: 'ignore' });
      onTestFinished(() => child.kill('SIGKILL'));
      await until(condition);
      child.kill('SIGKILL');
      await once(child, 'close');
    },
  };
}

test('the run after a kill starts the customers whose create was never answered', async () => {
  const { mock, cli, line, acted, killWhen } = await onboarding(20);
  mock.inject({ operation: 'workspaces.create', network: 'hang', afterActing: true, times: 16 });
  await killWhen(() => acted('workspaces.create').length === 16);

  expect((await cli(`${line} --apply`)).code).toBe(0);
  const started = acted('subscriptions.start').map(({ workspace }) => workspace);
  expect([acted('workspaces.create').length, started.length, new Set(started).size]).toEqual([20, 20, 20]);
  expect((await cli(`${line} --check`)).code).toBe(0);
});

test('a start that a kill left in doubt is uncertain, until --retry-uncertain sends it', async () => {
  const { mock, cli, json, line, acted, killWhen } = await onboarding(1);
  mock.inject({ operation: 'subscriptions.start', network: 'hang' });
  await killWhen(() => mock.requests.some(({ operation }) => operation === 'subscriptions.start'));

  expect(await json(`${line} --apply`)).toMatchObject({
    code: 1,
    records: [{ status: 'uncertain' }],
    stderr: expect.stringContaining('--retry-uncertain'),
  });
  expect([(await cli(line)).code, (await cli(`${line} --check`)).code, acted('subscriptions.start')]).toEqual(
    [1, 3, []],
  );
  expect((await cli(`${line} --apply --retry-uncertain`)).code).toBe(0);
  expect([(await cli(`${line} --check`)).code, acted('subscriptions.start').length]).toEqual([0, 1]);
});
