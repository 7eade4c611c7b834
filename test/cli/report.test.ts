import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PNG } from './report-customers.js';
import { command, envText, tenant } from './support.js';

const ALWAYS = Number.POSITIVE_INFINITY;

test('each customer has a row, and nothing is written', async () => {
  const { json, writes } = await tenant();
  const { code, records } = await json('report');
  const row = { status: 'ok', protectedUsers: 5, unprotectedUsers: 0, devices: 4, openTickets: 1 };
  expect([code, records, writes()]).toMatchObject([0, [{ ...row, customer: 'Harbor Dental' }, row, row], []]);
});

test('--customer and --below choose customers, and a channel has a row only if it is named', async () => {
  const { json } = await tenant({ customers: 10, channels: 2 });
  const ids = async (line) => (await json(line)).records.map(({ workspaceId }) => workspaceId).sort();
  expect(await ids('report --customer customer-2.example')).toEqual(['customer-2']);
  expect(await ids('report --below channel-1')).toEqual(['customer-10', 'customer-5']);
  expect((await json('report --customer channel-1')).stderr).toMatch(/Reseller 1.*--below/);
});

test('what cannot be read is an empty cell, with exit 1', async () => {
  const { mock, cli } = await tenant();
  mock.inject({ workspace: 'customer-2', operation: 'tickets.list', status: 403 });
  const { code, stdout, stderr } = await cli('report --format csv');
  const [header, ...rows] = stdout
    .trim()
    .split('\r\n')
    .map((line) => line.split(','));
  const column = (name) => rows.map((row) => row[header.indexOf(name)]);
  expect([code, column('openTickets'), column('status')]).toEqual([
    1,
    ['1', '', '1'],
    ['ok', 'partial', 'ok'],
  ]);
  expect(header).toContain('windowsDevices');
  expect(stderr).toMatch(/customer-2.*403/);
});

test("several tenants are one list, and one's failure stops no other", async () => {
  const [us, ca, de] = await Promise.all([1, 1, 2].map((customers) => tenant({ customers })));
  ca.mock.inject({ status: 403, times: ALWAYS });
  const files = Object.entries({ us, ca, de }).flatMap(([name, { env, file }]) => [
    '-e',
    file(`${name}.env`, envText(env)),
  ]);
  const { code, stdout } = await command(['report', ...files, '--format', 'json']);
  expect([code, JSON.parse(stdout).map((row) => row.tenant)]).toEqual([1, ['us', 'de', 'de']]);
  expect((await command(['report', ...files, '--customer', 'customer-1', '--html', '-'])).code).toBe(2);
});

test('the table fits 120 columns, and --sort trialEndDate puts the next trial first', async () => {
  const { mock, cli } = await tenant({ customers: 9 });
  mock.workspace('customer-2').displayName = 'W'.repeat(30);
  const { code, stdout } = await cli('report --sort trialEndDate');
  const lines = stdout.split('\n');
  expect([code, lines.filter(({ length }) => length > 120)]).toEqual([0, []]);
  expect(lines[1]).toMatch(/ ok +trial +\d{4}-\d\d-\d\d /);
  expect(stdout).toMatch(/ inactive +freeze /);
});

test('--html FOLDER writes a page for each customer, under safe and distinct names', async () => {
  const { mock, json, folder, file } = await tenant({ customers: 5 });
  for (const [n, displayName] of ['../../Acme', 'ACME', 'con', '***'].entries())
    Object.assign(mock.workspace(`customer-${n + 1}`), { displayName, companyName: displayName });
  for (const id of ['Ab/1', 'aB/1']) mock.addWorkspace({ id, displayName: 'Twin' });
  const reviews = join(folder, 'new', 'reviews');
  const flags = ['--html', reviews, '--logo', file('logo.png', PNG), '--skip-customer', 'customer-5'];
  const { code, records } = await json(['report', ...flags]);
  const names = readdirSync(reviews);
  expect([code, new Set(names.map((name) => name.toLowerCase())).size]).toEqual([0, 6]);
  for (const name of names) expect(name).toMatch(/^[a-z]+_[a-z\d-]+_[\d-]{10}\.html$/);
  for (const { name, page } of records) {
    const html = readFileSync(page, 'utf8');
    expect(html).toContain(`<title>Security review: ${name}<`);
    expect(html).toMatch(/data:image\/png.*Example MSP/s);
  }
});

test('a customer that cannot be read has no page, and stops no other', async () => {
  const { mock, cli, folder } = await tenant();
  mock.inject({ workspace: 'customer-2', status: 403, times: ALWAYS });
  const { code, stderr } = await cli(['report', '--html', join(folder, 'reviews')]);
  expect([code, readdirSync(join(folder, 'reviews')).length]).toEqual([1, 2]);
  expect(stderr).toMatch(/customer-2.*no page.*403/);
});

test('a page that lacks a part is written, with exit 1', async () => {
  const { mock, cli } = await tenant();
  mock.inject({ operation: 'devices.list', status: 403 });
  expect(await cli('report --html - --customer customer-1')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('incomplete'),
  });
});

test('a .html file takes exactly one customer, and - is standard output', async () => {
  const { cli, folder } = await tenant();
  const path = join(folder, 'review.html');
  for (const scope of ['--all', '--customer customer-1 --customer customer-2'])
    expect(await cli(`report --html ${path} ${scope}`)).toMatchObject({ code: 2, stdout: '' });
  expect(existsSync(path)).toBe(false);
  const { stdout } = await cli(
    'report --html - --customer customer-1 --provider Northwind --since 2025-03-04',
  );
  expect(stdout).toMatch(/^<!doctype.*4 March 2025 to .*Northwind.*<\/html>\n$/s);
});

test('a logo that is no image, and a flag of the pages without --html, are wrong calls', async () => {
  const { cli, file, folder } = await tenant();
  expect(await cli(`report --html ${folder} --logo ${file('logo.png', '<html>')}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--logo must be a PNG'),
  });
  expect((await cli('report --since 30d')).code).toBe(2);
});
