import { expect, test, vi } from 'vitest';
import { parseInvoicedSeats } from 'workspace-security-sdk/msp';

const parse = (lines, options) => parseInvoicedSeats(Buffer.from(lines.join('\r\n')), options);
const brief = (records) => records.map(({ name, product, seats }) => [name, product, seats]);

test.each([
  [
    'Xero',
    [
      '*ContactName,EmailAddress,*InvoiceNumber,InventoryItemCode,*Description,*Quantity,*UnitAmount,Status',
      'Alder,pay@books.example,INV-1,SEC,Security,12.0000,4.5000,Paid',
      'Alder,pay@books.example,INV-2,SEC,Security,12.0000,4.5000,Voided',
      'Total Care,,INV-3,SEC,Security,3.0000,4.5000,Awaiting Payment',
    ],
  ],
  [
    "QuickBooks' invoice file",
    [
      '*InvoiceNo,*Customer,Item(Product/Service),ItemQuantity,ItemRate',
      '1,Alder,SEC,12,4.5',
      '2,Total Care,SEC,3,4.5',
      'Printed on 1 December',
    ],
  ],
  [
    "QuickBooks' Sales by Customer Detail",
    [
      'Our Firm',
      'Sales by Customer Detail',
      'November 2026',
      '',
      ',Date,Transaction Type,Num,Product/Service,Memo/Description,Qty,Sales Price,Amount,Balance',
      'Alder,,,,,,,,,',
      ',11/30/2026,Invoice,1,SEC,,12.00,4.50,54.00,54.00',
      'Total for Alder,,,,,,12.00,,$54.00,',
      'Total Care,,,,,,,,,',
      ',11/30/2026,Invoice,2,SEC,,3.00,4.50,13.50,13.50',
      'Total for Total Care,,,,,,3.00,,$13.50,',
      'TOTAL,,,,,,15.00,,$67.50,',
      '"Tuesday, December 1, 2026 - Accrual Basis"',
    ],
  ],
  [
    'a report under product headings',
    [
      'Sales by product',
      ',Date,Transaction type,Customer full name,Quantity,Amount',
      'SEC,,,,,',
      ',11/30/2026,Invoice,Alder,12.00,54.00',
      ',11/30/2026,Estimate,Alder,30.00,135.00',
      ',11/30/2026,Invoice,Total Care,3.00,13.50',
      'Total SEC,,,,15.00,67.50',
      'TOTAL,,,,15.00,67.50',
    ],
  ],
  [
    'a list of subscriptions',
    [
      'Customer Name,Plan,Quantity,subscriptionState,Billing City,Billing State',
      'Alder,SEC,12,active,Austin,Texas',
      'Birch,SEC,5,trialing,,',
      'Cedar,SEC,5,canceled,,',
      'Total Care,SEC,3,past_due,,',
    ],
  ],
  [
    'invoices with a status and a column of yes and no',
    [
      'Client,Item Name,Qty,Invoice Status,Is Voided,State',
      'Alder,SEC,12,Closed,no,TX',
      'Alder,SEC,n/a,Draft,no,TX',
      'Birch,SEC,5,Void,no,CA',
      'Cedar,SEC,5,Sent,yes,',
      'Total Care,SEC,3,Overdue,,ON',
    ],
  ],
  [
    "ConnectWise's additions",
    [
      'Product ID,Agreement Name,Company Name,Addition Status,Quantity',
      'SEC,Managed,Alder,Active,12.00',
      'SEC,Managed,Alder,Cancelled,9.00',
      'SEC,Managed,Total Care,Active,3.00',
      'Total,,,,24.00',
    ],
  ],
])('reads %s', (_, lines) => {
  expect(brief(parse(lines))).toEqual([
    ['Alder', 'SEC', 12],
    ['Total Care', 'SEC', 3],
  ]);
});

test('takes other titles, and keeps only the chosen products', () => {
  const text = 'Kunde;Domain;Artikel;Menge\nMüller;m.example;Schutz;1.200\nMüller;m.example;Arbeit;1:30\n';
  const columns = { name: 'Kunde', product: 'Artikel', seats: 'Menge' };
  expect(
    parseInvoicedSeats(Buffer.from(text, 'latin1'), { columns, products: ['schutz'], decimalMark: ',' }),
  ).toEqual([{ name: 'Müller', domain: 'm.example', product: 'Schutz', seats: 1200, line: 2 }]);
});

const quantity = (cell, options) => parse(['Customer,Seats', `Alder,"${cell}"`], options)[0].seats;

test.each([
  ['', null],
  ['0', 0],
  ['12,00', 12],
  ['１２', 12],
  ['2.5', 2.5],
  ['0.125', 0.125],
  ['1,234.00', 1234],
  ['1.234,00', 1234],
  ['1\u202F234', 1234],
  ["1'234", 1234],
  ['-3', -3],
  ['(3)', -3],
  ["'12", 12],
])('the quantity %j is %j', (cell, seats) => {
  expect(quantity(cell)).toBe(seats);
});

test.each(['1.234', '1,234', '12.000'])('%s is refused until the decimal mark is given', (cell) => {
  expect(() => quantity(cell)).toThrow(/line 2 .*decimalMark/);
  const readings = ['.', ','].map((decimalMark) => quantity(cell, { decimalMark }));
  expect(readings).toEqual([cell.replace(',', ''), cell.replace('.', '').replace(',', '.')].map(Number));
});

test.each(['n/a', '12 users', '$12', '1,2,3', '1e3', '-', '9'.repeat(400)])('%j is not a number', (cell) => {
  expect(() => quantity(cell)).toThrow(/line 2 .*columns: /);
});

test('a credit counts only where its quantity says so', () => {
  const records = parse(['Customer,Transaction Type,Qty', 'Alder,Credit Memo,-2', 'Alder,Credit Memo,2']);
  expect(records.map(({ seats }) => seats)).toEqual([-2, null]);
});

test.each([
  ['Credit Note Number', 'CN-1'],
  ['Credit Memo Date', '2026-11-03'],
  ['Unit Price', '-4.50'],
  ['Amount', '($9.00)'],
])('a line with %s %s is a credit', (title, value) => {
  const records = parse([`Customer,Qty,${title}`, `Alder,2,${value}`, `Alder,-2,${value}`, 'Alder,2,0.00']);
  expect(records.map(({ seats }) => seats)).toEqual([null, -2, 2]);
  expect(records[0].note).toContain(value);
});

const DISPUTED = ['Customer,Qty,Payment state,Type', 'Alder,2,Disputed,Invoice', 'Birch,3,Paid,Accrual'];
const seatsIn = (lines, options) => parse(lines, options).map(({ seats }) => seats);

test('a status or type that is not known gives no figure, and a note with the value', () => {
  expect(parse(DISPUTED)).toMatchObject([
    { seats: null, note: expect.stringContaining('Disputed') },
    { seats: null, note: expect.stringContaining('Accrual') },
  ]);
});

test.each([
  [{ countStatuses: ['disputed', 'ACCRUAL'] }, [2, 3]],
  [{ skipStatuses: ['Disputed'] }, [null]],
  [{ skipStatuses: ['Paid'] }, [null]],
  [{ columns: { status: '', type: '' } }, [2, 3]],
  [{ columns: { product: 'Type' }, products: ['Invoice', 'Accrual'] }, [null, 3]],
])('%j settles it', (options, seats) => {
  expect(seatsIn(DISPUTED, options)).toEqual(seats);
});

test('a status and a type can have any title, and the chosen status is the only one', () => {
  const lines = [
    'Customer,Qty,Stand,Art,Sync status',
    'A,1,Void,,',
    'B,2,Paid,Quote,',
    'C,3,Paid,Invoice,Queued',
  ];
  expect(seatsIn(lines, { columns: { status: 'Stand', type: 'Art' } })).toEqual([3]);
});

test('a word about something else than the line does not drop it', () => {
  expect(seatsIn(['Customer,Qty,Card status', 'Alder,2,Expired'])).toEqual([null]);
});

test('a product is chosen by its code or by its name, even if all its lines are void', () => {
  const lines = [
    'Customer,Qty,SKU,Item Name,Status',
    'A,1,S-1,Security,',
    'A,2,,Backup,',
    'A,3,M-1,Mail,Void',
  ];
  const chosen = ['s-1', 'security.', 'Ｂackup', 'Mail'].map((name) => seatsIn(lines, { products: [name] }));
  expect(chosen).toEqual([[1], [1], [2], []]);
});

test.each([
  ['A,1,Security', 'B,2,Backup', /Security, Backup.*products/],
  ['A,1,Security', 'B,2,', /Security, \(no product\).*products/],
])('the lines %s and %s need a product chosen', (first, second, facts) => {
  const lines = ['Customer,Qty,Item', first, second];
  expect(() => parse(lines)).toThrow(facts);
  expect(seatsIn(lines, { products: ['Security'] })).toEqual([1]);
});

test("an invoice's later lines take its customer, date and status, by its number", () => {
  const lines = [
    'Invoice #,Customer,Date,Status,Item,Qty',
    '7,Alder,2026-11-30,Paid,Backup,1',
    '8,Birch,2026-10-31,Void,SEC,2',
    '7,,,,SEC,3',
    '8,,,,SEC,4',
    '7,Alder,,,SEC,5',
    '9,,,,SEC,6',
  ];
  expect(parse(lines, { products: ['SEC'] }).map(({ name, date, seats }) => [name, date, seats])).toEqual([
    ['Alder', '2026-11-30', 3],
    ['Alder', '2026-11-30', 5],
    [undefined, undefined, 6],
  ]);
});

test.each(['Tenant domain', 'Domäne', 'Nom de domaine'])('%s is a domain', (title) => {
  expect(parse([`${title},Qty`, 'a.example,1'])).toMatchObject([{ domain: 'a.example' }]);
});

test('headings choose a product, unless they only repeat the customer', () => {
  const lines = [',Customer,Qty', 'Backup,,', ',Alder,1', 'Total for Backup,,1', 'Security,,', ',Alder,2'];
  expect(seatsIn(lines, { products: ['Security'] })).toEqual([2]);
  expect(brief(parse([',Customer,Qty', 'Alder,,', ',Alder,1']))).toEqual([['Alder', undefined, 1]]);
});

test('onRead gets the columns, and accounts for every line', () => {
  const onRead = vi.fn();
  const lines = [
    'November',
    'Client,Plan,Units,Invoice status',
    'A,SEC,1,Paid',
    'A,SEC,1,Void',
    'B,SEC,1,Void',
  ];
  lines.push('C,SEC,1,On hold', 'D,SEC,1,ON HOLD', 'D,Backup,1,Odd', 'Total,,6,');
  parse(lines, { products: ['SEC'], onRead });
  const [[reading]] = onRead.mock.calls;
  expect(reading).toEqual({
    columns: { name: ['Client'], seats: ['Units'], product: ['Plan'], status: ['Invoice status'] },
    used: 3,
    leftOut: { 'above the header': 1, void: 2, 'of another product': 1, total: 1 },
    unknownValues: [{ column: 'Invoice status', value: 'On hold', count: 2 }],
  });
  expect(String(reading)).toMatch(/"Units".*2 void/);
});

test.each([
  [['Customer,Amount', 'Alder,3'], {}, /"Seats".*Customer, Amount.*seats:/],
  [['Kunde,Seats', 'Alder,3'], {}, /"Customer".*name:/],
  [['Kunde,Seats,,', 'Alder,3,,'], {}, /"Customer".*name:/],
  [['Customer,Seats,Seats', 'Alder,3,4'], {}, /"Seats".*seats:/],
  [['Customer,Seats', 'Alder,3'], { columns: { domain: 'Site' } }, /"Site".*domain:/],
  [['Customer,Seats', 'Alder,3'], { columns: { status: 'Stand' } }, /"Stand".*status:/],
  [['Customer,Seats', 'Alder,3'], { columns: { product: 'Seats' } }, /seats:/],
  [['Customer,Seats', 'Alder,3'], { products: ['SEC'] }, /"Product".*product:/],
  [['Customer,Item,Seats', 'Alder,SEC,3'], { products: ['SEK'] }, /products.*SEC.*product:/],
])('refuses %j with %j, and names the option', (lines, options, facts) => {
  expect(() => parse(lines, options)).toThrow(facts);
  expect(() => parse(lines, options)).toThrow('columns: {');
});
