import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SUBCOMMANDS } from '../../src/cli/commands/index.js';
import { command, tenant, utf16, words, workInTempFolder } from './support.js';

const COMMANDS = Object.values(SUBCOMMANDS).flatMap((group) => group.map((each) => each.command().name()));

test.each(COMMANDS)('the help of %s has examples, which the parser accepts', async (name) => {
  const { code, stdout } = await command(`${name} --help`);
  const examples = [...stdout.matchAll(/^ {2}workspace-security (.+)/gm)].map(([, line]) => line);
  expect([code, examples[0].split(' ')[0]]).toEqual([0, name]);
  workInTempFolder();
  for (const line of examples) {
    const args = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
    // Stopped from the start, so that none of them does its work.
    expect((await command(args, { signal: AbortSignal.abort() })).stderr, line).not.toContain('See --help');
  }
});

test.each([
  ['custmers', /Did you mean customers\?/],
  ['devices restart --all', /deviceState restart/],
  ['devices reboot --all', /malwareScan.*deviceState/],
  ['list users --customer Harbor Dental', /double quotes/],
  ['list users --email a@acme.example,b@acme.example', /--email.*one address/],
  ['customers --format xml', /table, csv, json, jsonl, xlsx/],
  ['customers --client-secret=hunter2', /'--client-secret'/],
  ['customers --state-dir --mock', /^--state-dir has no value/],
  ['customers --rate-limit 10', /10\/s/],
  ['list users --all --customer x', /cannot be used with/],
  ['list users --customer nobody.example', /^No customer has/],
  ['usage --month November', /such as 2026-11/],
  ['usage --month 2026-11 --time-zone Mars', /^--time-zone must be/],
  ['usage --month 2026-11 --check', /^--check needs --reconcile/],
  ['roster missing.csv --customer customer-1', /^Cannot read missing.csv: there is no such file/],
  ['roster examples/roster.csv', /with one --customer/],
  ['roster examples/roster.csv --check --apply', /cannot be used with/],
  ['apply examples/roster.csv', /--save/],
  ['apply examples/baseline.json', /--save/],
  ['devices deviceState restart --apply', /--customer or --all/],
  ['devices deviceState start --all --apply', /takes shutdown or restart/],
  ['devices driveEncryption encrypt --all --apply', /needs --drive/],
  [['devices', 'deviceState', 'restart', '--all', '--apply', '--hostname', ''], /^--hostname has no value/],
])('%s is refused in one line, with exit 2', async (line, cure) => {
  const { cli, writes } = await tenant();
  const { code, stdout, stderr } = await cli(['--format', 'json', ...words(line)]);
  expect([code, stdout, writes()]).toEqual([2, '', []]);
  expect(stderr).toMatch(/^.+\n$/);
  expect(stderr).toMatch(cure);
  expect(stderr).not.toContain('hunter2');
});

test.each(['customers', 'list users --all', 'check', 'export tickets', 'devices malwareScan start --all'])(
  '%s tells of refused credentials once, and still prints an array',
  async (line) => {
    const { json, env } = await tenant();
    const result = await json(line, { env: { ...env, SECURITY_API_CLIENT_SECRET: 'hunter2' } });
    expect(result).toMatchObject({ code: 1, records: [], stderr: expect.stringMatching(/^.*40[13].*\n$/) });
    expect(result.stderr).not.toContain('hunter2');
  },
);

test('--mock says so, and touches neither the tenant of the environment nor its state', async () => {
  const { json, mock, folder } = await tenant();
  for (const _run of [1, 2]) {
    const { code, records, stderr } = await json(
      'devices malwareScan start --customer customer-1 --apply --mock',
    );
    expect([code, new Set(records.map(({ status }) => status))]).toEqual([0, new Set(['done'])]);
    expect(stderr).toMatch(/^This is the mock/);
  }
  expect([mock.requests, existsSync(join(folder, 'state'))]).toEqual([[], false]);
});

test.each([
  'roster examples/roster.csv --customer customer-1.example --apply',
  'baseline examples/customers.csv --apply',
  'baseline examples/baseline.json',
])('the sample file works: %s', async (line) => {
  const { code, stdout } = await command(`${line} --mock --format json`);
  expect([code, JSON.parse(stdout).length > 1]).toEqual([0, true]);
});

describe('an env file', () => {
  const linesOf = (env, line = (name, value) => `${name}=${value}`) =>
    Object.entries(env)
      .map(([name, value]) => `${line(name, value)}\n`)
      .join('');

  test.each([
    ['Notepad', (env) => `\uFEFF${linesOf(env).replaceAll('\n', '\r\n')}`],
    ['PowerShell', (env) => utf16(linesOf(env))],
    ['a shell', (env) => `# Région US\n${linesOf(env, (name, value) => `export ${name}='${value}' # set`)}`],
  ])('is read as %s saves it', async (_, save) => {
    const { json, file, env } = await tenant();
    const { code, records } = await json(['customers', '--env-file', file('us.env', save(env))], { env: {} });
    expect([code, records.length]).toEqual([0, 3]);
  });

  test("does not mix with another tenant's variables", async () => {
    const [ours, theirs] = [await tenant(), await tenant()];
    const { SECURITY_API_CLIENT_SECRET: _, ...partial } = ours.env;
    const host = { env: { ...theirs.env, SECURITY_API_AUDIENCE: 'theirs' } };
    const refused = await ours.cli(['customers', '-e', ours.file('half.env', linesOf(partial))], host);
    expect(refused).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^Set SECURITY_API_CLIENT_SECRET in .*half.env/),
    });
    expect((await ours.cli(['customers', '-e', ours.file('us.env', linesOf(ours.env))], host)).code).toBe(0);
    expect(theirs.mock.requests).toEqual([]);
    expect(JSON.stringify(ours.mock.requests)).not.toContain('theirs');
  });

  test.each([
    ['$env:SECURITY_API_CLIENT_SECRET = "hunter2"', /Write lines such as/],
    ['SECURITY_API_CLIENT_SECRET=hunter2#3', /CLIENT_SECRET holds a #/],
  ])('that would be misread is refused, and not quoted: %s', async (text, cure) => {
    const { cli, file } = await tenant();
    const { code, stderr } = await cli(['customers', '-e', file('us.env', text)]);
    expect([code, stderr.includes('hunter2')]).toEqual([2, false]);
    expect(stderr).toMatch(cure);
  });
});

test.each([
  ['--redis redis://:hunter2@127.0.0.1:1', /WORKSPACE_SECURITY_REDIS_URL instead/],
  ['--redis hunter2@127.0.0.1', /must be a URL/],
  ['redis://:hunter2@127.0.0.1:1', /too many arguments/],
])('a Redis password as an argument is refused, and not printed: %s', async (flags, cure) => {
  const { code, stderr } = await command(`customers ${flags}`, await tenant());
  expect([code, stderr.includes('hunter2')]).toEqual([2, false]);
  expect(stderr).toMatch(cure);
});
