import { DAY_MS } from '../../platform/time.js';
import { type Judge, NO_DATE } from '../../table/checks.js';

/** In `plain` form. */
export const LEAVING_DATE_TITLE =
  /^(employee|employment)?((termination|term|leaving|exit|separation|dismissal)date|dateof(termination|leaving|exit)|dateterminated|last(working)?day(ofwork|worked)?|austritt(sdatum)?)$|^employmentenddate$/;

/** A bare "End date" may be that of a probation or a licence, so a past one is named and not believed. */
export const END_DATE_TITLE = /^(contract)?enddate$/;

/** 31-Mar-2026, or March 31, 2026. */
const MONTH_IN_WORDS = /^(\d\d?[- ][a-z]{3,9}|[a-z]{3,9} \d\d?,?)[- ]\d{4}$/i;

/** A day in the past is a leaver's. One that cannot be read, or may be past or to come, is unknown. */
export const judgeLeavingDate: Judge<'terminated'> = (cell) => {
  if (NO_DATE.test(cell)) return undefined;
  // Two days after its start in UTC, a day is over everywhere.
  const areOver = daysIn(cell).map((start) => start + 2 * DAY_MS <= Date.now());
  if (new Set(areOver).size !== 1) return 'unknown';
  return areOver[0] ? 'terminated' : undefined;
};

export const judgeEndDate: Judge<never> = (cell) => judgeLeavingDate(cell) && 'unknown';

/** Every day that a cell can mean: two for 01/02/2026. */
function daysIn(cell: string): number[] {
  if (MONTH_IN_WORDS.test(cell))
    return [Date.parse(`${cell.replaceAll('-', ' ')} UTC`)].filter(Number.isFinite);
  const [a = 0, b = 0, c = 0] = /^(\d+)[-/.](\d+)[-/.](\d+)/.exec(cell)?.slice(1).map(Number) ?? [];
  const day = (year: number, month: number, date: number): number[] =>
    year > 999 && month >= 1 && month <= 12 && date >= 1 && date <= 31
      ? [Date.UTC(year, month - 1, date)]
      : [];
  return [...day(a, b, c), ...day(c, a, b), ...day(c, b, a)];
}
