/** A value that says neither that a person works here nor that they do not. */
export interface UnknownStatus {
  /** The column's title. */
  column: string;
  /** The cell. For a date: `past leaving date` beside an active status, `past end date` or `unclear date`. */
  value: string;
}

export const UNCLEAR_DATE = 'unclear date';

/** A person in a staff list. */
export interface RosterUser {
  email: string;
  name?: string | undefined;
  /** Their other addresses, under which they may be protected already. `parseRoster` keeps it out of JSON and logs. */
  aliases?: readonly string[] | undefined;
  /** Present if the file leaves open whether they work here. A sync then neither adds nor unprotects them. */
  unknownStatuses?: readonly UnknownStatus[] | undefined;
}

/** The lines of a file that were not read, and could be people. */
export interface UnreadLines {
  lines: number[];
  /** By `skipInvalid`. */
  areAccepted: boolean;
}

/** Kept for each person, so that a sync still finds it after their list was filtered, or joined to another. */
export const unreadLinesBeside = new WeakMap<RosterUser, UnreadLines>();
