import { byWords, byYesOrNo, type Check, type ValuePatterns } from './checks.js';
import { plain, type Row } from './rows.js';

/** What the statuses of one kind of file mean. */
export interface StatusWords<Reason extends string> {
  /** Values that mean the same in any status column. */
  anywhere: ValuePatterns<Reason>;
  /** Values that are believed only of the line itself. "Disabled" under "MFA status" is no disabled account. */
  ofTheLine: ValuePatterns<Reason>;
  /** What may stand before "status" in a title that is about the line itself, in `plain` form. */
  subjects: RegExp;
}

const STATUS_TITLE = /^(.*)(status|statut|state)$/;
const ADDRESS_WORD = /address|shipping|mailing|shipto|billto|home|city|province|country|^(real)?e$/;
const ADDRESS_PART = /^(city|street\d?|address(line)?\d?|zip(code)?|post(al)?code)$/;

/** Checks for the status columns of a header, known by their titles. `sample` is some rows below it. */
export function statusChecks<Reason extends string>(
  titles: string[],
  sample: Row[],
  words: StatusWords<Reason>,
): Check<Reason>[] {
  const keys = titles.map(plain);
  const ofTheLine = byWords(words.anywhere, words.ofTheLine);
  return keys.flatMap((key, column): Check<Reason>[] => {
    const [, subject, ending] = STATUS_TITLE.exec(key) ?? [];
    if (subject === undefined) {
      // A title such as "Voided" or "Is Deleted" is itself the status, of the lines that say yes.
      const yes = ofTheLine(key.replace(/^is/, ''));
      return yes === 'unknown' || yes === 'counted' ? [] : [{ column, judge: byYesOrNo({ yes }) }];
    }
    if (ending === 'state' && (isInAddress(subject, keys) || holdsStateCodes(column, sample))) return [];
    return [
      { column, judge: !subject || words.subjects.test(subject) ? ofTheLine : byWords(words.anywhere) },
    ];
  });
}

/** The check for a column that the user calls the status. */
export const chosenStatusCheck = <Reason extends string>(
  column: number,
  words: StatusWords<Reason>,
): Check<Reason> => ({ column, judge: byWords(words.anywhere, words.ofTheLine) });

/** "Shipping State", or "Billing State" beside "Billing City". */
const isInAddress = (subject: string, keys: string[]): boolean =>
  ADDRESS_WORD.test(subject) ||
  keys.some((key) => key.startsWith(subject) && ADDRESS_PART.test(key.slice(subject.length)));

function holdsStateCodes(column: number, sample: Row[]): boolean {
  const values = sample.flatMap(({ cells }) => cells[column] || []);
  return values.length > 0 && values.every((value) => /^[A-Z]{2}$/.test(value));
}
