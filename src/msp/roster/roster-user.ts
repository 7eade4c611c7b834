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
  /** Their other addresses, under which they may be protected already. */
  aliases?: string[] | undefined;
  /** Present if the file leaves open whether they work here. A sync then neither adds nor unprotects them. */
  unknownStatuses?: readonly UnknownStatus[] | undefined;
  /** The first line of their file that was not read, and could be a person. A sync then unprotects nobody. */
  unreadLine?: { line: number; isAccepted: boolean } | undefined;
}
