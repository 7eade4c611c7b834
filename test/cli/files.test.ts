import {
  chmodSync,
  chownSync,
  existsSync,
  linkSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { describe, expect, test, vi } from 'vitest';
import { SUBCOMMANDS } from '../../src/cli/commands/index.js';
import { rootCommand } from '../../src/cli/flags/global.js';
import { expandPaths } from '../../src/cli/paths.js';
import { naming } from '../support/naming.js';
import { posixOnly } from '../support/platform.js';
import { atRequest, command, envText, sink, tenant } from './support.js';

const ROSTER = 'email\nnew@customer-1.example\n';
const roster = (path, ...more) => [
  'roster',
  path,
  '--customer',
  'customer-1',
  '--max-unprotect-percent',
  '100',
  ...more,
];
const piped = (text) => ({ stdin: Readable.from([Buffer.from(text)]) });
const read = (path) => readFileSync(path, 'utf8');

function setHome(folder) {
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, folder);
}

describe('~', () => {
  test('is the home folder in flags, repeated flags and arguments', async () => {
    const { env, folder, file } = await tenant();
    setHome(folder);
    file('staff.csv', ROSTER);
    file('a.env', envText(env));
    const flags = ['--env-file=~/a.env', '--state-dir=~/kept', '--save=~/plan.json', '--output=~/out.csv'];
    expect((await command(roster('~/staff.csv', '--apply', ...flags))).code).toBe(0);
    expect(readdirSync(folder).sort()).toEqual(['a.env', 'kept', 'out.csv', 'plan.json', 'staff.csv']);
  });

  test('is expanded in exactly the flags that take a path', () => {
    setHome('/home');
    const declared = [
      rootCommand(),
      ...Object.values(SUBCOMMANDS).flatMap((group) => group.map((each) => each.command())),
    ];
    const expanded = declared.flatMap((each) => {
      for (const option of each.options) each.setOptionValue(option.attributeName(), '~/x');
      expandPaths(each);
      return each.options.filter((option) => each.getOptionValue(option.attributeName()) === '/home/x');
    });
    expect(new Set(expanded.map(({ long }) => long))).toEqual(
      new Set(
        '--env-file --output --state-dir --save --from --write-env --html --logo --reconcile --input --keep --baseline'.split(
          ' ',
        ),
      ),
    );
  });
});

describe.each(['--save', '--output'])('%s does not overwrite the input', (flag) => {
  async function refuses(otherName) {
    const { cli, file } = await tenant();
    const input = file('staff.csv', ROSTER);
    const { code, stderr } = await cli(roster(input, flag, otherName(input)));
    expect([code, stderr, read(input)]).toEqual([
      2,
      expect.stringMatching(naming(`${flag} overwrite`)),
      ROSTER,
    ]);
  }
  const linked = (link) => (input) => {
    link(input, `${input}.link`);
    return `${input}.link`;
  };

  test('under a name in other letter case', () =>
    refuses((input) => {
      const other = input.replace('staff.csv', 'STAFF.CSV');
      // Where letter case matters, a hard link makes the two names one file.
      if (!existsSync(other)) linkSync(input, other);
      return other;
    }));

  test('through a symbolic link', (context) => {
    posixOnly(context, 'symbolic links for every user');
    return refuses(linked(symlinkSync));
  });
});

test('two flags may not write one new file', async () => {
  const { cli, file, folder } = await tenant();
  const line = roster(
    file('staff.csv', ROSTER),
    '--save',
    join(folder, 'a.json'),
    '--output',
    join(folder, 'A.JSON'),
  );
  expect(await cli(line)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(naming('--save --output')),
  });
});

describe('-', () => {
  test('pipes a roster to a plan, and the plan to apply', async () => {
    const { cli, mock } = await tenant();
    const plan = await cli(roster('-', '--save', '-'), piped(ROSTER));
    expect((await cli('apply - --output -', piped(plan.stdout))).code).toBe(0);
    expect(mock.workspace('customer-1').users.map(({ email }) => email)).toContain('new@customer-1.example');
    expect(existsSync('-')).toBe(false);
  });

  test('is an env file, a baseline, a list of records and a page', async () => {
    const { cli, env } = await tenant();
    const envFile = envText(env);
    const listed = await cli('list devices --all --format csv');
    const runs = [
      await cli('whoami -e -', { env: {}, ...piped(envFile) }),
      await cli('baseline -', piped('{"customers":[{"domain":"customer-1.example"}]}')),
      await cli('devices malwareScan start --from -', piped(listed.stdout)),
      await cli('report --customer customer-1 --html -'),
    ];
    expect(runs).toMatchObject(runs.map(() => ({ code: 0 })));
    expect(runs.at(-1).stdout).toMatch(/^<!doctype html>.*<\/html>\s*$/is);
  });

  test('is refused twice in one call, and when nothing is piped in', async () => {
    const { cli } = await tenant();
    const stdin = Object.assign(new PassThrough(), { isTTY: true });
    const runs = [await cli('baseline - -', piped('{"customers":[]}')), await cli('apply -', { stdin })];
    expect(runs).toMatchObject(
      runs.map(() => ({ code: 2, stderr: expect.stringMatching(/standard input/i) })),
    );
  });
});

describe('--output', () => {
  const list = (path) => ['list', 'users', '--all', '--output', path];

  test('keeps the old file after a failure, and replaces it after a success', async () => {
    const { cli, file, mock, folder } = await tenant();
    const path = file('users.json', 'old');
    mock.inject({ operation: 'users.list', workspace: 'customer-2', status: 403 });
    const { code, stderr } = await cli(list(path));
    expect([code, read(path), JSON.parse(read(`${path}.partial`)).length]).toEqual([1, 'old', 10]);
    expect(stderr).toContain('users.json.partial');
    expect([(await cli(list(path))).code, JSON.parse(read(path)).length]).toEqual([0, 15]);
    expect(readdirSync(folder)).toEqual(['users.json']);
  });

  test('keeps the old file after Ctrl-C or a wrong call', async () => {
    const { cli, file, mock, folder } = await tenant();
    const path = file('users.csv', 'old');
    const stop = new AbortController();
    expect((await cli([...list(path), '--email', 'a'], { env: {} })).code).toBe(2);
    expect(readdirSync(folder)).toEqual(['users.csv']);
    atRequest(mock, 'users.list', 2, () => stop.abort());
    expect([(await cli(list(path), { signal: stop.signal })).code, read(path)]).toEqual([130, 'old']);
  });

  test('that cannot be written stops the run before it changes anything', async () => {
    const { cli, folder, mock } = await tenant();
    for (const path of [folder, join(folder, 'missing', 'out.csv')]) {
      const { code, stderr } = await cli([
        ...'devices malwareScan start --all --apply --output'.split(' '),
        path,
      ]);
      expect([code, stderr, mock.requests]).toEqual([2, expect.stringContaining(path), []]);
    }
  });

  test("writes through a link, and keeps the file's permissions", async (context) => {
    posixOnly(context, 'file modes');
    const { cli, folder } = await tenant();
    const [path, link] = [join(folder, 'users.json'), join(folder, 'link.json')];
    writeFileSync(path, 'old');
    // The usual umask would take the group's right to write.
    chmodSync(path, 0o660);
    symlinkSync(path, link);
    await cli(list(link));
    expect([JSON.parse(read(path)).length, statSync(path).mode & 0o777]).toEqual([15, 0o660]);
  });

  test("keeps the file's owner and group", async (context) => {
    posixOnly(context, 'owners');
    const isRoot = process.getuid() === 0;
    const gid = isRoot ? 4242 : process.getgroups().find((group) => group !== process.getgid());
    context.skip(gid === undefined, 'this user has only one group');
    const uid = isRoot ? 4242 : process.getuid();
    const { cli, file } = await tenant();
    const path = file('users.json', 'old');
    chownSync(path, uid, gid);
    await cli(list(path));
    expect([JSON.parse(read(path)).length, statSync(path)]).toMatchObject([15, { uid, gid }]);
  });

  test('reaches every name of the file', async () => {
    const { cli, file, folder } = await tenant();
    const [path, other] = [file('users.json', 'old'.repeat(10_000)), join(folder, 'other.json')];
    linkSync(path, other);
    await cli(list(path));
    expect(JSON.parse(read(other))).toHaveLength(15);
    expect(readdirSync(folder).filter((name) => name.endsWith('.tmp'))).toEqual([]);
  });
});

describe("a terminal's question", () => {
  const RESTART = 'devices deviceState restart --all --apply';

  /** `reply` gets standard input once the question is on the screen. */
  function terminal(reply) {
    const stdin = Object.assign(new PassThrough(), { isTTY: true });
    const stderr = sink((text, done) => {
      done();
      if (text.includes('[y/N]')) reply(stdin);
    });
    return { stdin, stderr: Object.assign(stderr, { isTTY: true }) };
  }

  test.each([
    ['y\r\n', 0, 12],
    [' YES\n', 0, 12],
    ['\n', 1, 0],
    ['yellow\n', 1, 0],
    ['', 1, 0],
  ])('answered with %j exits with %s after %s writes', async (answer, exit, count) => {
    const { cli, writes } = await tenant();
    const { code, stderr } = await cli(
      RESTART,
      terminal((stdin) => stdin.end(answer)),
    );
    expect([code, writes().length, stderr]).toEqual([exit, count, expect.stringContaining('12 devices')]);
  });

  test('cannot be answered behind a pipe, which therefore needs --yes', async () => {
    const { cli, writes } = await tenant();
    const { stdout } = await cli('list devices --all --format jsonl');
    const piped = (flags) =>
      cli(`devices deviceState restart --from - --apply${flags}`, {
        stdin: new PassThrough().end(stdout),
        stderr: Object.assign(sink(), { isTTY: true }),
      });
    const { code, stderr } = await piped('');
    expect([code, writes(), stderr]).toEqual([1, [], expect.stringMatching(/12 devices.*--yes/)]);
    expect([(await piped(' --yes')).code, writes().length]).toEqual([0, 12]);
  });

  test('ends on Ctrl-C, with nothing changed', async () => {
    const { cli, writes } = await tenant();
    const stop = new AbortController();
    const { code } = await cli(RESTART, { ...terminal(() => stop.abort()), signal: stop.signal });
    expect([code, writes()]).toEqual([130, []]);
  });

  test('is not asked with --yes', async () => {
    const { cli } = await tenant();
    expect(
      (
        await cli(
          `${RESTART} --yes`,
          terminal((stdin) => stdin.end('n\n')),
        )
      ).code,
    ).toBe(0);
  });
});
