import { type DateOrder, dateOrdersOf, daysIn } from '../../dates/read-date.js';
import { DAY_MS } from '../../platform/time.js';
import { type Check, NO_DATE } from '../../table/checks.js';
import { plain } from '../../table/rows.js';
import type { Sheet } from './header.js';
import { UNCLEAR_DATE } from './roster-user.js';

// Titles are in `plain` form, and in English, French or German.
const LEAVING =
  /terminat|^(employee)?term(date|dt)|leaving|leaver|leavedate|left|exit|separation|dismissal|departure|offboard|last(working)?(day|date)(ofwork|worked|ofemployment|employed)?$|(employment|employee|service)end|endof(employment|service)|depart(?![em]|ition)|departeff|sortie|cessation|terminaison|licenciement|find?(emploi|embauche)|dernierjour|austritt|ausgetreten|ausgeschieden|ausscheide|entlassung|letzterarbeitstag|beschaftigungsende|ende(des|der)(arbeitsverh|beschaftigung)/;
/** An end that may be a licence's or a renewed contract's, or a notice that is still being worked. */
const ENDING =
  /^(contract|job|position|assignment|work)?(end|finish)(date)?$|^dateend|endofcontract|(account|contract)expir|resign|retire|(deactivat|disabl|inactiv)[a-z]*(date|on|at|since)$|^(datede)?fin(d[eu]contrat)?$|demission|rupture|retraite|miseapied|^(vertrags)?ende?(datum)?$|beendigung|abgang|befristetbis|kundigung|gekundigt/;
const OTHER_OCCASIONS =
  /interview|survey|reason|parental|[mp]aternity|sick|annual|vacation|holiday|absence|of(leave|probation)|benefit|daysleft|eligib|retirementplan|conge|motif|urlaub|grund/;
const FORESEEN = /planned|expected|projected|estimated|prevu|geplant|voraussichtlich/;
const DATE_WORD = /date|datum|day(of.*|worked)?$|jour|arbeitstag/;

const PAST_LEAVING_DATE = 'past leaving date';

export interface DateCheck extends Check<'terminated'> {
  /** What a cell stands for, as a status. There are too many dates to name and settle one by one. */
  statusOf(cell: string): string;
}

/** The columns that say, or may say, when a person left. */
export const leavingDateChecks = (
  { titles, sample, data }: Sheet,
  order: DateOrder | undefined,
): DateCheck[] =>
  titles.map(plain).flatMap((title, column): DateCheck[] => {
    if (OTHER_OCCASIONS.test(title) || !(LEAVING.test(title) || ENDING.test(title))) return [];
    // "Terminated" may hold dates, or yes and no.
    if (!DATE_WORD.test(title) && !sample.some(({ cells }) => daysIn(cells[column] ?? '').length > 0))
      return [];
    const values = new Set<string>();
    if (!order) data.forEach(({ cells }) => void values.add(cells[column] ?? ''));
    const orders = order ? [order] : dateOrdersOf(values);
    const past = LEAVING.test(title) && !FORESEEN.test(title) ? PAST_LEAVING_DATE : 'past end date';
    function statusOf(cell: string): string {
      if (!cell || NO_DATE.test(cell)) return '';
      // Two days after its start in UTC, a day is over everywhere.
      const areOver = daysIn(cell, orders.length > 0 ? orders : ['dmy', 'mdy']).map(
        (day) => Date.parse(day) + 2 * DAY_MS <= Date.now(),
      );
      if (new Set(areOver).size !== 1) return UNCLEAR_DATE;
      return areOver[0] ? past : '';
    }
    return [
      { column, statusOf, judge: (status) => (status === PAST_LEAVING_DATE ? 'terminated' : 'unknown') },
    ];
  });
