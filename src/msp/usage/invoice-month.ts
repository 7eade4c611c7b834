import { lastDayOf, monthPlus } from '../../dates/months.js';
import { type Message, option, words } from '../../errors/words.js';
import { clip } from '../../schema/validation.js';
import { refuse } from '../../table/source.js';
import type { InvoicedSeats, LineDates } from './invoiced-seats.js';
import type { UsageRow } from './usage-row.js';

function stop(message: Message): never {
  refuse({ operation: 'reconcileUsage', name: 'the invoice file' }, message);
}

const isDated = ({ date, start, end }: LineDates): boolean => Boolean(date || start || end);

/** With no invoice date, a period may be open at one end, as a running subscription's is. */
const hasPeriod = ({ date, start, end }: LineDates): boolean => Boolean(date ? start && end : start || end);

/** Many systems end October's period on 1 November, so ending on the first is no overlap. */
const overlaps = ({ start = '', end = '9999' }: LineDates, month: string): boolean =>
  start <= lastDayOf(month) && (end > `${month}-01` || start === `${month}-01`);

/** Lines that bill the same seats again all overlap the month, but their sum means nothing. */
export function whyPeriodsClash(lines: LineDates[]): string | undefined {
  const periods = lines.flatMap(({ date, start, end }) =>
    start && end && start < end ? { date, start, end } : [],
  );
  const firstEnd = periods.map(({ end }) => end).sort()[0] ?? '';
  if (periods.some(({ start }) => start >= firstEnd))
    return 'Its lines are for periods that follow each other. Keep one.';
  // A contract's term may stand on each month's invoice.
  const terms = periods.filter(({ start, end }) => end.slice(0, 7) > monthPlus(start.slice(0, 7), 1));
  const invoiced = new Set(terms.map(({ date, start, end }) => `${start} ${end} ${date?.slice(0, 7)}`));
  if (invoiced.size > new Set(terms.map(({ start, end }) => `${start} ${end}`)).size)
    return 'Its lines are for one long period, and were invoiced in different months. Keep one month.';
  return undefined;
}

/** What one reading of the dates gives. */
interface Choice {
  /** For each line. Absent if the invoice dates fit no month that may be taken. */
  counts: boolean[] | undefined;
  /** Of the lines that go by their invoice date. */
  invoiceMonth: string | undefined;
  linesByMonth: string;
}

function choose(dates: LineDates[], month: string, chosen: string | undefined): Choice {
  const byMonth = new Map<string, number>();
  for (const line of dates) {
    const name = !hasPeriod(line) && line.date?.slice(0, 7);
    if (name) byMonth.set(name, (byMonth.get(name) ?? 0) + 1);
  }
  const allowed = chosen ? [chosen] : byMonth.size === 1 ? [month, monthPlus(month, 1)] : [];
  const invoiceMonth = allowed.find((name) => byMonth.has(name));
  const belongs = (line: LineDates): boolean =>
    hasPeriod(line) ? overlaps(line, month) : !line.date || line.date.slice(0, 7) === invoiceMonth;
  const listed = [...byMonth].sort().map(([name, count]) => `${linesText(count)} in ${name}`);
  return {
    counts: invoiceMonth || byMonth.size === 0 ? dates.map(belongs) : undefined,
    invoiceMonth,
    linesByMonth: clip(listed.join(', '), 500),
  };
}

const linesText = (count: number): string => `${count} ${count === 1 ? 'line' : 'lines'}`;

const either = (texts: (string | undefined)[], or: string): string =>
  [...new Set(texts)].filter(Boolean).join(or);

/** The lines that bill the month of `rows`, and a sentence on how they were chosen. It throws rather than guess. */
export function linesOfMonth(
  invoiced: readonly InvoicedSeats[],
  rows: readonly UsageRow[],
  chosen: string | undefined,
): { lines: readonly InvoicedSeats[]; note: string } {
  if (!invoiced.some(isDated)) {
    if (chosen)
      stop(words`has no dates for ${option('invoiceMonth')}. Set ${option('columns', { date: 'TITLE' })}`);
    return { lines: invoiced, note: 'No line has a date, so all were counted.' };
  }
  if (rows.length === 0) return { lines: invoiced, note: 'There is no customer to compare with.' };
  const [month, otherMonth] = new Set(rows.map((row) => row.month));
  if (!month || otherMonth)
    stop("has dates, and the rows are not of one known month. Pass one new report's rows");

  const monthFirst = choose([...invoiced], month, chosen);
  const dayFirst = choose(
    invoiced.map((line) => line.ifDayFirst ?? line),
    month,
    chosen,
  );
  if (String(monthFirst.counts) !== String(dayFirst.counts)) {
    const example = invoiced.find(({ ifDayFirst }) => ifDayFirst);
    const field =
      (['date', 'start', 'end'] as const).find((key) => example?.[key] !== example?.ifDayFirst?.[key]) ??
      'date';
    const doubt = `${example?.[field]} or ${example?.ifDayFirst?.[field]} on line ${example?.line}`;
    const cure = words`Set ${option('dateOrder', 'mdy')} if the month comes first, or ${option('dateOrder', 'dmy')}`;
    stop(words`has dates whose day and month could be swapped, such as ${doubt}. ${cure}`);
  }
  const { counts } = monthFirst;
  if (!counts) {
    const found = either([monthFirst.linesByMonth, dayFirst.linesByMonth], ' or, with the day first, ');
    const expected = chosen
      ? `has no line dated in ${chosen}`
      : `is not all of ${month}, or all of the next month`;
    stop(
      words`${expected}. It has ${found}. Choose the month that bills ${month} with ${option('invoiceMonth')}`,
    );
  }

  const lines = invoiced.filter((_, at) => counts[at]);
  const leftOut = invoiced.length - lines.length;
  const dated = either([monthFirst.invoiceMonth, dayFirst.invoiceMonth], ' or ');
  const taken = [invoiced.some(hasPeriod) ? `for a period in ${month}` : '', dated && `dated in ${dated}`];
  return {
    // Among several months, a line with no date could be of any.
    lines: lines.map((line) =>
      leftOut > 0 && !isDated(line) ? { ...line, seats: null, note: `Line ${line.line} has no date.` } : line,
    ),
    note: `Counted the lines ${either(taken, ', and those ')}.${leftOut > 0 ? ` Left out ${linesText(leftOut)} of other months.` : ''}`,
  };
}
