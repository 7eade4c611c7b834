// Every rule also fits text that already has apostrophes there. Such text gets one more, so the guard can be undone.

const FORMULA_SIGN = '[=+\\-@＝＋－＠]';

/** In English and German, the languages of the service's regions. */
const MONTH =
  '(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz?|mrz|apr(?:il)?|ma[iy]|jun[ei]?|jul[iy]?|aug(?:ust)?' +
  '|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)';
const MARK = '[ .,:/-]';
const DIGITS_AND_MARKS = '[\\d .,:/-]*';

/** Text that a spreadsheet would run, or turn into another number or a date. */
const MISREAD = new RegExp(
  `^'*(?:${[
    `[\\s"]*${FORMULA_SIGN}`,
    '[\\t\\r\\n]',
    // 007, 3.10, 3.8.1, 3-4, 1.5e3, 5%, 9:30 pm and a long id, but not a plain number such as 42.
    `(?!(?:0|[1-9]\\d{0,10})$)[ .,($€£]*\\d${DIGITS_AND_MARKS}(?:e[+-]?\\d+|[%)$€£]|[ap]m)?$`,
    // MAR1 and 1-Mar.
    `${MONTH}${MARK}*\\d${DIGITS_AND_MARKS}$`,
    `\\d+${MARK}*${MONTH}${DIGITS_AND_MARKS}$`,
  ].join('|')})`,
  'i',
);

/** A spreadsheet that expects another separator than the file's starts a new cell here, whatever the quotes. */
const AFTER_SEPARATOR = '[,;\\t\\r\\n](?:[^\\S\\t\\r\\n]|")*';
const INNER_FORMULA = new RegExp(`(${AFTER_SEPARATOR})(?='*${FORMULA_SIGN})`, 'g');
const GUARDED_INNER_FORMULA = new RegExp(`(${AFTER_SEPARATOR})'(?='*${FORMULA_SIGN})`, 'g');

/** Adds the apostrophes that keep a CSV cell as text in a spreadsheet: `'=1+1`, `'3.10`, `a;'=1+1`. */
export function guardCell(text: string): string {
  const guarded = text.replace(INNER_FORMULA, "$1'");
  return MISREAD.test(guarded) ? `'${guarded}` : guarded;
}

/** The exact inverse of `guardCell`. Any other apostrophe stays, as in `'t Hooft`. */
export function unguardCell(cell: string): string {
  if (!cell.includes("'")) return cell;
  const guarded = cell.startsWith("'") && MISREAD.test(cell) ? cell.slice(1) : cell;
  return guarded.replace(GUARDED_INNER_FORMULA, '$1');
}
