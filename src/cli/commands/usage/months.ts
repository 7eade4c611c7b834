import { BadInput } from '../../errors.js';

/** Day 0 is the last day of the month before. */
export const monthBefore = (month: string): string =>
  new Date(new Date(month).setUTCDate(0)).toJSON().slice(0, 7);

/** The month before the one that a calendar in this zone shows now. */
export function lastMonth(timeZone: string): string {
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, year: 'numeric', month: '2-digit' });
    const [month, year] = format.format(Date.now()).split('/');
    return monthBefore(`${year}-${month}`);
  } catch {
    throw new BadInput('--time-zone must be an IANA zone, such as Europe/Berlin.');
  }
}
