import { type ReadingLog, titleOf } from '../../table/reading.js';
import type { Rows } from '../../table/rows.js';
import { personIn } from './address.js';
import {
  addressReader,
  chosenColumn,
  findEmailColumns,
  findNameColumns,
  ownAddressesReader,
} from './columns.js';
import type { Choices, Sheet } from './header.js';
import { isEmailTitle } from './known-columns.js';
import type { RosterUser } from './roster-user.js';
import { type Status, statusReader } from './status.js';

interface Account extends Status {
  line: number;
  /** What stands where the address should. */
  value: string;
  person?: RosterUser;
  aliases?: string[];
}

/** Visits what each row of data says. */
export function eachAccount(
  sheet: Sheet,
  rows: Rows,
  choices: Choices,
  log: ReadingLog,
  visit: (account: Account) => void,
): void {
  const { titles, data } = sheet;
  const chosen = (option: 'emailColumn' | 'statusColumn'): number | undefined =>
    choices[option] === undefined ? undefined : chosenColumn(option, choices[option], titles, rows);
  const emailColumn = chosen('emailColumn');
  const emails = emailColumn === undefined ? findEmailColumns(sheet) : [emailColumn];
  const names = findNameColumns(titles);
  // A doubtful header may be a person, whose name is no column's title.
  const sureTitles = sheet.doubtful.length > 0 ? [] : titles;
  const titled = (columns: number[]): string[] => [...new Set(columns)].map((at) => titleOf(sureTitles, at));
  log.columns('email', titled(emails));
  log.columns('name', titled(names.flat()));
  const readAddress = addressReader(titles, emails);
  const readOwnAddresses = ownAddressesReader(titles);
  const readStatus = statusReader(sheet, chosen('statusColumn'), choices, log);

  data.forEach(({ line, cells }) => {
    const value = readAddress(cells);
    const person = personIn(value);
    // An address outside the titled columns is a second person, who must not be dropped in silence.
    const isStray = (cell: string, column: number): boolean =>
      !titles[column] &&
      !emails.includes(column) &&
      /\S@\S/.test(cell) &&
      personIn(cell)?.email !== person?.email;
    if (emailColumn === undefined && cells.some(isStray)) visit({ line, value: cells.join(' ') });
    else if (person) {
      const name = names.map((columns) => columns.flatMap((at) => cells[at] || []).join(' ')).find(Boolean);
      if (name) person.name = name;
      const aliases = readOwnAddresses(cells).filter((email) => email !== person.email);
      visit({ line, value, person, aliases, ...readStatus(cells) });
    }
    // A header comes again in files that were pasted together. Any other row is someone.
    else if (emails.some((column) => isEmailTitle(cells[column]))) log.leaveOut('repeated header');
    else visit({ line, value, ...readStatus(cells) });
  });
}
