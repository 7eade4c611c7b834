import { monthPlus } from '../../dates/months.js';
import { DAY_MS } from '../../platform/time.js';

/** A calendar month in one zone, in epoch milliseconds: `start` is in it, and `end` is not. */
export interface Month {
  /** Such as `2026-11`. */
  name: string;
  start: number;
  end: number;
  dayStarts: number[];
}

const offsetFormat = (timeZone: string): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(offsetFormat(timeZone));
  } catch {
    return false;
  }
}

/** Uses only `Intl` and UTC arithmetic, because a `Date`'s local methods go through the host's zone. */
export function monthIn(name: string, timeZone: string): Month {
  const format = offsetFormat(timeZone);
  const offsetAt = (time: number): number =>
    -Date.parse(`1970-01-01T00:00${/[+-]\d\d:\d\d/.exec(format.format(time)) ?? 'Z'}`);

  // When clocks change, a day has two midnights or none. It starts when they first show its date.
  const dayStart = (utcMidnight: number): number => {
    const candidates = [-DAY_MS, DAY_MS].map((shift) => utcMidnight - offsetAt(utcMidnight + shift));
    return Math.min(...candidates.filter((time) => time + offsetAt(time) >= utcMidnight));
  };

  const first = Date.parse(`${name}-01T00:00Z`);
  const next = Date.parse(monthPlus(name, 1));
  const dayStarts = Array.from({ length: (next - first) / DAY_MS }, (_, day) =>
    dayStart(first + day * DAY_MS),
  );
  return { name, start: dayStart(first), end: dayStart(next), dayStarts };
}

/** The latest month that is over in this zone. */
export function lastMonth(timeZone: string): string {
  const format = new Intl.DateTimeFormat('en-US', { timeZone, year: 'numeric', month: '2-digit' });
  const [month, year] = format.format(Date.now()).split('/');
  return monthPlus(`${year}-${month}`, -1);
}

/** The day of the month, from 1, of a time within it. */
export const dayOf = ({ dayStarts }: Month, time: number): number =>
  dayStarts.findLastIndex((start) => start <= time) + 1;

export const dateOf = ({ name }: Month, day: number): string => `${name}-${String(day).padStart(2, '0')}`;
