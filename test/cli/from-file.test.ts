import { expect, test } from 'vitest';
import { naming } from '../support/naming.js';
import { envText, tenant, utf16 } from './support.js';

const SCAN = 'devices malwareScan start --apply --from';
const firstLines = (text, count) => `${text.split('\n').slice(0, count).join('\n')}\n`;

test.each([
  ['CSV', '--format csv', (text) => firstLines(text, 3)],
  [
    'CSV with semicolons and cleared rows',
    '--format csv --csv-delimiter ;',
    (text) => `${firstLines(text, 3)};;;;;;;\r\n`,
  ],
  [
    'Unicode text',
    '--format csv --csv-delimiter tab',
    (text) => utf16(firstLines(text, 3).slice(1).replaceAll('\r', '')),
  ],
  ['JSON', '--format json', (text) => JSON.stringify(JSON.parse(text).slice(0, 2), null, 2)],
  ['JSON lines in UTF-16', '--format jsonl', (text) => utf16(firstLines(text, 2))],
  ['lines that are there twice', '--format jsonl', (text) => firstLines(text, 2).repeat(2)],
])('only what is left of a list in %s is acted on', async (_, flags, cutDown) => {
  const { cli, file, actionCounts } = await tenant();
  const { stdout } = await cli(`list devices --customer customer-1 ${flags}`);
  expect((await cli(`${SCAN} ${file('left', cutDown(stdout))}`)).code).toBe(0);
  expect(actionCounts()).toEqual([1, 1, ...Array(10).fill(0)]);
});

test.each(['', '\uFEFF\r\n', '[]', 'customer,workspaceId,enrollmentCode\r\n'])(
  'the file %j acts on nothing',
  async (text) => {
    const { cli, file, writes } = await tenant();
    expect([(await cli(`${SCAN} ${file('empty.csv', text)}`)).code, writes()]).toEqual([0, []]);
  },
);

test.each([
  ['list devices --all', '--format csv'],
  ['list devices --all --format csv --fields hostname,workspaceId', 'enrollmentCode'],
  ['list users --all --format csv', 'enrollmentCode'],
  ['list users --all --format json', 'enrollmentCode'],
])('what %s prints is refused, naming %s', async (line, cure) => {
  const { cli, file, writes } = await tenant();
  const { code, stderr } = await cli(`${SCAN} ${file('list', (await cli(line)).stdout)}`);
  expect([code, writes()]).toEqual([2, []]);
  expect(stderr).toContain(cure);
});

test('a record that is gone is a failure, and stops no other', async () => {
  const { cli, file, mock, writes } = await tenant();
  const list = file('list.csv', (await cli('list devices --all --format csv')).stdout);
  const gone = mock.workspace('customer-2').devices.pop();
  const { code, stderr } = await cli(`${SCAN} ${list}`);
  expect([code, writes().length]).toEqual([1, 11]);
  expect(stderr).toContain(gone.enrollmentCode);
});

test.each(['customer-9', 'Harbor Dental'])(
  'a row with the workspaceId %s is a failure, and stops no other',
  async (workspaceId) => {
    const { cli, file, writes } = await tenant();
    const rows = `workspaceId,email\n${workspaceId},a@acme.example\ncustomer-2,b@acme.example\n`;
    const { code, stderr } = await cli(`users add --apply --from ${file('joiners.csv', rows)}`);
    expect([code, writes().map(({ workspace }) => workspace)]).toEqual([1, ['customer-2']]);
    expect(stderr).toContain(workspaceId);
  },
);

test('tickets and users come from a file too, and a removal can be resumed', async () => {
  const { cli, file, mock } = await tenant();
  const { tickets, users } = mock.workspace('customer-1');
  const listOf = async (kind) =>
    file(kind, (await cli(`list ${kind} --customer customer-1 --format csv`)).stdout);
  expect((await cli(`tickets close --apply --from ${await listOf('tickets')}`)).code).toBe(0);
  expect(tickets.filter(({ processedTime }) => !processedTime)).toEqual([]);

  const remove = `users remove --apply --from ${await listOf('users')}`;
  mock.inject({ operation: 'users.delete', status: 403 });
  expect([(await cli(remove)).code, users.length]).toEqual([1, 1]);
  expect([(await cli(remove)).code, users.length]).toEqual([0, 0]);
});

test("another tenant's records are refused, though its ids are the same", async () => {
  const [us, de] = [await tenant(), await tenant()];
  const [usEnv, deEnv] = [us.file('us.env', envText(us.env)), us.file('de.env', envText(de.env))];
  const { stdout } = await us.cli(`list devices --all --format csv -e ${usEnv} -e ${deEnv}`);
  const onlyUs = us.file('us.csv', firstLines(stdout, 3));
  for (const line of [`${us.file('both.csv', stdout)} -e ${usEnv}`, `${onlyUs} -e ${deEnv}`])
    expect(await us.cli(`${SCAN} ${line}`)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(naming('us de')),
    });
  expect((await us.cli(`${SCAN} ${onlyUs} -e ${usEnv}`)).code).toBe(0);
  expect([us.writes().length, de.writes().length]).toEqual([2, 0]);
});
