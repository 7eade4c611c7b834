import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { times } from '../support/setup.js';
import { atRequest, tenant, utf16 } from './support.js';

/** Users 1 to 4 stay, user 5 leaves, and one joins. */
const people = (n) => [...times(4, (i) => `user${i + 1}@customer-${n}.example`), `new@customer-${n}.example`];
const roster = (n) => `Email\n${people(n).join('\n')}\n`;
const protectedIn = (mock, n) =>
  mock
    .workspace(`customer-${n}`)
    .users.filter((user) => user.protectedUser)
    .map(({ email }) => email);
const brief = (records) => records.map(({ action, email, status }) => `${action} ${email} ${status}`);

describe('a file', () => {
  test('is planned, checked, applied, and then has no drift', async () => {
    const { json, file, mock, writes } = await tenant();
    const line = `roster ${file('staff.csv', roster(1))} --customer customer-1.example --unprotect-missing`;
    const planned = await json(line);
    expect([planned.code, ...brief(planned.records)]).toEqual([
      0,
      'add new@customer-1.example planned',
      'unprotect user5@customer-1.example planned',
    ]);
    expect([(await json(`${line} --check`)).code, writes()]).toEqual([3, []]);
    expect([(await json(`${line} --apply`)).code, protectedIn(mock, 1)]).toEqual([0, people(1)]);
    expect(await json(`${line} --check`)).toMatchObject({ code: 0, records: [] });
  });

  test('has its inactive accounts left out and shown, unless they are asked for', async () => {
    const { json, file } = await tenant();
    const path = file(
      'staff.csv',
      'Email,accountEnabled\na@customer-1.example,True\nb@customer-1.example,False\n',
    );
    const { records, stderr } = await json(`roster ${path} --customer customer-1`);
    expect(brief(records)).toEqual(['add a@customer-1.example planned']);
    expect(stderr).toContain('line 3: left out as disabled: b@customer-1.example');
    expect((await json(`roster ${path} --customer customer-1 --include-inactive`)).records).toHaveLength(2);
  });

  test('says how it was read, names each unknown status once, and takes flags that settle it', async () => {
    const { json, file } = await tenant();
    const rows = ['Active', 'Terminated', 'L', 'L', 'T'].map(
      (status, n) => `p${n}@customer-1.example,${status}`,
    );
    const line = `roster ${file('hr.csv', `Work Email,Position Status\n${rows.join('\n')}`)} --customer customer-1`;
    const first = await json(line);
    expect([first.code, first.records.length]).toEqual([1, 1]);
    expect(first.stderr).toMatch(/hr.csv: .*"Work Email".*"Position Status".*1 terminated/);
    expect(first.stderr).toMatch(/"L"[^,]*\(2\), "T"[^,]*\(1\).*--count-status .*--skip-status /);

    const settled = await json(`${line} --count-status L --skip-status T --status-column 2`);
    expect([settled.code, settled.records.length]).toEqual([0, 3]);
  });

  test('with a line that could be a person is no success, unless that is accepted', async () => {
    const { cli, file } = await tenant();
    const line = `roster ${file('staff.csv', `Kim Low\n${people(1).join('\n')}`)} --customer customer-1`;
    expect(await cli(line)).toMatchObject({ code: 1, stderr: expect.stringContaining('--header-line') });
    for (const flag of ['--header-line 1', '--skip-invalid'])
      expect((await cli(`${line} ${flag}`)).code).toBe(0);
  });

  test('finds a user whose domain the service spells in Punycode', async () => {
    const { json, file, mock } = await tenant();
    mock.workspace('customer-1').users[0].email = 'jo@xn--mller-kva.example';
    const path = file('staff.csv', 'Email\njo@müller.example\nal@müller.example');
    const { code, records } = await json(`roster ${path} --customer customer-1 --apply`);
    expect([code, ...brief(records)]).toEqual([0, 'add al@müller.example done']);
  });

  test('that the command wrote changes nothing when it is read back', async () => {
    const { cli, json, file, mock } = await tenant();
    Object.assign(mock.workspace('customer-1').users[0], { email: '+it@customer-1.example', name: '=IT' });
    const { stdout } = await cli('list users --customer customer-1 --format csv --csv-delimiter ;');
    const line = `roster ${file('users.csv', stdout)} --customer customer-1 --unprotect-missing --check`;
    expect(await json(line)).toMatchObject({ code: 0, records: [] });
  });

  test.each([
    ['an ignored line', `user5 at customer-1.example\n${people(1).join('\n')}`, ''],
    ['a skipped row', `${roster(1)}user5 at customer-1.example\n`, ' --skip-invalid'],
  ])('with %s unprotects nobody, and still adds', async (_, text, flag) => {
    const { json, file } = await tenant();
    const line = `roster ${file('staff.csv', text)} --customer customer-1 --unprotect-missing --apply${flag}`;
    const { code, records, stderr } = await json(line);
    expect([code, ...brief(records)]).toEqual([1, 'add new@customer-1.example done']);
    expect(stderr).toMatch(/line \d: .*user5 at.*--header-line/s);
  });

  test.each([
    ['Email\nuser1@customer-1.example\n', /pass --max-unprotect-percent 80 or --always-allow-unprotect 4\./],
    [`${roster(1)}oops\n`, /line 7 .*--email-column.*--skip-invalid/],
    ['Email\n', /the roster has nobody/],
  ])("that is refused gets a cure in the command's terms", async (text, cure) => {
    const { cli, file } = await tenant();
    const result = await cli(`roster ${file('staff.csv', text)} --customer customer-1 --unprotect-missing`);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(cure) });
  });

  test('shows the warnings of its plan, and a user who stays protected', async () => {
    const { cli, file, mock } = await tenant();
    mock.workspace('customer-1').users[4].protectedByGroup = true;
    const path = file('staff.csv', `${roster(1)}a@elsewhere.example`);
    const { code, stderr } = await cli(`roster ${path} --customer customer-1 --unprotect-missing --apply`);
    expect(code).toBe(1);
    expect(stderr).toMatch(/Harbor Dental \(customer-1\): warning: .*elsewhere.example/);
    expect(stderr).toMatch(/Harbor Dental \(customer-1\): unprotect user5@customer-1.example: /);
  });

  test('is not overwritten by its own plan', async () => {
    const { cli, file } = await tenant();
    const path = file('staff.csv', roster(1));
    expect((await cli(`roster ${path} --customer customer-1 --save ${path}`)).code).toBe(2);
    expect(readFileSync(path, 'utf8')).toBe(roster(1));
  });
});

describe('a folder', () => {
  test('is matched by name, domain or id, and its saved plans apply after PowerShell rewrote them', async () => {
    const { json, file, folder, mock } = await tenant({ customers: 4 });
    file('in/harbor_dental.CSV', roster(1));
    file('in/customer-2.example.csv', roster(2));
    file('in/customer-3.txt', roster(3));
    file(`in/${'Montréal Bakery'.normalize('NFD')}.csv`, roster(4));
    for (const litter of ['.DS_Store', '~$harbor_dental.CSV', 'Thumbs.db']) file(`in/${litter}`, '\0');
    const plan = join(folder, 'plan.json');
    expect((await json(`roster ${folder}/in --unprotect-missing --save ${plan}`)).code).toBe(0);
    file('plan.json', utf16(readFileSync(plan, 'utf8')));
    expect((await json(`apply ${plan}`)).code).toBe(0);
    for (const n of [1, 2, 3, 4]) expect(protectedIn(mock, n)).toEqual(people(n));
    expect(new Set((await json(`apply ${plan}`)).records.map(({ status }) => status))).toEqual(
      new Set(['already_done']),
    );
  });

  test('guesses nothing, reports each doubt, and does the rest', async () => {
    const { json, file, folder, mock, writes } = await tenant({ customers: 5 });
    mock.workspace('customer-3').displayName = 'Alpine Logistics';
    for (const name of ['customer-1', 'Harbor Dental', 'Alpine Logistics', 'Stranger', 'customer-5'])
      file(`in/${name}.csv`, roster(5));
    file('in/customer-4.csv', 'Email\nnot an address\n');
    const { code, stderr } = await json(`roster ${folder}/in --apply`);
    expect([code, writes().map(({ workspace }) => workspace)]).toEqual([1, ['customer-5']]);
    expect(stderr).toMatch(/Harbor Dental.csv and .*customer-1.csv are for the same customer/);
    expect(stderr).toMatch(/fits Alpine Logistics \(customer-2\) and Alpine Logistics \(customer-3\)/);
    expect(stderr).toMatch(/Stranger.csv: No customer/);
    expect(stderr).toMatch(/\(customer-4\): .*customer-4.csv: /);
  });

  test('is matched by id alone while a channel, which could hold a namesake, cannot be searched', async () => {
    const { json, file, folder, mock } = await tenant({ customers: 5, channels: 1 });
    mock.inject({ operation: 'workspaces.search', workspace: 'channel-1', status: 403, times: 9 });
    file('in/Harbor Dental.csv', roster(1));
    file('in/customer-2.csv', roster(2));
    const { code, records } = await json(`roster ${folder}/in`);
    expect([code, ...brief(records)]).toEqual([1, 'add new@customer-2.example planned']);
  });

  test('leaves out the customer of --skip-customer, and so does its saved plan', async () => {
    const { cli, file, folder, writes } = await tenant();
    for (const n of [1, 2, 3]) file(`in/customer-${n}.csv`, roster(n));
    const plan = join(folder, 'plan.json');
    expect((await cli(`roster ${folder}/in --skip-customer customer-1.example --save ${plan}`)).code).toBe(0);
    expect((await cli(`apply ${plan} --skip-customer customer-99`)).code).toBe(2);
    expect((await cli(`apply ${plan} --skip-customer customer-3`)).code).toBe(0);
    expect(writes().map(({ workspace }) => workspace)).toEqual(['customer-2']);
  });

  test('may hold workbooks, whose sheet --sheet names', async () => {
    const { json, file, folder } = await tenant();
    const sheetOf = (sheet, emails) => ({ sheet, data: ['Email', ...emails].map((value) => [value]) });
    const sheets = [sheetOf('Old', ['gone@customer-1.example']), sheetOf('Staff', people(1))];
    file('in/customer-1.xlsx', await writeXlsxFile(sheets).toBuffer());
    file('in/customer-2.csv', roster(2));
    expect(await json(`roster ${folder}/in`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--sheet'),
    });
    const { code, records } = await json(`roster ${folder}/in --sheet Staff`);
    expect([code, ...brief(records)]).toEqual([
      0,
      'add new@customer-1.example planned',
      'add new@customer-2.example planned',
    ]);
  });

  test('resumes after Ctrl-C', async () => {
    const { json, file, folder, mock } = await tenant();
    for (const n of [1, 2, 3]) file(`in/customer-${n}.csv`, roster(n));
    const line = `roster ${folder}/in --unprotect-missing --apply`;
    const stop = new AbortController();
    atRequest(mock, 'users.update', 1, () => stop.abort());
    const stopped = await json(line, { signal: stop.signal });
    expect([stopped.code, stopped.records.length]).toEqual([130, 6]);
    expect(stopped.stderr).toMatch(/Ctrl-C.*not attempted/s);
    expect((await json(line)).code).toBe(0);
    for (const n of [1, 2, 3]) expect(protectedIn(mock, n)).toEqual(people(n));
  });
});

describe('a saved list of plans', () => {
  const plan = (workspace, version = 1) =>
    `{"version":${version},"workspace":"${workspace}","createdAt":"${new Date().toISOString()}","add":[{"email":"a@b.example"}],"protect":[],"unprotect":[],"unchanged":[],"notInRoster":[]}`;

  test.each([plan('customer-1'), `[${plan('customer-1')}]`])('opens as it was written', async (text) => {
    const { json, file } = await tenant();
    expect(brief((await json(`apply ${file('plan.json', text)}`)).records)).toEqual(['add a@b.example done']);
  });

  test.each([
    [plan('customer-2', 2), /later release/],
    [plan('outsider'), /not found in this tenant/],
    [plan('customer-1'), /two plans for one customer/],
  ])('changes nothing if one of them is wrong', async (second, cure) => {
    const { cli, file, writes } = await tenant();
    const { code, stderr } = await cli(`apply ${file('plan.json', `[${plan('customer-1')},${second}]`)}`);
    expect([code, writes()]).toEqual([2, []]);
    expect(stderr).toMatch(cure);
  });
});

test('a leaver who is still protected is a difference, also without --unprotect-missing', async () => {
  const { json, file } = await tenant();
  const staff = file('staff.csv', people(1).slice(0, 4).join('\n'));
  const { code, stderr } = await json(`roster ${staff} --customer customer-1 --check`);
  expect([code, stderr]).toEqual([3, expect.stringContaining('--unprotect-missing')]);
});
