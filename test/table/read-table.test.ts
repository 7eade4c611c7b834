import { expect, test } from 'vitest';
import { parseCustomers, parseInvoicedSeats, parseRoster, toCsv } from 'workspace-security-sdk/msp';

const values = (file, options) => parseInvoicedSeats(file, options).map(({ line, ...rest }) => rest);

const TABLE = 'Company name,Seats\n"Café, Inc",12\nBirch,\n';
const SEMICOLONS = 'Company name;Seats\nCafé, Inc;12\nBirch;\n';

test.each([
  ['commas', TABLE],
  ['semicolons', SEMICOLONS],
  ['a sep line', `sep=:\r\n${SEMICOLONS.replaceAll(';', ':')}`],
  ['titles above the header', `Invoice, December, final\nName;Our MSP\n;\n${SEMICOLONS}`],
  ['empty rows', TABLE.replaceAll('\n', '\n,\n\n')],
  ['a header that comes again', TABLE.replace('Birch', 'Company name,Seats\nBirch')],
  ['other spellings of the titles', TABLE.replace('Company name,Seats', 'COMPANY_NAME, quantity')],
  ['Windows-1252', Buffer.from(TABLE, 'latin1')],
])('reads records from a file with %s', (_, file) => {
  expect(values(file)).toStrictEqual([
    { name: 'Café, Inc', seats: 12 },
    { name: 'Birch', seats: null },
  ]);
});

test.each(['Domain\na.example\n\nb.example', 'Our customers;\nDomain;\na.example;\nb.example;'])(
  'reads the one column of %j',
  (file) => {
    expect(parseCustomers(file).customers).toEqual([{ domain: 'a.example' }, { domain: 'b.example' }]);
  },
);

test('takes the best title for a field, and counts lines as an editor does', () => {
  expect(
    parseInvoicedSeats('Title\n\nName,Company Name,Qty,Note\nAl,Birch,1,"two\nlines"\nBo,Cedar,2'),
  ).toEqual([
    { name: 'Birch', seats: 1, line: 4 },
    { name: 'Cedar', seats: 2, line: 6 },
  ]);
});

test.each([
  ['', /empty/],
  ['Name,Seats,seats\nBirch,1,2', /line 1 .*"Seats"/],
  ['Name,Seats\nBirch,1,200', /line 2 .*more cells/],
  ['Name,Seats\n"Birch,1', /line 2 .*quotation mark/],
  [`Name,Seats\n${'Birch,1\n'.repeat(1500)}"Birch,1`, /line 1502 .*quotation mark/],
  [Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\r', 'latin1'), /not text/],
])('refuses broken file %#, and says why', (file, cause) => {
  expect(() => parseInvoicedSeats(file)).toThrow(cause);
});

test.each(['utf8', 'latin1'])('finds %s when the only accent is on the last line', (encoding) => {
  const file = Buffer.from(`Name,Qty\n${'Birch and Cedar Holdings,1\n'.repeat(12_000)}Café,1\n`, encoding);
  expect(values(file).at(-1).name).toBe('Café');
});

test.each([',', ';', '\t'])('a file that toCsv wrote with %j reads back to the same values', (delimiter) => {
  const names = [
    '=Sum',
    '3.10',
    'MAR1',
    '007',
    'a;=1+1',
    'a, -b',
    "'t Hooft",
    "'=quoted",
    '+Plus',
    'A "B"; C',
  ];
  const saved = (records) => Buffer.from(toCsv(records, { delimiter }));

  const lines = names.map((name, n) => ({ name, product: name, seats: n - 2.5 }));
  expect(values(saved(lines), { products: names })).toEqual(lines);
  const users = names.map((name, n) => ({ email: `${'+-u'[n % 3]}${n}@acme.example`, name }));
  expect(parseRoster(saved(users)).users).toEqual(users);
  const customers = names.map((companyName, n) => ({
    domain: `c${n}.example`,
    companyName,
    admins: ['+it@acme.example', 'b@acme.example'],
    subscribed: n > 4,
    overCapacityAllowance: 0.125,
  }));
  expect(parseCustomers(saved(customers)).customers).toEqual(customers);
});
