import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import Papa from 'papaparse';
import { expect, onTestFinished, test } from 'vitest';
import { posixOnly } from '../support/platform.js';
import { runnable } from '../support/run-script.js';
import { times } from '../support/setup.js';
import { tenant } from './support.js';

const MAIN = runnable('src/cli/main.ts');
const NUMBERS = times(800, (n) => n);

/** One customer whose log is far more than a pipe holds. */
async function withLongLog() {
  const service = await tenant({ customers: 1 });
  // The mock serves a log from its end.
  service.mock.workspace('customer-1').auditLog = NUMBERS.toReversed().map((number) => ({
    number,
    text: 'x'.repeat(2000),
  }));
  function start(flags, wrapper = []) {
    const line = [MAIN, '--state-dir', join(service.folder, 'state'), 'export', 'audit-logs', ...flags];
    const [program, ...args] = [...wrapper, process.execPath, ...line];
    const child = spawn(program, args, { env: { PATH: process.env.PATH, ...service.env } });
    onTestFinished(() => child.kill('SIGKILL'));
    const ended = Promise.all([once(child, 'exit'), text(child.stderr)]);
    return { child, ended: ended.then(([[code], stderr]) => ({ code, stderr })) };
  }
  return { ...service, start };
}

test('a reader that dies is exit 1, with the way to get its records again', async () => {
  const { child, ended } = (await withLongLog()).start(['--job', 'siem', '--format', 'jsonl']);
  await once(child.stdout, 'readable');
  child.stdout.destroy();
  expect(await ended).toEqual({ code: 1, stderr: expect.stringContaining('--full') });
});

test('one SIGTERM ends a run whose reader has stalled, and the next run does not wait', async (context) => {
  posixOnly(context, 'SIGTERM');
  const { start, json } = await withLongLog();
  const { child, ended } = start(['--job', 'siem', '--format', 'json']);
  // The second batch has begun, and cannot fit in the pipe.
  await new Promise((resolve) => {
    child.stdout.on('data', (chunk) => /"number":5\d\d,/.test(chunk) && resolve(child.stdout.pause()));
  });
  child.kill('SIGTERM');
  expect((await ended).code).toBe(130);
  const { code, stderr, records } = await json('export audit-logs --job siem');
  expect([code, stderr, records.map(({ record }) => record.number)]).toEqual([0, '', NUMBERS.slice(500)]);
});

test('after a full disk, the next run leaves every record in the file, and no broken line', async (context) => {
  posixOnly(context, 'ulimit');
  const { start, cli, folder } = await withLongLog();
  const path = join(folder, 'audit.jsonl');
  const full = await start(['--output', path], ['bash', '-c', 'ulimit -f 200; exec "$@"', '-']).ended;
  expect([full, readFileSync(path).length]).toEqual([
    { code: 1, stderr: expect.stringContaining(path) },
    204_800,
  ]);
  expect((await cli(['export', 'audit-logs', '--output', path])).code).toBe(0);
  const lines = readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([...new Map(lines.map(({ key, record }) => [key, record.number])).values()]).toEqual(NUMBERS);
});

test('two jobs that append to one file at once keep their lines apart, under one header', async () => {
  const { start, folder } = await withLongLog();
  const path = join(folder, 'audit.csv');
  const runs = await Promise.all(['a', 'b'].map((job) => start(['--job', job, '--output', path]).ended));
  expect(runs).toMatchObject([{ code: 0 }, { code: 0 }]);
  const { data } = Papa.parse(readFileSync(path, 'utf8'), { header: true, skipEmptyLines: true });
  const numbers = data.map(({ record }) => JSON.parse(record).number);
  expect(numbers.sort((a, b) => a - b)).toEqual(NUMBERS.flatMap((n) => [n, n]));
});
