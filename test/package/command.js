// The installed command, as a technician runs it.
import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bin, commandFile, installedPath, start, step, whileMockIsServed } from './support.js';

/** `folder` has the package installed, and nothing else. */
export async function checkCommand(folder) {
  const { createMockApi } = await import('../../dist/testing.js');
  const mock = createMockApi({ customers: 3, channels: 0, devicesPerCustomer: 4 });
  const server = await mock.listen();
  const { baseUrl, clientId, clientSecret, workspace } = server.clientOptions;
  const settings = {
    BASE_URL: baseUrl,
    CLIENT_ID: clientId,
    CLIENT_SECRET: clientSecret,
    WORKSPACE: workspace,
  };
  const lines = Object.entries(settings).map(([name, value]) => `SECURITY_API_${name}=${value}\r\n`);
  writeFileSync(join(folder, 'mock.env'), `\uFEFF${lines.join('')}`, 'utf16le');

  // The state folder lies below one of the last three.
  const env = { PATH: process.env.PATH, HOME: folder, USERPROFILE: folder, LOCALAPPDATA: folder };
  const command = (line) => start(folder, bin('workspace-security', folder), line.split(' '), env);
  async function records(line, expectedCode = 0) {
    const { exitCode, stdout, stderr } = await command(`${line} --env-file mock.env --format json`);
    assert.equal(exitCode, expectedCode, stderr);
    return JSON.parse(stdout);
  }

  await step('the command runs its jobs on a socket, from an env file that PowerShell saved', async () => {
    const statuses = async (line, code) => [
      ...new Set((await records(line, code)).map(({ status }) => status)),
    ];
    assert.equal((await records('customers')).length, 3);
    assert.deepEqual(await statuses('devices malwareScan start --all --apply --job scan'), ['done']);
    assert.deepEqual(await statuses('devices malwareScan start --all --apply --job scan'), ['already_done']);
    const roster = installedPath('.', 'examples/roster.csv');
    assert.deepEqual(await statuses(`roster ${roster} --customer customer-1 --check`, 3), ['planned']);
    assert.notDeepEqual(await records('export audit-logs'), []);
    assert.deepEqual(await records('export audit-logs'), []);
  });

  await step('the command names a missing env file, and the Redis client to install', async () => {
    const short = await command('customers -e missing.env');
    assert.deepEqual([short.exitCode, short.stdout], [2, '']);
    assert.match(short.stderr, /^.*missing\.env.*\n$/);
    // Some versions of Node look for this file themselves, and end with 9 before the command starts.
    const long = await command('customers --env-file missing.env');
    assert([2, 9].includes(long.exitCode) && long.stderr.includes('missing.env'), long.stderr);
    const { exitCode, stderr } = await command(
      `customers -e mock.env --redis redis://${new URL(baseUrl).host}`,
    );
    assert(exitCode === 2 && stderr.includes('npm install ioredis'), stderr);
  });
  await server.close();
}

/** `folder` has the package installed, and needs no msw. */
export const checkRehearsal = (folder, node = process.execPath) =>
  whileMockIsServed({ folder, node, envFile: 'served.env' }, async () => {
    const roster = `roster ${installedPath('.', 'examples/roster.csv')} --customer customer-1 --unprotect-missing --max-unprotect-percent 100 --check`;
    for (const [line, expectedCode] of [
      [`${roster} --save plan.json`, 3],
      ['apply plan.json --apply', 0],
      [roster, 0],
    ]) {
      const args = [commandFile(folder), ...`${line} -e served.env --state-dir served-state`.split(' ')];
      const { exitCode, stderr } = await start(folder, node, args, {});
      assert.equal(exitCode, expectedCode, `${line}\n${stderr}`);
    }
  });
