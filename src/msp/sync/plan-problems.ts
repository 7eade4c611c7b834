import { option, type Words, withWords, words } from '../../errors/words.js';
import { clip } from '../../schema/validation.js';
import { UNCLEAR_DATE, type UnknownStatus } from '../roster/roster-user.js';

/** Something that keeps a sync from being a success, whatever else it does. */
export interface UserSyncProblem {
  /**
   * - `unknown_status`: some people were neither added nor unprotected. The message names every value.
   * - `unread_lines`: some lines could be people, so nobody is unprotected.
   */
  code: 'unknown_status' | 'unread_lines' | (string & {});
  workspaceId: string;
  message: string;
}

interface LeftOpen {
  workspace: string;
  unknown: { unknownStatuses: readonly UnknownStatus[] }[];
  unreadLines: number[];
}

export function problemsOf({ workspace, unknown, unreadLines }: LeftOpen): UserSyncProblem[] {
  const problem = (code: string, text: Words): UserSyncProblem =>
    withWords({ code, workspaceId: workspace, message: String(text) }, text);
  return [
    ...(unknown.length > 0 ? [problem('unknown_status', unknownWords(unknown))] : []),
    ...(unreadLines.length > 0 ? [problem('unread_lines', unreadWords(unreadLines))] : []),
  ];
}

function unknownWords(people: LeftOpen['unknown']): Words {
  const counts = new Map<string, number>();
  const statuses = people.flatMap(({ unknownStatuses }) => unknownStatuses);
  for (const { column, value } of statuses) {
    const named = `"${clip(value, 80)}" under "${clip(column, 40)}"`;
    counts.set(named, (counts.get(named) ?? 0) + 1);
  }
  const values = [...counts].map(([named, count]) => `${named} (${count})`).join(', ');
  const ofDates = statuses.some(({ value }) => value === UNCLEAR_DATE)
    ? words` If day and month could be swapped, set ${option('dateOrder')}.`
    : '';
  return words`${people.length} left as they are, since their status is not known: ${values}. Settle each value with ${option('countStatuses')} (active) or ${option('skipStatuses')} (left), or name the right column with ${option('statusColumn')}.${ofDates}`;
}

const unreadWords = (lines: number[]): Words =>
  words`Nobody is unprotected while the roster has lines that were not read, and could be people, from line ${clip(lines.join(', '))}. Fix or remove them, or name the header with ${option('headerLine')}.`;
