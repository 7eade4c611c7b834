import { expect, test } from 'vitest';
import { parseInvoicedSeats, reconcileUsage } from 'workspace-security-sdk/msp';

const rows = [{ workspaceId: 'a', name: 'Alder', status: 'ok', protectedUsers: 3, month: '2026-11' }];

/** The lines are for 1, 2, 4 and 8 seats, so that their sum shows which were counted. */
function reconcile(titles, dates, { invoiceMonth, ...options } = {}) {
  const lines = dates.map((cells, at) => `Alder;SEC;${2 ** at};${cells}`);
  const file = [`Customer;Item;Qty;${titles}`, ...lines].join('\n');
  return reconcileUsage(rows, parseInvoicedSeats(file, options), { invoiceMonth });
}
const seats = (...given) => reconcile(...given)[0].invoiced;

test.each([
  [['2026-11-01', '2026-11-30'], '2026-11'],
  [['12/01/2026', '12/31/2026'], '2026-12'],
  [['01.12.2026', '2. Dez. 2026'], '2026-12'],
  [['11/12/2026', '11/12/2026 09:00'], '2026-11 or 2026-12'],
  [['2026-11-30', ''], '2026-11'],
])('invoices dated %j are taken as those of %s', (dates, month) => {
  const result = reconcile('Invoice Date', dates);
  expect([result.ok, result.note]).toEqual([true, expect.stringContaining(month)]);
});

test.each([
  [['2026-10-31'], /1 line in 2026-10/],
  [['2027-01-01'], /1 line in 2027-01/],
  [['2026-11-30', '2026-10-31', '2026-10-02'], /2 lines in 2026-10, 1 line in 2026-11/],
  [['2026-11-30', '2026-12-01'], /1 line in 2026-11, 1 line in 2026-12/],
  [['03/04/2026'], /2026-03.*2026-04/],
])('invoices dated %j are refused, with their lines by month', (dates, facts) => {
  expect(() => seats('Date', dates)).toThrow(facts);
  expect(() => seats('Date', dates)).toThrow('invoiceMonth');
});

test('invoiceMonth chooses, but not a month with no line, or in a file with no dates', () => {
  const dates = ['2026-10-31', '2026-11-30'];
  expect(['2026-10', '2026-11'].map((invoiceMonth) => seats('Date', dates, { invoiceMonth }))).toEqual([
    1, 2,
  ]);
  expect(() => seats('Date', dates, { invoiceMonth: '2026-12' })).toThrow('no line dated in 2026-12');
  expect(() => seats('Due Date', dates, { invoiceMonth: '2026-11', columns: { date: '' } })).toThrow(
    'no dates',
  );
});

test('among several months, a line with no date is unknown', () => {
  const [alder] = reconcile('Date', ['2026-10-31', '2026-11-30', ''], { invoiceMonth: '2026-11' });
  expect(alder).toMatchObject({ status: 'unknown', note: expect.stringContaining('Line 4') });
});

test.each([
  ['Date;Start Date;End Date', '2026-11-02;2026-10-01;2026-10-31', '2026-10-25;2026-11-01;2026-11-30'],
  ['Period Start;Period End', '2026-10-01;2026-11-01', '2026-11-01;2026-12-01'],
  ['Service Start Date;Service End Date', '2026-12-01;2027-11-30', '2025-11-16;2026-11-15'],
  ['Start Date;End Date', '2024-01-01;2026-10-31', '2024-01-01;'],
  ['Date;Service Date', '2026-11-30;2026-10-31', '2026-09-30;2026-11-01'],
  ['Billing Period Start', '2026-10-01', '2026-11-01'],
  ['Leistungszeitraum', '01.10.2026-31.10.2026', '01.11. – 30.11.2026'],
  ['Billing Period', 'Oct 1 - Oct 31, 2026', 'Nov 1 - Nov 30, 2026'],
  ['Month', 'Oct-26', 'November 2026'],
])('under %s, %s is not November and %s is', (titles, ...dates) => {
  expect(seats(titles, dates)).toBe(2);
});

test.each([
  ['Date;Subscription Start Date;Subscription End Date', ';2026-01-01;2026-12-31'],
  ['Date;Billing Period', ';Monthly'],
  ['Date;Start Date', ';2024-03-01'],
])('under %s, the invoice date decides', (titles, rest) => {
  expect(seats(titles, [`2026-10-31${rest}`, `2026-11-30${rest}`], { invoiceMonth: '2026-11' })).toBe(2);
});

test('periods that follow each other are not added up, and an addition within one is', () => {
  const status = (...dates) => reconcile('Period Start;Period End', dates)[0].status;
  expect(status('2026-10-15;2026-11-14', '2026-11-15;2026-12-14')).toBe('ambiguous');
  expect(status('2026-11-01;2026-11-30', '2026-11-20;2026-11-30')).toBe('ok');
});

test("a contract's term on two months' invoices is not added up", () => {
  const status = (...dates) => reconcile('Date;Start Date;End Date', dates)[0].status;
  expect(status('2026-10-31;2026-01-01;2026-12-31', '2026-11-30;2026-01-01;2026-12-31')).toBe('ambiguous');
  expect(status('2026-01-01;2026-01-01;2026-12-31', '2026-06-10;2026-06-10;2026-12-31')).toBe('ok');
});

test('the order of day and month is asked for only where it changes the result', () => {
  expect(() => seats('Date', ['10/11/2026'])).toThrow(/2026-10-11 or 2026-11-10 on line 2.*dateOrder/);
  expect(seats('Date', ['10/11/2026'], { dateOrder: 'dmy' })).toBe(1);
  expect(() => seats('Date', ['10/11/2026'], { dateOrder: 'mdy' })).toThrow('1 line in 2026-10');
  expect(seats('Date;Period Start;Period End', ['10/11/2026;01/01/2026;12/12/2026'])).toBe(1);
});

test('a line that is left out still shows the order', () => {
  expect(seats('Date;Status', ['10/11/2026;Paid', '30/11/2026;Void'])).toBe(1);
});

test.each([
  ['Date', ['soon'], /line 2 .*"soon".*date: ''/],
  ['Date', ['2026-11-31'], /line 2 .*2026-11-31/],
  ['Period', ['Nov 15 - Nov 30'], /line 2 .*"Nov 15".*period: ''/],
  ['Date', ['30/11/2026', '11/30/2026'], /day first.*month first/],
  ['From;To', ['2026-11-30;2026-11-01'], /line 2 .*ends before/],
])('refuses the %s %j', (titles, dates, facts) => {
  expect(() => seats(titles, dates)).toThrow(facts);
});

test('dates can have any title, or be left unread', () => {
  expect(() => seats('Inv. Date', ['2026-10-31'])).toThrow('2026-10');
  expect(() => seats('Tag', ['2026-10-31'], { columns: { date: 'Tag' } })).toThrow('2026-10');
  expect(seats('Date', ['soon'], { columns: { date: '' } })).toBe(1);
});

test('dated lines are refused beside rows of no known month', () => {
  const saved = rows.map(({ month, ...row }) => row);
  expect(() => reconcileUsage(saved, [{ name: 'Alder', seats: 3, date: '2026-10-31' }])).toThrow('month');
});

test('dates under a title that is not known are refused until their column is chosen, or none', () => {
  const dates = ['2026-10-31', '30.11.2026'];
  expect(() => seats('Created', dates)).toThrow(/"Created".*date: 'Created'/);
  expect(seats('Created', dates, { columns: { date: 'Created' }, invoiceMonth: '2026-11' })).toBe(2);
  expect(seats('Created', dates, { columns: { date: '' } })).toBe(3);
  expect(seats('Amount', ['45000', '46000.50'])).toBe(3);
});
