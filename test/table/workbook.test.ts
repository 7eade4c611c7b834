import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { parseCustomers, parseInvoicedSeats, parseRoster, readWorkbook } from 'workspace-security-sdk/msp';
import { edited, FIRST_SHEET, withHiddenRows, workbookOf } from './support.js';

const STAFF = [
  ['Staff in December'],
  [],
  ['Name', 'Email', 'Status', 'Enabled'],
  [' José  Núñez ', 'jose@acme.example', 'Active', true],
  ['Bo', 'bo@acme.example', 'Terminated', true],
  ['Cy', 'cy@acme.example', null, false],
];
const csvOf = (rows) => rows.map((row) => row.join(',')).join('\n');
const cellsOf = async (bytes) => (await readWorkbook(bytes)).sheets[0].rows.map(({ cells }) => cells);
const emailsIn = async (bytes, options) =>
  parseRoster(await readWorkbook(bytes, options)).users.map(({ email }) => email);

test.each([
  ['a roster', parseRoster, STAFF],
  ['invoices', parseInvoicedSeats, [['Customer', 'Qty'], ['Birch', 1200], [], ['Cedar', 7]]],
  [
    'customers',
    parseCustomers,
    [
      ['Domain', 'Company name'],
      ['birch.example', 'Birch & Co'],
    ],
  ],
])('a workbook of %s gives the result of its CSV, hidden rows included', async (_, parse, rows) => {
  const bytes = withHiddenRows(await workbookOf({ Data: rows }), [2, 4]);
  expect(parse(await readWorkbook(bytes))).toStrictEqual(parse(csvOf(rows)));
});

test('dates and numbers have one spelling, whatever their format', async () => {
  const time = { value: new Date('2026-02-01T14:05:07Z'), format: 'd.m.yy h:mm' };
  const row = [new Date('2026-02-01'), time, { value: 1200, format: '#,##0' }, 1.234, 0.1 + 0.2, '007'];
  expect(await cellsOf(await workbookOf({ Data: [row] }))).toEqual([
    ['2026-02-01', '2026-02-01T14:05:07', '1200', '1.2340', '0.3', '007'],
  ]);
});

test.each(['1', 'true'])('dates are counted from 1904 under date1904="%s"', async (flag) => {
  const bytes = await workbookOf({ Data: [[new Date('2022-01-31')]] });
  const old = edited(bytes, 'xl/workbook.xml', /<workbookPr[^>]*>/, `<workbookPr date1904="${flag}"/>`);
  expect(await cellsOf(old)).toEqual([['2026-02-01']]);
});

test('a formula gives its value, and a failed one is no empty cell', async () => {
  const cells = '<c r="A1"><f>6*7</f><v>42</v></c><c r="B1" t="e"><f>NA()</f><v>#N/A</v></c>';
  const bytes = edited(await workbookOf({ Data: [[1]] }), FIRST_SHEET, /<c .*<\/c>/, cells);
  expect(await cellsOf(bytes)).toEqual([['42', '#N/A']]);
});

describe('among several sheets', () => {
  const two = () => workbookOf({ Staff: STAFF, Temps: [['Email'], ['temp@acme.example']] });

  test('notes and empty sheets need no choice', async () => {
    const bytes = await workbookOf({ Tips: [['Made by our HR system']], Staff: STAFF, Sheet3: [] });
    expect(await emailsIn(bytes)).toContain('jose@acme.example');
  });

  test('two that could be meant are named, and either can be chosen', async () => {
    await expect(emailsIn(await two())).rejects.toThrow(/"Staff", "Temps".*sheet option/);
    expect(await emailsIn(await two(), { sheet: 'temps' })).toEqual(['temp@acme.example']);
    await expect(emailsIn(await two(), { sheet: 'Tmps' })).rejects.toThrow(/"Tmps".*"Staff", "Temps"/);
  });

  test('a hidden one is read only by name', async () => {
    const bytes = edited(await two(), 'xl/workbook.xml', 'name="Staff"', '$& state="hidden"');
    expect(await emailsIn(bytes)).toEqual(['temp@acme.example']);
    expect(await emailsIn(bytes, { sheet: 'Staff' })).toContain('jose@acme.example');
  });
});

test.each([
  ['a name', () => 'staff.xlsx', /bytes/],
  ['a CSV file', () => Buffer.from(csvOf(STAFF)), /no \.xlsx/],
  ['an .xls file', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), /Save it as \.xlsx/],
  ['half a workbook', (bytes) => bytes.subarray(0, 900), /damaged/],
  [
    'a value far down',
    (bytes) => edited(bytes, FIRST_SHEET, 'r="D6"', 'r="D200001"'),
    /200,000 rows.*D200001/,
  ],
  ['a value far out', (bytes) => edited(bytes, FIRST_SHEET, 'r="D6"', 'r="XFD9000"'), /10,000,000 cells/],
])('%s is refused, with the cause', async (_, change, cause) => {
  await expect(readWorkbook(change(await workbookOf({ Staff: STAFF })))).rejects.toThrow(cause);
});

test('a workbook is refused by its unpacked size', async () => {
  const bytes = zipSync({ [FIRST_SHEET]: new Uint8Array(50_000_001) }, { level: 0 });
  await expect(readWorkbook(bytes)).rejects.toThrow(/50 MB when unpacked/);
});

test('a parser that gets the bytes, or the promise, says what to do', async () => {
  const bytes = await workbookOf({ Staff: STAFF });
  for (const file of [bytes, readWorkbook(bytes)])
    expect(() => parseRoster(file)).toThrow('await readWorkbook');
});
