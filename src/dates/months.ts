export const MONTH_NAME = /^2\d{3}-(0[1-9]|1[0-2])$/;

/** `monthPlus('2026-12', 1)` is `2027-01`. */
export function monthPlus(month: string, count: number): string {
  const first = new Date(month);
  first.setUTCMonth(first.getUTCMonth() + count);
  return first.toJSON().slice(0, 7);
}

/** Day 0 is the last day of the month before. */
export const lastDayOf = (month: string): string =>
  new Date(new Date(monthPlus(month, 1)).setUTCDate(0)).toJSON().slice(0, 10);
