import { DateTime } from 'luxon';
import { DAY_MS } from '../platform/time.js';

/** Which of day and month comes first in a date such as 01/02/2026. */
export type DateOrder = 'dmy' | 'mdy';

/** Those of the service's three regions. Only British English shortens September to "Sept". */
const LOCALES = ['en-US', 'en-GB', 'de', 'fr'];

const withNames = (...formats: string[]): string[] =>
  formats.flatMap((format) => [format, format.replace('MMM', 'MMMM')]);

// Each format is of a date's words and numbers alone, with one space between them.
const YEAR_FIRST = ['yyyy M d', 'yyyyMMdd'];
const IN_NUMBERS = { dmy: ['d M yy', ...YEAR_FIRST], mdy: ['M d yy', ...YEAR_FIRST] };
const IN_WORDS = withNames('d MMM yy', 'MMM d yy', 'yyyy MMM d');
const MONTHS = ['yyyy M', 'M yyyy', 'yyyyMM', ...withNames('MMM yy')];

const TIME = /(T|,? (at )?)\d\d?:\d\d(:[\d.]+)? ?([ap]\.?m\.?)? ?[a-z]{0,4} ?([+-][\d:]+)?$/i;
const WEEKDAY = /^\p{L}+\.?, (?=.*\p{L})/u;
const ORDINAL = /(?<=\d)(st|nd|rd|th|er)\b/i;
const MAX_LENGTH = 60;

/** A spreadsheet's day number, from 1954 to 2064. Day 25,569 is 1970-01-01. */
const SERIAL = /^[2-5]\d{4}([.,]\d+)?$/;
/** Unix time from 2001 to 2033, in seconds or milliseconds. */
const UNIX_TIME = /^1\d{9}(\d{3})?$/;

/** The day that a cell shows, such as `2026-11-30`. A time or a zone after it changes nothing. */
export function dayIn(cell: string, order: DateOrder): string | undefined {
  if (SERIAL.test(cell)) return utcDay((Number.parseInt(cell, 10) - 25_569) * DAY_MS);
  if (UNIX_TIME.test(cell)) return utcDay(Number(cell.padEnd(13, '0')));
  const text = partsOf(cell);
  return /\p{L}/u.test(text) ? parse(text, IN_WORDS, LOCALES) : parse(text, IN_NUMBERS[order], ['en-US']);
}

/** The month of a cell that has no day, such as `2026-11` for "Nov-26". */
export const monthOnlyIn = (cell: string): string | undefined =>
  // "Nov 26" is more likely a day with no year.
  /\d{4}|\p{L}\.?-\d\d$/u.test(cell) ? parse(partsOf(cell), MONTHS, LOCALES)?.slice(0, 7) : undefined;

/**
 * The orders that a file's dates can be in: one if some date shows it, as 30/11/2026 does, and none if they
 * contradict each other. Dates with dots have the day first, unless one shows otherwise.
 */
export function dateOrdersOf(cells: Iterable<string>): DateOrder[] {
  const orders = new Set<DateOrder>(['mdy', 'dmy']);
  let hasDots = false;
  for (const cell of cells) {
    const [dmy, mdy] = [dayIn(cell, 'dmy'), dayIn(cell, 'mdy')];
    if (dmy === mdy) continue;
    if (!dmy) orders.delete('dmy');
    if (!mdy) orders.delete('mdy');
    hasDots ||= /^\d\d?\./.test(cell);
  }
  return hasDots && orders.has('dmy') ? ['dmy'] : [...orders];
}

/** Every day that a cell can mean: none for other text, and two for 01/02/2026. */
export const daysIn = (cell: string, orders = dateOrdersOf([cell])): string[] => [
  ...new Set(orders.flatMap((order) => dayIn(cell, order) ?? [])),
];

const utcDay = (time: number): string => new Date(time).toJSON().slice(0, 10);

function partsOf(cell: string): string {
  if (cell.length > MAX_LENGTH) return '';
  const date = cell.replace(TIME, '').replace(WEEKDAY, '').replace(ORDINAL, '');
  // German Excel has its own abbreviation of March.
  const parts = date.replace(/mrz/i, 'März').match(/\p{L}+|\d+/gu) ?? [];
  return parts.length <= 3 && /\d/.test(date) ? parts.join(' ') : '';
}

/** A long file repeats few dates, and reading one takes a tenth of a millisecond. */
const known = new Map<string, string | undefined>();
const MAX_KNOWN = 50_000;

function parse(text: string, formats: string[], locales: string[]): string | undefined {
  const key = `${formats[0]}:${text}`;
  if (!text || known.has(key)) return known.get(key);
  let day: string | undefined;
  for (const locale of locales) for (const format of formats) day ??= parseAs(text, format, locale);
  if (known.size === MAX_KNOWN) known.clear();
  known.set(key, day);
  return day;
}

function parseAs(text: string, format: string, locale: string): string | undefined {
  try {
    const date = DateTime.fromFormat(text, format, { locale, zone: 'utc' });
    return date.isValid && date.year >= 1000 ? date.toISODate() : undefined;
  } catch {
    // The user's program may share luxon, and have set throwOnInvalid.
    return undefined;
  }
}
