import { expect, test } from 'vitest';
import writeExcelFile from 'write-excel-file/node';
import { tenant } from './support.js';

/** Runs --reconcile on a file, for two customers with five users each. */
async function reconciler(...lines) {
  const { cli, json, file, mock } = await tenant({ customers: 2, usageReach: 'own' });
  for (const id of ['customer-1', 'customer-2']) mock.setUsage(id, { time: '2026-01-30', protectedUsers: 5 });
  const line = `usage --month 2026-01 --reconcile ${file('in.csv', lines.join('\n'))} --check`;
  return {
    refused: (flags = '') => cli(`${line} ${flags}`.trim()),
    async run(flags = '') {
      const { code, records, stderr } = await json(`${line} ${flags}`.trim());
      return { stderr, records, outcome: [code, ...records.map(({ status }) => status)] };
    },
  };
}

test('says how it read the file, and a void invoice is no success', async () => {
  const { run } = await reconciler(
    'Client,Item Name,Qty,Invoice Status',
    'Harbor Dental,Security,5,Paid',
    'Harbor Dental,Backup,2,Paid',
    'Alpine Logistics,Security,5,Void',
  );
  const { outcome, stderr } = await run('--product Security');
  expect(outcome).toEqual([3, 'ok', 'not_invoiced']);
  expect(stderr).toMatch(/in\.csv: .*"Client".*"Qty".*"Item Name".*"Invoice Status".*1 void/);
});

test('an unknown status is no success until a flag settles it', async () => {
  const { run } = await reconciler(
    'Client,Qty,Stand,Art',
    'Harbor Dental,5,Paid,',
    'Alpine Logistics,5,Held,',
  );
  const columns = '--column status=Stand --column type=Art';
  const { outcome, records, stderr } = await run(columns);
  expect([...outcome, records[1].note]).toEqual([3, 'ok', 'unknown', expect.stringContaining('Held')]);
  expect(stderr).toMatch(/"Held".*--count-status.*--skip-status/);
  expect((await run(`${columns} --count-status held`)).outcome).toEqual([0, 'ok', 'ok']);
  expect((await run(`${columns} --skip-status held`)).outcome).toEqual([3, 'ok', 'not_invoiced']);
});

test('a file of several products is refused until --product says which are seats', async () => {
  const { run, refused } = await reconciler(
    'Client,Plan,Qty',
    'Harbor Dental,Gold,5',
    'Alpine Logistics,Backup,5',
  );
  expect(await refused()).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Gold, Backup.*--product/),
  });
  expect((await run('--product Gold --product Backup')).outcome).toEqual([0, 'ok', 'ok']);
});

test('a file of two months names --date-order and then --invoice-month', async () => {
  const { run, refused } = await reconciler(
    'Client,Date,Qty',
    'Harbor Dental,01/02/2026,5',
    'Alpine Logistics,12/01/2025,5',
  );
  expect(await refused('--invoice-month 2026-01')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--date-order mdy'),
  });
  expect(await refused('--date-order mdy')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/2025-12.*2026-01.*--invoice-month/),
  });
  expect(await run('--date-order mdy --invoice-month 2026-01')).toMatchObject({
    outcome: [3, 'ok', 'not_invoiced'],
    stderr: expect.stringContaining('dated in 2026-01'),
  });
});

test('lines with no product column are added up only under --column product=', async () => {
  const { run } = await reconciler(
    'Client,Qty',
    'Harbor Dental,5',
    'Alpine Logistics,2',
    'Alpine Logistics,3',
  );
  expect(await run()).toMatchObject({
    outcome: [3, 'ok', 'ambiguous'],
    stderr: expect.stringContaining('--column product='),
  });
  expect((await run('--column product=')).outcome).toEqual([0, 'ok', 'ok']);
});

test.each([
  ['Client,Menge', '', 'seats'],
  ['Kunde,Qty', '', 'name'],
  ['Client,Qty', '--product Security', 'product'],
  ['Client,Qty', '--column status=Stand', 'status'],
])('a refusal of %s %s names --column', async (header, flags, field) => {
  const { refused } = await reconciler(header, 'Harbor Dental,5');
  expect(await refused(flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`--column "${field}=`),
  });
});

test.each([
  ['Bill Customer', 'Billable', 'Do Not Bill', 'not_invoiced'],
  ['Active', 'Yes', 'No', 'not_invoiced'],
  ['Billable', 'TRUE', 'Later', 'unknown'],
  ['Cancelled Date', '0001-01-01', '2025-03-01', 'unknown'],
])('under %s, %s counts and %s does not', async (title, counts, other, status) => {
  const { run } = await reconciler(
    `Client,Qty,${title}`,
    `Harbor Dental,5,${counts}`,
    `Alpine Logistics,5,${other}`,
  );
  expect((await run()).outcome).toEqual([3, 'ok', status]);
  expect((await run('--column status=')).outcome).toEqual([0, 'ok', 'ok']);
});

test("a workbook's dates need no order, and --sheet chooses among its sheets", async () => {
  const { cli, json, file, mock } = await tenant({ customers: 1, usageReach: 'own' });
  mock.setUsage('customer-1', { time: '2026-01-30', protectedUsers: 5 });
  const sheetOf = (sheet, day) => ({
    sheet,
    data: [
      ['Customer', 'Date', 'Qty'],
      ['Harbor Dental', { value: new Date(day), format: 'dd/mm/yyyy' }, 5],
    ],
  });
  const bytes = await writeExcelFile([sheetOf('Old', '2025-12-01'), sheetOf('New', '2026-01-03')]).toBuffer();
  const line = `usage --month 2026-01 --check --reconcile ${file('in.xlsx', bytes)}`;
  expect(await cli(line)).toMatchObject({ code: 2, stderr: expect.stringContaining('--sheet') });
  expect(await cli(`${line} --sheet Old`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('2025-12'),
  });
  expect(await json(`${line} --sheet New`)).toMatchObject({ code: 0, records: [{ invoiced: 5 }] });
});
