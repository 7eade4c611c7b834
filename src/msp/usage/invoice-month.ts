import { lastDayOf, monthPlus } from '../../dates/months.js';
import { type Message, option, words } from '../../errors/words.js';
import { refuse } from '../../table/source.js';
import { DAY_FIELDS, type InvoicedSeats, type LineDates } from './invoiced-seats.js';
import type { UsageRow } from './usage-row.js';

const MAX_MONTHS_NAMED = 36;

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

const linesText = (count: number): string => `${count} ${count === 1 ? 'line' : 'lines'}`;

/** Which lines count under one reading of the dates. `counts` is absent if their months allow no choice. */
function choose(dates: readonly LineDates[], month: string, chosen: string | undefined) {
  const months = dates.flatMap((line) => (!hasPeriod(line) && line.date?.slice(0, 7)) || []);
  const present = [...new Set(months)].sort();
  const allowed = chosen ? [chosen] : present.length === 1 ? [month, monthPlus(month, 1)] : [];
  const dated = allowed.find((name) => present.includes(name));
  const belongs = (line: LineDates): boolean =>
    hasPeriod(line) ? overlaps(line, month) : !line.date || line.date.slice(0, 7) === dated;
  const counts = dated || present.length === 0 ? dates.map(belongs) : undefined;
  const linesIn = (name: string): string =>
    `${linesText(months.filter((each) => each === name).length)} in ${name}`;
  return { counts, dated, found: present.slice(0, MAX_MONTHS_NAMED).map(linesIn).join(', ') };
}

const either = (texts: (string | false | undefined)[], or: string): string =>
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

  const { counts, dated, found } = choose(invoiced, month, chosen);
  const dayFirst = invoiced.map((line) => line.ifDayFirst ?? line);
  const swapped = choose(dayFirst, month, chosen);
  if (String(counts) !== String(swapped.counts)) {
    const line = invoiced.find(({ ifDayFirst }) => ifDayFirst);
    const field = DAY_FIELDS.find((key) => line?.[key] !== line?.ifDayFirst?.[key]) ?? 'date';
    const example = `${line?.[field]} or ${line?.ifDayFirst?.[field]} on line ${line?.line}`;
    const cure = words`Set ${option('dateOrder', 'mdy')} if the month comes first, or ${option('dateOrder', 'dmy')}`;
    stop(words`has dates whose day and month could be swapped, such as ${example}. ${cure}`);
  }
  if (!counts) {
    const fault = chosen
      ? `has no line dated in ${chosen}`
      : `is not all of ${month}, or all of the next month`;
    const months = either([found, swapped.found], ' or, with the day first, ');
    stop(
      words`${fault}. It has ${months}. Choose the month that bills ${month} with ${option('invoiceMonth')}`,
    );
  }

  const lines = invoiced.filter((_, at) => counts[at]);
  const byDate = dated && `dated in ${either([dated, swapped.dated], ' or ')}`;
  const note = `Counted the lines ${either([invoiced.some(hasPeriod) && `for a period in ${month}`, byDate], ', and those ')}.`;
  if (lines.length === invoiced.length) return { lines, note };
  // Among several months, a line with no date could be of any.
  const doubted = (line: InvoicedSeats) => ({ ...line, seats: null, note: `Line ${line.line} has no date.` });
  return {
    lines: lines.map((line) => (isDated(line) ? line : doubted(line))),
    note: `${note} Left out ${linesText(invoiced.length - lines.length)} of other months.`,
  };
}
