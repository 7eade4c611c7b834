import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import readSheets from 'read-excel-file/node';
import { expect, test } from 'vitest';
import { FIRST_SHEET, withHiddenRows, workbookOf, xmlOf } from '../table/support.js';
import { sink, tenant } from './support.js';

async function written({ cli, folder }, line) {
  const path = join(folder, 'out.xlsx');
  const { code } = await cli(`${line} --output ${path}`);
  const bytes = readFileSync(path);
  const [header, ...rows] = (await readSheets(bytes))[0].data;
  const records = rows.map((row) => Object.fromEntries(header.map((title, at) => [title, row[at]])));
  return { code, bytes, header, records };
}

test('a workbook has a frozen header with filters, times as dates, and text as it is', async () => {
  const made = await tenant();
  const { devices } = made.mock.workspace('customer-1');
  const hostnames = ['=1+1', '3.10', '2026-11-03', '<b> & "'];
  for (const [at, hostname] of hostnames.entries()) devices[at].hostname = hostname;
  const list = await written(made, 'list devices --customer customer-1 --fields hostname');
  expect([list.code, list.records.map(({ hostname }) => hostname)]).toEqual([0, hostnames]);
  expect(xmlOf(list.bytes, FIRST_SHEET)).toMatch(/ySplit="1".*frozen.*<autoFilter ref="A1:A5"\/>/);
  expect(xmlOf(list.bytes, 'xl/workbook.xml')).toMatch(/_FilterDatabase.*>Results!\$A\$1:\$A\$5</);

  const [ticket] = (await made.json('list tickets --all')).records;
  const [row] = (await written(made, 'list tickets --all')).records;
  expect(Math.abs(row.creationTime - ticket.creationTime)).toBeLessThan(2);
  expect([row.creationTime instanceof Date, row.processed]).toEqual([true, ticket.processed]);
});

test('usage has the columns of its CSV, with numbers as numbers and days as dates', async () => {
  const made = await tenant({ usageDays: 70 });
  const { header, records } = await written(made, 'usage --month last');
  const { stdout } = await made.cli('usage --month last --format csv');
  expect(header.join()).toBe(stdout.slice(1, stdout.indexOf('\r')));
  expect(records[0]).toMatchObject({
    protectedUsers: expect.any(Number),
    snapshotTime: expect.any(Date),
    lastPaidDay: expect.any(Date),
  });
});

test('an empty list still has its header, and can be read back', async () => {
  const made = await tenant({ devicesPerCustomer: 0 });
  const { header, records, bytes } = await written(made, 'list devices --all');
  expect([header.includes('enrollmentCode'), records]).toEqual([true, []]);
  expect(
    (await made.cli(`devices malwareScan start --apply --from ${made.file('none.xlsx', bytes)}`)).code,
  ).toBe(0);
});

test.each(['1', 'true'])('--from skips the rows that a filter marks hidden="%s"', async (flag) => {
  const made = await tenant();
  const { bytes } = await written(made, 'list devices --customer customer-1');
  const list = made.file('filtered.xlsx', withHiddenRows(bytes, [2, 4, 5], flag));
  const { code, stderr } = await made.cli(`devices malwareScan start --apply --from ${list}`);
  expect([code, made.actionCounts()]).toEqual([0, [0, 1, ...Array(10).fill(0)]]);
  expect(stderr).toContain('1 of 4');
});

test('with two lists in a workbook, nothing is sent, and the message names --sheet', async () => {
  const { cli, file, writes } = await tenant();
  const rows = [
    ['workspaceId', 'email'],
    ['customer-1', 'new@acme.example'],
  ];
  const { code, stderr } = await cli(
    `users add --apply --from ${file('two.xlsx', await workbookOf({ A: rows, B: rows }))}`,
  );
  expect([code, writes(), stderr]).toEqual([2, [], expect.stringMatching(/two\.xlsx.*"A", "B".*--sheet/)]);
});

test.each([
  'a.xls',
  'a.PDF',
  'a.ods',
  'a.csv.gz',
  'a.xls --format csv',
  'a.xlsx --format csv',
  'a.csv --format xlsx',
])('--output %s is refused before any request', async (rest) => {
  const { cli, folder, mock } = await tenant();
  const { code } = await cli(`list devices --all --output ${join(folder, rest)}`);
  expect([code, mock.requests, existsSync(join(folder, rest.split(' ')[0]))]).toEqual([2, [], false]);
});

test.each([
  ['a.tsv', /^\uFEFFcustomer\tworkspaceId/],
  ['a.ndjson', /^\{.*\}\n\{/],
  ['a.txt', /^customer {2,}workspaceId/],
])('--output %s is written in the format that its name promises', async (name, start) => {
  const { cli, folder } = await tenant();
  await cli(`list devices --all --output ${join(folder, name)}`);
  expect(readFileSync(join(folder, name), 'utf8')).toMatch(start);
});

test('a workbook goes to a pipe, but not to a terminal', async () => {
  const { cli } = await tenant();
  expect((await cli('customers --format xlsx')).stdout).toMatch(/^PK/);
  const shown = await cli('customers --format xlsx', { stdout: Object.assign(sink(), { isTTY: true }) });
  expect(shown).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('--output') });
});
