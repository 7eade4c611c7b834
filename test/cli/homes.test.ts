import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { naming } from '../support/naming.js';
import { command, systemError, tenant } from './support.js';

const SCAN = 'devices malwareScan start --all';
const USAGE = `usage --month ${new Date().toISOString().slice(0, 7)}`;
const BASELINE = JSON.stringify({ customers: [{ domain: 'customer-1.example', displayName: 'Renamed' }] });

test.each([
  ['whoami', 0, false],
  ['customers', 0, false],
  [USAGE, 0, true],
  [SCAN, 0, true],
  [`${SCAN} --apply`, 2, true],
  ['baseline BASELINE --apply', 1, true],
  ['export audit-logs', 2, true],
  ['jobs', 2, true],
])('with a state folder that cannot be read, %s exits with %s', async (line, exit, namesFlag) => {
  const { env, file, writes } = await tenant();
  const given = line.split(' ').map((word) => (word === 'BASELINE' ? file('b.json', BASELINE) : word));
  const { code, stdout, stderr } = await command([...given, '--state-dir', file('not-a-folder', '')], {
    env,
  });
  expect([code, stderr.match(/^.*--state-dir/gm)?.length ?? 0, writes()], stderr).toEqual([
    exit,
    +namesFlag,
    [],
  ]);
  if (exit === 0)
    expect([stdout !== '', stderr.match(/^Warning/gm)?.length ?? 0]).toEqual([true, +namesFlag]);
});

test.each(['EROFS', 'ENOSPC'])(
  'on a disk that gives %s, a report and a plan go on, and a change does not',
  async (code) => {
    const { cli, writes } = await tenant();
    vi.spyOn(fs, 'writeFileSync').mockImplementation(() => {
      throw systemError(code);
    });
    const named = expect.stringMatching(naming(`${code} --state-dir`));
    expect(await cli(USAGE)).toEqual({
      code: 0,
      stdout: expect.stringContaining('customer-1'),
      stderr: named,
    });
    expect((await cli(SCAN)).code).toBe(0);
    expect([await cli(`${SCAN} --apply`), writes()]).toEqual([{ code: 2, stdout: '', stderr: named }, []]);
  },
);

test('one damaged name costs a warning, and no figure', async () => {
  const { cli, folder } = await tenant();
  const before = await cli(USAGE);
  const [name] = fs.readdirSync(folder, { recursive: true }).filter((each) => each.endsWith('.json'));
  fs.writeFileSync(join(folder, name), '{');
  expect(await cli(USAGE)).toEqual({ ...before, stderr: expect.stringContaining(name) });
});

test('the mock needs no folder at all', async () => {
  const { file } = await tenant();
  for (const name of ['TMPDIR', 'TEMP', 'HOME']) vi.stubEnv(name, file('not-a-folder', ''));
  expect((await command(`${SCAN} --apply --mock`)).code).toBe(0);
});
