import {
  appendFileSync,
  chmodSync,
  existsSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { fileStore } from 'workspace-security-sdk/stores';
import { tenantKey } from '../../src/cli/connect.js';
import { times } from '../support/setup.js';
import { atRequest, sink, tenant, utf16 } from './support.js';

const parseCsv = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;
const linesOf = (text) => text.split('\n').slice(0, -1);

/** The records in a file of each ending. Each throws on a line that is no complete record. */
const READERS = {
  jsonl: (text) => linesOf(text).map((line) => JSON.parse(line).record),
  csv: (text) => parseCsv(text).map(({ record }) => JSON.parse(record)),
  txt: (text) =>
    linesOf(text)
      .slice(1)
      .map((line) => JSON.parse(line.slice(line.indexOf('{')))),
};

/** One customer with records 0 to 2, and a file to export them to. */
async function withFile(ending) {
  const service = await tenant({ customers: 1 });
  const log = times(3, (number) => ({ number, text: 'Müller, "M"' }));
  service.mock.workspace('customer-1').auditLog = log;
  const path = join(service.folder, `audit.${ending}`);
  return {
    ...service,
    log,
    path,
    run: (...flags) => service.cli(['export', 'audit-logs', '--output', path, ...flags]),
    records: () => READERS[ending](readFileSync(path, 'utf8')).sort((a, b) => a.number - b.number),
  };
}

describe.each(Object.keys(READERS))('--output audit.%s', (ending) => {
  test('gains each record once, under one header', async () => {
    const { run, log, records } = await withFile(ending);
    expect(await run()).toEqual({ code: 0, stdout: '', stderr: '' });
    await run();
    log.push({ number: 3 });
    await run();
    expect(records()).toEqual(log);
  });

  test('loses a last line that was cut, and keeps one that lacks only its line end', async () => {
    const { run, log, path, records } = await withFile(ending);
    await run();
    const text = readFileSync(path, 'utf8');
    appendFileSync(path, linesOf(text).at(-1).slice(0, -4));
    log.push({ number: 3 });
    expect(await run()).toMatchObject({ code: 0, stderr: expect.stringContaining(path) });
    writeFileSync(path, readFileSync(path, 'utf8').trimEnd());
    log.push({ number: 4 });
    expect(await run()).toMatchObject({ code: 0, stderr: '' });
    expect(records()).toEqual(log);
  });

  test('carries on in a file that >> began', async () => {
    const { cli, run, log, path, records } = await withFile(ending);
    writeFileSync(
      path,
      (await cli(`export audit-logs --job default --format ${ending.replace('txt', 'table')}`)).stdout,
    );
    log.push({ number: 3 });
    expect([(await run('--job', 'default')).code, records()]).toEqual([0, log]);
  });
});

test.each([
  ['UTF-16', 'jsonl', utf16('{"workspaceId":"a"}\n'), [], 'UTF-16'],
  ['another header', 'csv', 'name,email\r\nAda,ada@acme.example', [], 'workspaceId,key,record'],
  ['another delimiter', 'csv', 'customer;workspaceId;key;record\r\n', [], '--csv-delimiter'],
  ['fewer columns', 'csv', 'workspaceId,key\r\n', [], '--fields'],
  ['another format', 'jsonl', 'workspaceId,key,record\r\n', [], '--format'],
  ['a JSON array', 'json', '[]\n', [], 'jsonl'],
  ['a workbook', 'xlsx', 'PK', [], '--preview'],
  ['records, under --preview', 'jsonl', '{"workspaceId":"a"}\n', ['--preview'], '--preview'],
])('a file with %s is refused, and nothing is lost', async (_, ending, content, flags, fact) => {
  const { run, path, json } = await withFile(ending);
  writeFileSync(path, content);
  expect(await run(...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(fact) });
  expect(readFileSync(path)).toEqual(Buffer.from(content));
  expect((await json('export audit-logs --job default')).records).toHaveLength(3);
});

test.each(['', 'missing/audit.jsonl'])('the path "%s" is refused before any request', async (name) => {
  const { cli, folder, mock } = await tenant();
  const path = join(folder, name);
  const refusal = await cli(['export', 'audit-logs', '--output', path]);
  expect([refusal.code, refusal.stderr, mock.requests]).toEqual([2, expect.stringContaining(path), []]);
});

test.each([
  ['a header that was cut', '\uFEFFcustomer,w'],
  ['zeros from a power cut', '\0'.repeat(20_000)],
])('a file that holds only %s is begun again', async (_, content) => {
  const { run, path, log, records } = await withFile('csv');
  writeFileSync(path, content);
  expect([(await run()).code, records()]).toEqual([0, log]);
});

test('a chosen field with a line break stays on its line', async () => {
  const { run, path, log } = await withFile('csv');
  log.splice(0, 3, { text: 'one\r\n"two"' });
  await run('--fields', 'record.text');
  expect(readFileSync(path, 'utf8')).toBe('\uFEFFrecord.text\r\n"one\\u000d\\u000a""two"""\r\n');
});

test('a file is no preview, though the command runs on a terminal', async () => {
  const { cli, path, run, log, records } = await withFile('jsonl');
  await cli(['export', 'audit-logs', '--output', path], { stdout: Object.assign(sink(), { isTTY: true }) });
  expect([(await run()).code, records()]).toEqual([0, log]);
});

test.each([
  ['rotated', (path) => renameSync(path, `${path}.1`)],
  ['cut by another run', (path) => appendFileSync(path, 'customer-9,abc,"{')],
])('a file that is %s during a run still gets every record', async (_, change) => {
  const { run, mock, path, log, records } = await withFile('csv');
  writeFileSync(path, 'customer,workspaceId,key,record\r\n');
  atRequest(mock, 'auditLogs.search', 1, () => change(path));
  expect([(await run()).code, records()]).toEqual([0, log]);
});

test('a file that has the header of 0.2.0 keeps its columns', async () => {
  const { cli, file } = await tenant({ customers: 1 });
  const path = file('tickets.csv', '\uFEFFworkspaceId,key,record\r\ncustomer-1,ab,"{""id"":""t""}"\r\n');
  expect((await cli(['export', 'tickets', '--output', path])).code).toBe(0);
  const text = readFileSync(path, 'utf8');
  expect(parseCsv(text).map(Object.keys)).toEqual(times(3, () => ['workspaceId', 'key', 'record']));
  expect(READERS.csv(text)).toEqual(times(3, () => expect.objectContaining({ id: expect.any(String) })));
});

test('tickets have the columns of list tickets, and a last line is kept only if it has its key', async () => {
  const { cli, mock, folder } = await tenant({ customers: 1 });
  const path = join(folder, 'tickets.csv');
  const run = () => cli(['export', 'tickets', '--output', path]);
  const { id } = mock.addTicket('customer-1');
  await run();
  const text = readFileSync(path, 'utf8');
  const listed = parseCsv((await cli('list tickets --all --format csv')).stdout);
  expect(parseCsv(text)).toEqual(listed.map((row) => ({ ...row, change: 'new', key: expect.any(String) })));

  for (const damaged of [text.trimEnd(), text + linesOf(text).at(-1).slice(0, -4)]) {
    writeFileSync(path, damaged);
    await run();
    expect(readFileSync(path, 'utf8')).toBe(text);
  }
  await cli(`tickets close ${id} --customer customer-1 --apply`);
  await run();
  expect(parseCsv(readFileSync(path, 'utf8')).slice(3)).toMatchObject([
    { id, change: 'changed', processed: 'true' },
  ]);
});

test('a look takes no records from the feed, and leaves no file', async () => {
  const { cli, run, log, folder, records } = await withFile('jsonl');
  await run();
  log.push({ number: 3 });
  const look = join(folder, 'look.csv');
  for (const flags of [[], ['--full'], ['--customer', 'customer-1', '--output', look]])
    expect(await cli(['export', 'audit-logs', ...flags])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/audit\.jsonl.*--preview.*--job NAME.*--job default/),
    });
  expect(existsSync(look)).toBe(false);
  expect((await cli(['export', 'audit-logs', '--preview', '--output', look])).code).toBe(0);
  expect(READERS.csv(readFileSync(look, 'utf8'))).toEqual([{ number: 3 }]);
  expect([(await run()).code, records()]).toEqual([0, log]);
});

test('a pipe with no job says that it took the records, and then keeps them from a file', async () => {
  const { cli, run } = await withFile('jsonl');
  expect(await cli('export audit-logs')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('--preview'),
  });
  expect(await cli('export audit-logs')).toMatchObject({ code: 0, stderr: '' });
  expect((await run()).code).toBe(2);
});

test('a checkpoint of 0.2.0 is carried on by the file that has its records, and by no new one', async () => {
  const { cli, run, log, path, folder, env, records } = await withFile('jsonl');
  const client = SecurityApiClient.fromEnv({}, env);
  const key = JSON.stringify(['default', client.baseUrl, 'customer-1', 'auditLogs', 'checkpoint']);
  const end = { mark: [1], serial: 0 };
  await fileStore(join(folder, 'state', tenantKey(client))).set(`workspace-security-sdk:export:${key}`, {
    version: 1,
    stretch: { front: end, back: end, length: 1, isWritten: false },
  });
  writeFileSync(path, '{"record":{"number":-1}}\n');
  const look = join(folder, 'look.csv');
  for (const flags of [[], ['--customer', 'customer-1']])
    expect(await cli(['export', 'audit-logs', '--output', look, ...flags])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--preview'),
    });
  expect([existsSync(look), (await run()).code, records()]).toEqual([false, 0, [{ number: -1 }, ...log]]);
});

test('a named job may change its file', async () => {
  const { cli, run, log, folder } = await withFile('jsonl');
  await run('--job', 'daily');
  log.push({ number: 3 });
  const next = join(folder, 'next.jsonl');
  await cli(['export', 'audit-logs', '--job', 'daily', '--output', next]);
  expect(READERS.jsonl(readFileSync(next, 'utf8'))).toEqual([{ number: 3 }]);
});

test('the file stays the same file, with its group and permissions', async () => {
  const { run, path, log, records } = await withFile('jsonl');
  writeFileSync(path, '');
  chmodSync(path, 0o660);
  const { ino, gid, mode } = statSync(path);
  await run();
  expect([statSync(path), records()]).toMatchObject([{ ino, gid, mode }, log]);
});

test('a workbook is refused on standard output too, and a preview may be one', async () => {
  const { cli, run, path } = await withFile('xlsx');
  expect(await cli('export audit-logs --job a --format xlsx')).toMatchObject({ code: 2, stdout: '' });
  expect([(await run('--preview')).code, readFileSync(path, 'latin1').slice(0, 2)]).toEqual([0, 'PK']);
});
