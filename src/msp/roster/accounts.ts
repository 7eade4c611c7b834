import { type ReadingLog, titleOf } from '../../table/reading.js';
import { addressesIn, addressIn, personIn } from './address.js';
import { chosenColumn, findEmailColumns, findNameColumns } from './columns.js';
import type { Choices, Sheet } from './header.js';
import { columnsOf, EMAIL_ROLES, isEmailTitle } from './known-columns.js';
import type { RosterUser } from './roster-user.js';
import { type Status, statusReader } from './status.js';

interface Account extends Status {
  /** What stands where the address should. */
  value: string;
  person?: RosterUser;
}

/** Gives a function that reads a row of data. A header, which comes again in files that were pasted together, is nobody. */
export function accountReader(
  sheet: Sheet,
  choices: Choices,
  log: ReadingLog,
): (cells: string[]) => Account | undefined {
  const { titles } = sheet;
  const emailColumn = chosenColumn(sheet, 'emailColumn', choices.emailColumn);
  const emails = emailColumn === undefined ? findEmailColumns(sheet) : [emailColumn];
  const ownAddresses = columnsOf(titles, ...EMAIL_ROLES, 'aliases');
  const names = findNameColumns(titles);
  // A doubtful header may be a person, whose name is no column's title.
  const sureTitles = sheet.doubtful.length > 0 ? [] : titles;
  const titled = (columns: number[]): string[] => [...new Set(columns)].map((at) => titleOf(sureTitles, at));
  log.columns('email', titled(emails));
  log.columns('name', titled(names.flat()));
  const readStatus = statusReader(sheet, choices, log);

  return (cells) => {
    const values = emails.map((column) => addressIn(cells[column]));
    const value = values.find((each) => each.includes('@')) ?? values.find(Boolean) ?? '';
    const person = personIn(value);
    // An address outside the titled columns is a second person, who must not be dropped in silence.
    const isStray = (cell: string, at: number): boolean =>
      !titles[at] && !emails.includes(at) && /\S@\S/.test(cell) && personIn(cell)?.email !== person?.email;
    if (emailColumn === undefined && cells.some(isStray)) return { value: cells.join(' ') };
    if (!person)
      return emails.some((at) => isEmailTitle(cells[at])) ? undefined : { value, ...readStatus(cells) };

    const name = names.map((columns) => columns.flatMap((at) => cells[at] || []).join(' ')).find(Boolean);
    if (name) person.name = name;
    const aliases = ownAddresses
      .flatMap((at) => (cells[at] === person.email ? [] : addressesIn(cells[at])))
      .filter((each) => each !== person.email);
    if (aliases.length > 0) person.aliases = aliases;
    return { value, person, ...readStatus(cells) };
  };
}
