import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { expect, onTestFinished, test } from 'vitest';
import { command, tempFolder, utf16, words } from './support.js';

async function serve(folder, ...flags) {
  const file = join(folder, 'mock.env');
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const result = await command(['mock', 'serve', '--write-env', file, ...flags], { signal: stop.signal });
  const cli = (line) => command(['-e', file, '--state-dir', join(folder, 'state'), ...words(line)]);
  const json = async (line) => JSON.parse((await cli(`${line} --format json`)).stdout);
  return { ...result, file, cli, json, stop: () => stop.abort() };
}

const baseUrlIn = (file) => new URL(parse(readFileSync(file)).SECURITY_API_BASE_URL);

test('the served mock keeps a change from the plan through the apply to the check', async () => {
  const folder = tempFolder();
  const { code, cli, file } = await serve(folder, '--customers', '2');
  expect([code, baseUrlIn(file).hostname]).toEqual([0, '127.0.0.1']);
  const [roster, plan] = [join(folder, 'staff.csv'), join(folder, 'plan.json')];
  const staff = Array.from({ length: 61 }, (_, n) => `user${n + 1}@customer-1.example`);
  writeFileSync(roster, ['email', ...staff].join('\n'));
  const sync = ['roster', roster, '--customer', 'customer-1'];

  expect((await cli([...sync, '--check', '--save', plan])).code).toBe(3);
  expect((await cli(['apply', plan, '--apply'])).code).toBe(0);
  expect((await cli([...sync, '--check'])).code).toBe(0);
});

test('--customers sets how many there are', async () => {
  const { json } = await serve(tempFolder(), '--customers', '3');
  expect((await json('customers')).filter(({ type }) => type === 'child')).toHaveLength(3);
  expect((await serve(tempFolder(), '--customers', '1000000')).code).toBe(2);
});

test('a restarted mock replaces its env file, and skips no device, even on the same port', async () => {
  const folder = tempFolder();
  const scan = 'devices malwareScan start --customer customer-1 --job scan --apply';
  const first = await serve(folder, '--customers', '1');
  const before = baseUrlIn(first.file);
  const scanned = await first.json(scan);
  expect(await first.json(scan)).not.toEqual(scanned);
  first.stop();
  await expect(fetch(before)).rejects.toThrow();

  const second = await serve(folder, '--customers', '1');
  expect(baseUrlIn(second.file).pathname).not.toBe(before.pathname);
  expect(await second.json(scan)).toEqual(scanned);
});

const REAL = 'SECURITY_API_CLIENT_SECRET=real-secret\n';

test.each([
  ['real credentials', () => REAL],
  ['real credentials in UTF-16', () => utf16(REAL)],
  ['its own lines with a real secret filled in', (own) => own.replace('mock-secret-msp', 'real-secret')],
  ['its own lines and a real secret in a comment', (own) => `${own}# ${REAL}`],
])('a file that holds %s is left as it is', async (_, content) => {
  const folder = tempFolder();
  const { file } = await serve(folder, '--customers', '0');
  const kept = Buffer.from(content(readFileSync(file, 'utf8')));
  writeFileSync(file, kept);

  const { code, stderr } = await serve(folder, '--customers', '0');
  expect([code, readFileSync(file), readdirSync(folder)]).toEqual([2, kept, ['mock.env']]);
  expect(stderr).toContain(file);
  expect(stderr).not.toContain('real-secret');
});
