import * as z from 'zod';
import { option, words } from '../../errors/words.js';
import { emailKey } from '../../names/email-key.js';
import { checkInput, invalidInput } from '../../schema/check.js';
import { Count, clip, strictObject, Text } from '../../schema/validation.js';
import { statusShape } from '../../table/checks.js';
import { ReadingLog } from '../../table/reading.js';
import { fileShape, type Row, type Rows, readRows, topRows } from '../../table/rows.js';
import type { TableFile } from '../../table/source.js';
import { accountReader } from './accounts.js';
import { personIn } from './address.js';
import { ROSTER, rosterFit, splitAtHeader } from './header.js';
import type { InactiveReason } from './known-columns.js';
import type { RosterUser } from './roster-user.js';

const Column = z.optional(
  z.union([Text, z.int().check(z.gte(1))], 'must be a title, or a number counted from 1'),
);

const RosterOptions = strictObject({
  /** With `false`, `users` has everyone in the file whatever their status, and they **may be billed**. */
  activeOnly: z.boolean().default(true),
  /** A title, or a number counted from 1. */
  emailColumn: Column,
  /** The only column to read as a status: a title, or a number counted from 1. */
  statusColumn: Column,
  ...statusShape,
  /** Whether 01/02/2026 has the day or the month first, if no leaving date in the file shows it. */
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
  /** The header's line, counted from 1, or 0 if there is none. Without it, the first 1,000 rows are searched. */
  headerLine: z.optional(Count),
  ...fileShape,
  /** Lists rows without a good address in `ignored`, instead of throwing. */
  skipInvalid: z.boolean().default(false),
});
export interface RosterOptions extends z.input<typeof RosterOptions> {}

/** An account that the file marks as not a working person's. */
export interface InactiveAccount {
  line: number;
  /** Empty if the row has no address. */
  email: string;
  reason: InactiveReason;
}

/** A line that was not read, and could be a person. */
export interface IgnoredLine {
  line: number;
  text: string;
}

export interface Roster {
  /**
   * Everyone who is not known to be inactive, in the file's order, each once, with addresses in lower case. A domain
   * such as `müller.example` stays as written.
   */
  users: RosterUser[];
  inactive: InactiveAccount[];
  /**
   * The lines above the first address of a file with no known header, and those that `skipInvalid` left out. While
   * there are any, a sync unprotects nobody.
   */
  ignored: IgnoredLine[];
}

/**
 * Reads the people in a CSV file, a workbook or a list of addresses, and leaves out leavers and disabled accounts.
 * Pass bytes where you can, so that it finds the encoding. Titles, empty rows and repeats are skipped. A bad address,
 * or two likely columns of addresses, is an error that names the line or the columns.
 */
export function parseRoster(file: TableFile, options: RosterOptions = {}): Roster {
  const { activeOnly, skipInvalid, onRead, ...choices } = checkInput('parseRoster', RosterOptions, options);
  const rows = readRows(ROSTER, file, choices, rosterFit);
  const sheet = splitAtHeader(choices.emailColumn === undefined ? unfoldRecipients(rows) : rows, choices);
  const log = new ReadingLog();
  log.leaveOut('above the header', sheet.titleRows);
  log.leaveOut('above the first address', sheet.doubtful.length);

  const users = new Map<string, RosterUser>();
  const marked: InactiveAccount[] = [];
  // An account that was deleted and made again has two rows, and is active.
  const neverActive = new Set<string>();
  const skipped: IgnoredLine[] = [];
  const readAccount = accountReader(sheet, choices, log);
  const take = ({ line, cells }: Row) => {
    const account = readAccount(cells);
    if (!account) return log.leaveOut('repeated header');
    const { value, person, reason, unknown } = account;
    const email = person?.email ?? '';
    const key = emailKey(email);
    const earlier = users.get(key);
    if (reason) {
      marked.push({ line, email, reason });
      if (!earlier) neverActive.add(key);
    } else if (person) neverActive.delete(key);

    if (reason && activeOnly) return log.leaveOut(reason);
    if (!person) {
      skipped.push({ line, text: value });
      return log.leaveOut('with no good address');
    }
    for (const { column, value } of unknown ?? []) log.unknown(column, value);
    const user = earlier ?? person;
    if (person.name) user.name ??= person.name;
    // One row that is active settles it.
    if (!unknown || !activeOnly) delete user.unknownStatuses;
    else if (!earlier) user.unknownStatuses = unknown;
    if (earlier && person.aliases) {
      user.aliases ??= [];
      for (const alias of person.aliases) user.aliases.push(alias);
    }
    users.set(key, user);
    return earlier ? log.leaveOut('repeated') : log.use();
  };
  sheet.data.forEach(take);
  if (skipped.length > 0 && !skipInvalid) refuseRows(skipped);
  onRead?.(log.result());

  const above = sheet.doubtful.map(({ line, cells }) => ({ line, text: cells.filter(Boolean).join(', ') }));
  const ignored = [...above, ...skipped];
  const unreadLine = ignored[0] && { line: ignored[0].line, isAccepted: skipInvalid };
  for (const user of users.values()) {
    // On each person, so that a sync still finds it after the list was filtered, copied or joined to another.
    if (unreadLine) user.unreadLine = unreadLine;
    // A leaver's address is often given to a colleague, who is still another person.
    user.aliases &&= user.aliases.filter((alias) => !neverActive.has(emailKey(alias)));
  }
  const inactive = marked.filter(({ email }) => neverActive.has(emailKey(email)));
  return { users: [...users.values()], inactive, ignored };
}

/** One line of nothing but addresses, as copied from a mail program, is a list and not a table. */
function unfoldRecipients(rows: Rows): Rows {
  const [only, second] = topRows(rows);
  const cells = only?.cells.filter(Boolean) ?? [];
  return only && !second && cells.every(personIn) ? cells.map((cell) => ({ ...only, cells: [cell] })) : rows;
}

function refuseRows(rows: IgnoredLine[]): never {
  const cure = words`. Fix the row, choose another column with ${option('emailColumn')}, or leave such rows out with ${option('skipInvalid', true)}`;
  const issues = rows.map(({ line, text }, index) => ({
    path: [`line ${line}`],
    message: words`has ${text ? `"${clip(text, 80)}", which is not one email address` : 'no email address'}${index === 0 ? cure : ''}`,
  }));
  throw invalidInput('parseRoster', issues);
}
