import * as z from 'zod';
import { checkInput, invalidInput } from '../../schema/check.js';
import { Count, clip, strictObject, Text } from '../../schema/validation.js';
import { statusShape } from '../../table/checks.js';
import { ReadingLog } from '../../table/reading.js';
import { fileShape, type Rows, readRows, topRows } from '../../table/rows.js';
import { eachAccount } from './accounts.js';
import { addressKey, type Person, personIn } from './address.js';
import { ROSTER, rosterFit, splitAtHeader } from './header.js';
import type { InactiveReason } from './known-columns.js';

const Column = z.optional(
  z.union([Text, z.int().check(z.gte(1))], 'must be a title, or a number counted from 1'),
);

const RosterOptions = strictObject({
  /**
   * Leaves the accounts in `inactive` out of `users`, and lets them lack an address. Without it, a sync protects
   * them, which **may be billed**.
   */
  activeOnly: z.optional(z.boolean()),
  /** A title, or a number counted from 1. */
  emailColumn: Column,
  /** A title, or a number counted from 1. */
  nameColumn: Column,
  /** The only column to read as a status: a title, or a number counted from 1. */
  statusColumn: Column,
  ...statusShape,
  /** The header's line, counted from 1, or 0 if there is none. Without it, the first 1,000 rows are searched. */
  headerLine: z.optional(Count),
  ...fileShape,
  /** Lists rows without a good address in `skipped`, instead of throwing. */
  skipInvalid: z._default(z.boolean(), false),
});
export interface RosterOptions extends z.input<typeof RosterOptions> {}

/** A file with so many bad rows is the wrong file, and listing them all could take gigabytes. */
const MAX_BAD_ROWS = 10_000;

/** An account that the file marks as not a working person's. */
export interface InactiveAccount {
  line: number;
  /** Empty if the row has no address. */
  email: string;
  reason: InactiveReason;
}

/** A line above the first address of a file with no known header. It could be a title, or a person. */
export interface IgnoredLine {
  line: number;
  /** Its cells, joined by commas. */
  text: string;
}

export interface Roster {
  /**
   * In the file's order, each once, with addresses in lower case. A domain such as `müller.example` stays as
   * written.
   */
  users: Person[];
  /** Present if there are any, or if `activeOnly` is given. */
  inactive?: InactiveAccount[];
  /** Only lines that could be people, whom a sync would take for leavers. Present if there are any, or if `activeOnly` is given. */
  ignored?: IgnoredLine[];
  /** With `skipInvalid` only. A sync would take these people for leavers. */
  skipped?: { line: number; value: string }[];
}

/** Reads the people in a CSV file or a list of addresses, with the lists `inactive` and `ignored`. */
export function parseRoster(
  file: string | Uint8Array | ArrayBuffer,
  options: RosterOptions & { activeOnly: boolean },
): Roster & { inactive: InactiveAccount[]; ignored: IgnoredLine[] };
/**
 * Reads the people in a CSV file or a list of addresses, of up to 50 MB. Pass bytes where you can, so that it finds
 * the encoding. Titles, empty rows and repeats are skipped. A bad address, or two likely columns of addresses, is an
 * error that names the line or the columns.
 */
export function parseRoster(file: string | Uint8Array | ArrayBuffer, options?: RosterOptions): Roster;
export function parseRoster(file: string | Uint8Array | ArrayBuffer, options: RosterOptions = {}): Roster {
  const { activeOnly, skipInvalid, onRead, ...choices } = checkInput('parseRoster', RosterOptions, options);
  const rows = readRows(ROSTER, file, choices, rosterFit);
  const sheet = splitAtHeader(choices.emailColumn === undefined ? unfoldRecipients(rows) : rows, choices);
  const log = new ReadingLog();
  log.leaveOut('above the header', sheet.titleRows);
  log.leaveOut('above the first address', sheet.doubtful.length);

  const users = new Map<string, Person>();
  const marked: InactiveAccount[] = [];
  // An account that was deleted and made again has two rows, and is active.
  const neverActive = new Set<string>();
  const skipped: NonNullable<Roster['skipped']> = [];
  eachAccount(sheet, rows, choices, log, ({ line, value, person, reason }) => {
    const email = person?.email ?? '';
    const key = addressKey(email);
    const earlier = users.get(key);
    if (reason) {
      marked.push({ line, email, reason });
      if (!earlier) neverActive.add(key);
    } else if (person) neverActive.delete(key);

    if (reason && activeOnly) return log.leaveOut(reason);
    if (!person) {
      if (skipped.push({ line, value }) === MAX_BAD_ROWS && !skipInvalid) refuseRows(skipped);
      return log.leaveOut('with no good address');
    }
    if (!earlier?.name) users.set(key, person);
    return earlier ? log.leaveOut('repeated') : log.use();
  });
  if (skipped.length > 0 && !skipInvalid) refuseRows(skipped);
  onRead?.(log.result());

  const inactive = marked.filter(({ email }) => neverActive.has(addressKey(email)));
  const ignored = sheet.doubtful.map(({ line, cells }) => ({ line, text: cells.filter(Boolean).join(', ') }));
  return {
    users: [...users.values()],
    ...((activeOnly !== undefined || inactive.length > 0) && { inactive }),
    ...((activeOnly !== undefined || ignored.length > 0) && { ignored }),
    ...(skipInvalid && { skipped }),
  };
}

/** One line of nothing but addresses, as copied from a mail program, is a list and not a table. */
function unfoldRecipients(rows: Rows): Rows {
  const [only, second] = topRows(rows);
  const cells = only?.cells.filter(Boolean) ?? [];
  return only && !second && cells.every(personIn) ? cells.map((cell) => ({ ...only, cells: [cell] })) : rows;
}

function refuseRows(rows: NonNullable<Roster['skipped']>): never {
  const stopped = rows.length === MAX_BAD_ROWS ? `Reading stopped after ${MAX_BAD_ROWS} such rows. ` : '';
  const cure = `${stopped}Fix the row, choose another column with emailColumn, or leave such rows out with skipInvalid: true`;
  const issues = rows.map(({ line, value }, index) => ({
    path: [`line ${line}`],
    message: `has ${value ? `"${clip(value, 80)}", which is not one email address` : 'no email address'}${index === 0 ? `. ${cure}` : ''}`,
  }));
  throw invalidInput('parseRoster', issues);
}
