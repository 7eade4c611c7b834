import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { posixOnly } from '../support/platform.js';
import { runnable } from '../support/run-script.js';
import { times } from '../support/setup.js';
import { atRequest, tenant } from './support.js';

const COUNT = 40;
const JOINERS = times(COUNT, (number) => `joiner${number}@acme.example`).join(' ');

/** Each writer, its operation, and how many of the customer's records show its effect. */
const WRITERS = [
  ['tickets close', 'tickets.performAction', ({ tickets }) => tickets.filter((each) => each.processedTime)],
  [`users add ${JOINERS}`, 'users.add', ({ users }) => users.slice(COUNT)],
  ['users protect --unprotected', 'users.update', ({ users }) => users.filter((each) => each.protectedUser)],
  [
    'users unprotect --email user',
    'users.update',
    ({ users }) => users.filter((each) => !each.protectedUser),
  ],
  ['users remove --email user', 'users.delete', ({ users }) => Array(COUNT - users.length)],
  [
    'devices license',
    'devices.addLicense',
    ({ devices }) => devices.filter((each) => each.status === 'protected'),
  ],
  [
    'devices unlicense',
    'devices.removeLicense',
    ({ devices }) => devices.filter((each) => each.status === 'unlicensed'),
  ],
  [
    'devices deviceState restart',
    'devices.performAction',
    ({ devices }) => devices.flatMap((each) => each.actions),
  ],
].map(([line, operation, affected]) => ({ name: line.split(' ', 2).join(' '), line, operation, affected }));

describe.each(WRITERS)('$name', ({ name, line, operation, affected }) => {
  async function prepared() {
    const sizes = { usersPerCustomer: COUNT, devicesPerCustomer: COUNT, ticketsPerCustomer: COUNT };
    const service = await tenant({ customers: 1, ...sizes });
    const workspace = Object.assign(service.mock.workspace('customer-1'), { limited: false });
    for (const ticket of workspace.tickets) ticket.processedTime = undefined;
    for (const user of workspace.users) user.protectedUser = name !== 'users protect';
    for (const device of workspace.devices)
      device.status = name === 'devices license' ? 'unlicensed' : 'protected';
    const args = `${line} --customer customer-1 --apply --resume`.split(' ');
    return {
      ...service,
      args,
      run: async () => (await service.cli(args)).code,
      count: () => affected(workspace).length,
      acted: () => service.writes().filter(({ acted }) => acted).length,
    };
  }

  test('a refusal is exit 1, and the same line then does only what is left', async () => {
    const { mock, run, count, acted } = await prepared();
    mock.inject({ operation, status: 403, skip: 3 });
    expect([await run(), count()]).toEqual([1, COUNT - 1]);
    expect([await run(), count(), acted()]).toEqual([0, COUNT, COUNT]);
  });

  test('a lost reply repeats nothing that must not be repeated', async () => {
    const { mock, run, count, acted } = await prepared();
    mock.inject({ operation, network: 'reset', afterActing: true, skip: 3 });
    // No list shows what became of these, so they stay uncertain.
    const staysInDoubt = ['devices.addLicense', 'devices.performAction'].includes(operation);
    expect([await run(), count()]).toEqual([staysInDoubt ? 1 : 0, COUNT]);
    if (staysInDoubt) expect(await run()).toBe(1);
    const isIdempotent = ['users.update', 'devices.removeLicense'].includes(operation);
    expect(acted()).toBe(isIdempotent ? COUNT + 1 : COUNT);
  });

  test('Ctrl-C is exit 130, and the same line does the rest', async (context) => {
    posixOnly(context, 'SIGINT');
    const { mock, env, folder, args, run, count, acted } = await prepared();
    const flags = ['--state-dir', join(folder, 'state'), '--rate-limit', '10/s'];
    const child = spawn(process.execPath, [runnable('src/cli/main.ts'), ...args, ...flags], {
      env,
      stdio: 'ignore',
    });
    onTestFinished(() => child.kill('SIGKILL'));
    atRequest(mock, operation, 1, () => child.kill('SIGINT'));
    expect([(await once(child, 'close'))[0], count() < COUNT]).toEqual([130, true]);
    expect([await run(), count(), acted()]).toEqual([0, COUNT, COUNT]);
  });
});
