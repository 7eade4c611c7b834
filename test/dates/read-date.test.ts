import { expect, test } from 'vitest';
import { dateOrdersOf, daysIn, monthOnlyIn } from '../../src/dates/read-date.js';

test.each([
  ...[
    '2026-03-31',
    '2026/3/31',
    '20260331',
    '2026-Mar-31',
    '46112',
    '46112.75',
    '1774915200',
    '1774915200000',
  ],
  ...['31/03/2026', '3/31/26', '31.03.26', '31. 3. 2026', '31-03-2026', '31-Mar-26', '31MAR2026'],
  ...['March 31st, 2026', 'Tuesday, March 31, 2026', '31. März 2026', '31. Mrz 26', '31 mars 2026'],
  ...['2026-03-31T23:30:00.000-08:00', '2026-03-31T00:00:00Z', '2026-03-31 23:30:00 UTC'],
  ...['3/31/2026 12:00:00 AM', '31.03.2026, 23:30', 'Mar 31, 2026 at 4:05 p.m.'],
])('%s is the last day of March', (cell) => {
  expect(daysIn(cell)).toEqual(['2026-03-31']);
});

test.each([
  ['01/02/2026', ['2026-01-02', '2026-02-01']],
  ['02/02/2026', ['2026-02-02']],
  ['01.02.2026', ['2026-02-01']],
  ['1er déc. 2026', ['2026-12-01']],
  ['3 Sept 2026', ['2026-09-03']],
  ['3. Okt. 2026', ['2026-10-03']],
  ['31/12/9999', ['9999-12-31']],
])('%s can mean %j', (cell, days) => {
  expect(daysIn(cell)).toEqual(days);
});

test.each(['', 'soon', 'Net 30', '31/11/2026', '2026-02-30', '13/13/2026', '30/11/202', 'Nov 2026', '42'])(
  '%j is no day',
  (cell) => expect(daysIn(cell)).toEqual([]),
);

test.each(['2026-12', '12/2026', 'Dec-26', 'Dezember 2026', 'décembre 2026'])('%s is a month', (cell) => {
  expect(monthOnlyIn(cell)).toBe('2026-12');
});

test.each([
  [['01/02/2026', '2026-11-30', 'n/a'], 'mdy dmy'],
  [['01/02/2026', '30/11/2026'], 'dmy'],
  [['01.02.2026', '11.30.2026'], 'mdy'],
  [['11/30/2026', '30/11/2026'], ''],
])('the dates %j can be in the orders %j', (cells, orders) => {
  expect(dateOrdersOf(cells).join(' ')).toBe(orders);
});
