import { lastDayOf } from '../../dates/months.js';
import { type DateOrder, dayIn, monthOnlyIn } from '../../dates/read-date.js';
import { option, words } from '../../errors/words.js';
import { clip } from '../../schema/validation.js';
import { NO_DATE } from '../../table/checks.js';
import { refuse } from '../../table/source.js';
import { DATE_FIELDS, INVOICES, type InvoiceTable } from './invoice-table.js';
import { DAY_FIELDS, type InvoicedSeats, type LineDates } from './invoiced-seats.js';

/** A "Billing Period" may say how often, and not when. */
const FREQUENCY = /^(\d+ )?(month|quarter|year|annual|one[- ]?time|once|monat|jähr|mensuel|annuel)\p{L}*$/iu;
const RANGE = / (?:-|to|through|bis|au) | ?[–—] ?|(?<=[./]\d*)-(?=\d\d?[./])/;

/** A row's dates, as they are written. */
export function dateCellsOf({ columns }: InvoiceTable, cells: string[]): LineDates {
  const [date, from, to, period] = DATE_FIELDS.map((field) => {
    const cell = cells[columns[field][0] ?? -1];
    return cell && !NO_DATE.test(cell) && !FREQUENCY.test(cell) ? cell : undefined;
  });
  const [start, end] = period && !(from && to) ? boundsOf(period) : [from, to];
  return { ...(date && { date }), ...(start && { start }), ...(end && { end }) };
}

/** The same lines, with each written date as a day. `orders` are those that the file's dates can be in. */
export function withDays(lines: InvoicedSeats[], orders: DateOrder[]): InvoicedSeats[] {
  if (orders.length === 0)
    refuse(INVOICES, 'has dates with the day first and dates with the month first. Write them all one way');
  const readings = orders.map((order) => lines.map((line) => daysOf(line, order)));
  const [first, second] = readings.filter((reading) => !reading.some(isBackwards));
  if (!first) {
    const { line } = lines[readings[0]?.findIndex(isBackwards) ?? 0] ?? {};
    refuse(INVOICES, 'has a period that ends before it starts. Fix its dates', `line ${line}`);
  }
  return lines.map((line, at) => {
    const [days, other] = [first[at], second?.[at]];
    const differs = other && DAY_FIELDS.some((field) => other[field] !== days?.[field]);
    return { ...line, ...days, ...(differs && { ifDayFirst: other }) };
  });
}

function boundsOf(period: string): string[] {
  const [start = '', end = start] = period.split(RANGE);
  // "Nov 1 - Nov 30, 2026" gives its year once.
  const year = /^(\p{L}+\.? \d\d?|\d\d?[./ ]+(\d\d?|\p{L}+)\.?)$/u.test(start) && /\d{4}/.exec(end);
  return [year ? `${start} ${year}` : start, end];
}

const isBackwards = ({ start, end }: LineDates): boolean => Boolean(start && end && end < start);

function daysOf(line: InvoicedSeats, order: DateOrder): LineDates {
  const days: LineDates = {};
  for (const field of DAY_FIELDS) {
    const cell = line[field];
    if (!cell) continue;
    const day = dayIn(cell, order);
    const month = day ? undefined : monthOnlyIn(cell);
    days[field] = month ? (field === 'end' ? lastDayOf(month) : `${month}-01`) : day;
    if (days[field]) continue;
    const none = option('columns', field === 'date' ? { date: '' } : { start: '', end: '', period: '' });
    const cure = words`Write it as 2026-11-30, check ${option('dateOrder')}, or leave such dates out with ${none}`;
    refuse(
      INVOICES,
      words`has "${clip(cell, 40)}", which cannot be read as a date. ${cure}`,
      `line ${line.line}`,
    );
  }
  return days;
}
