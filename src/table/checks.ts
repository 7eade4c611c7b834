import * as z from 'zod';
import { Text } from '../schema/validation.js';
import { plain } from './rows.js';

/**
 * What a cell says of its line: that it counts, a reason why it does not, or something that we do not know.
 * `undefined` is a known value that says nothing, as "Is Deleted: False" does.
 */
export type Verdict<Reason> = 'counted' | Reason | 'unknown' | undefined;
export type Judge<Reason> = (cell: string) => Verdict<Reason>;

/** A column, counted from 0, that says whether a line counts. */
export interface Check<Reason> {
  column: number;
  judge: Judge<Reason>;
}

export interface Finding<Reason> {
  column: number;
  value: string;
  /** `excluded` is a value in `skipStatuses`. */
  verdict: 'counted' | Reason | 'excluded' | 'unknown';
}

const Values = z.array(Text).readonly().optional();

/** The options by which a user settles a value. */
export const statusShape = {
  /** Values of a status or type column whose lines count, beside the known ones. Letter case does not matter. */
  countStatuses: Values,
  /** Values whose lines are left out, beside the known ones. */
  skipStatuses: Values,
};

export interface StatusChoices {
  countStatuses?: readonly string[] | undefined;
  skipStatuses?: readonly string[] | undefined;
}

/** Gives a function that lists what a row's cells say, in the order of `checks`. An empty cell says nothing. */
export function rowChecker<Reason>(
  checks: Check<Reason>[],
  { countStatuses = [], skipStatuses = [] }: StatusChoices,
): (cells: string[]) => Finding<Reason>[] {
  const keyOf = (value: string): string => plain(value) || value;
  const chosen = new Map<string, 'counted' | 'excluded'>();
  for (const value of countStatuses) chosen.set(keyOf(value), 'counted');
  for (const value of skipStatuses) chosen.set(keyOf(value), 'excluded');

  return (cells) => {
    const findings: Finding<Reason>[] = [];
    for (const { column, judge } of checks) {
      const value = cells[column];
      const verdict = value && judge(value);
      if (value && verdict)
        findings.push({ column, value, verdict: (chosen.size > 0 && chosen.get(keyOf(value))) || verdict });
    }
    return findings;
  };
}

/** For each verdict, its values in `plain` form, as a pattern. */
export type ValuePatterns<Reason extends string> = Partial<Record<Reason | 'counted', string>>;

/** Judges by lists of words. Any other value is unknown. */
export function byWords<Reason extends string>(...lists: ValuePatterns<Reason>[]): Judge<Reason> {
  const patterns = lists.flatMap(Object.entries).map(([verdict, pattern]) => ({
    verdict: verdict as Reason,
    pattern: new RegExp(`^(${pattern})$`),
  }));
  return (cell) => {
    const value = plain(cell);
    return patterns.find(({ pattern }) => pattern.test(value))?.verdict ?? 'unknown';
  };
}

// Excel writes true and false in its own language when it saves a file again.
const YES = /^(true|yes|y|1|ja|wahr|oui|vrai|verdadero|verdadeiro|vero|waar)$/i;
const NO = /^(false|no|n|0|nein|falsch|non|faux|falso|onwaar)$/i;

/** Judges a column of yes and no. Any other value is unknown. */
export const byYesOrNo =
  <Reason extends string>({ yes, no }: { yes?: Verdict<Reason>; no?: Verdict<Reason> }): Judge<Reason> =>
  (cell) => {
    if (YES.test(cell)) return yes;
    return NO.test(cell) ? no : 'unknown';
  };

/** What systems write for no date. */
export const NO_DATE = /^(n\/?a|null|none|[-0./ :]+)$|\b(0001|1753|1899|1900|1970)\b/i;
