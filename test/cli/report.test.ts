import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { empty, hostile, large, partlyUnreadable } from './report-customers.js';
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

async function review(arrange) {
  const { mock, cli, folder } = await tenant({ customers: 1, usageDays: 100 });
  arrange(mock);
  const file = join(folder, 'review.html');
  const { code } = await cli(['report', '--customer', 'customer-1', '--html', file]);
  const page = existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  const figures = [...(page ?? '').matchAll(/class="value[^>]*>([^<]*)/g)].map(([, figure]) => figure);
  const text = page?.replace(/<style>.*<\/style>|<[^>]*>/gs, ' ').replace(/\s+/g, ' ');
  return { code, page, figures, text };
}

test('the page has the figures, the seats of 90 days and what needs attention', async () => {
  const { code, page, figures, text } = await review(large);
  expect([code, figures]).toEqual([0, ['1,225', '1,400', '129', '2']]);
  const facts = [
    '25 unprotected',
    '350 agents',
    '79 days',
    '897 to 1,225',
    'Email Phishing 5 24',
    'new.admin@',
  ];
  for (const fact of facts) expect(text).toContain(fact);
  // Six days have no snapshot, so the line is in two parts.
  const [, line] = /<g class="users"><path d="(M[^H"]*)"/.exec(page);
  expect([line.match(/M/g).length, line.match(/[ML]/g).length]).toEqual([2, 84]);
});

test('an empty customer has zeros and no chart', async () => {
  const { code, page, figures } = await review(empty);
  expect([code, figures]).toEqual([0, ['0', '0', '0', '1']]);
  expect(page).not.toMatch(/<svg|NaN|undefined|null/);
});

test('a page with unread parts says so, shows no 0 for them, and gives exit 1', async () => {
  const { code, text, figures } = await review(partlyUnreadable);
  expect([code, figures]).toEqual([1, ['5', '–', '1', '1']]);
  expect(text).toContain('incomplete');
  expect(text).not.toContain('mock-trace');
});

test('no page is written if nothing can be read', async () => {
  const refuse = (mock) =>
    mock.inject({ status: 403, times: ALWAYS, when: ({ operation }) => operation !== 'workspaces.get' });
  expect(await review(refuse)).toMatchObject({ code: 1, page: undefined });
});

test("the service's text stays text", async () => {
  const { code, page } = await review(hostile);
  expect([code, page.includes('&lt;script&gt;')]).toEqual([0, true]);
  expect(page).not.toMatch(/<script|<img|\u202E/);
});

test('--html takes exactly one customer, and - is standard output', async () => {
  const { cli } = await tenant();
  for (const scope of ['--all', '--customer customer-1 --customer customer-2'])
    expect(await cli(`report --html - ${scope}`)).toMatchObject({ code: 2, stdout: '' });
  expect((await cli('report --html - --customer customer-1')).stdout).toMatch(/^<!doctype.*<\/html>\n$/s);
});

test('a device with no agent version is counted apart, on the page too, with exit 0', async () => {
  const { mock, cli } = await tenant();
  Object.assign(mock.workspace('customer-1').devices[0], { hostname: 'SILENT-PC', appVersion: undefined });
  const { code, stdout, stderr } = await cli('report --customer customer-1 --html -');
  expect([code, stderr]).toEqual([0, expect.stringMatching(/1 device .*agentsUnknown/)]);
  expect(stdout).toMatch(/1 device with no agent version.*SILENT-PC.*newest.*Not reported/s);
});
