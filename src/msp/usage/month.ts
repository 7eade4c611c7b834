import { DateTime } from 'luxon';
import { lastDayOf, monthPlus } from '../../dates/months.js';

/** A calendar month in one zone, in epoch milliseconds: `start` is in it, and `end` is not. */
export interface Month {
  /** Such as `2026-11`. */
  name: string;
  start: number;
  end: number;
  days: { date: string; start: number }[];
}

/** `given` is a month's name, or `last` for the latest that is over. */
export function monthIn(given: string, zone: string): Month {
  const thisMonth = String(DateTime.now().setZone(zone).toISODate()).slice(0, 7);
  const name = given === 'last' ? monthPlus(thisMonth, -1) : given;
  // When clocks go back, a day can have two midnights.
  const startOf = (date: string): number =>
    Math.min(...DateTime.fromISO(date, { zone }).getPossibleOffsets().map(Number));
  const days = Array.from({ length: Number(lastDayOf(name).slice(8)) }, (_, at) => {
    const date = `${name}-${String(at + 1).padStart(2, '0')}`;
    return { date, start: startOf(date) };
  });
  return { name, start: startOf(name), end: startOf(monthPlus(name, 1)), days };
}
