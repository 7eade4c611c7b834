import { option, words } from '../../errors/words.js';
import { invalidOption } from '../../schema/check.js';
import { clip } from '../../schema/validation.js';
import { plain, type Rows } from '../../table/rows.js';
import { refuse } from '../../table/source.js';
import { addressesIn, personIn, primaryIn } from './address.js';
import { ROSTER, type Sheet } from './header.js';
import { hasRole, isEmailTitle, knownColumns, type Role } from './known-columns.js';

/** Takes one value from a row's cells. */
type Reader<Value> = (cells: string[]) => Value;

const MENTIONS_EMAIL = /mail|courriel|principalname/;
const TYPED_ADDRESSES = /\b(smtp|sip|spo|x500):/i;

const columnsWhere = (titles: string[], test: (title: string) => boolean): number[] =>
  titles.flatMap((title, column) => (test(title) ? [column] : []));

const columnsOf = (titles: string[], ...roles: Role[]): number[] =>
  knownColumns(titles).flatMap(({ role, column }) => (role && roles.includes(role) ? [column] : []));

/** The column, counted from 0, that an option names. */
export function chosenColumn(name: string, choice: string | number, titles: string[], rows: Rows): number {
  function refuseChoice(message: string): never {
    throw invalidOption(ROSTER.operation, name, message);
  }
  if (typeof choice === 'number') {
    const exists = rows.find(({ cells }) => cells.length >= choice);
    return exists ? choice - 1 : refuseChoice('is past the last column');
  }
  const exact = columnsWhere(titles, (title) => title === choice);
  const [column, twin] =
    exact.length > 0 ? exact : columnsWhere(titles, (title) => plain(title) === plain(choice));
  if (twin !== undefined) refuseChoice('matches two columns. Give a column number, counted from 1');
  const header = clip(titles.join(', ')) || 'nothing';
  return column ?? refuseChoice(`matches no column. The header has: ${header}`);
}

/** Gives the first of the columns' cells that is meant as an address. Of a list, only its primary address counts. */
export function addressReader(titles: string[], columns: number[]): Reader<string> {
  const lists = columnsOf(titles, 'proxyAddresses');
  const mayBeLists = columnsWhere(titles, isEmailTitle);
  const isList = (cell: string, column: number): boolean =>
    lists.includes(column) || (mayBeLists.includes(column) && TYPED_ADDRESSES.test(cell));
  return (cells) => {
    const values = columns.map((column) => {
      const cell = cells[column] ?? '';
      return isList(cell, column) ? (primaryIn(cell) ?? '') : cell;
    });
    return values.find((value) => value.includes('@')) ?? values.find(Boolean) ?? '';
  };
}

/** Gives every address that a row has for its person's own mailbox or sign-in. */
export function ownAddressesReader(titles: string[]): Reader<string[]> {
  const columns = columnsOf(titles, 'primaryMail', 'proxyAddresses', 'mail', 'principalName', 'aliases');
  return (cells) => columns.flatMap((column) => addressesIn(cells[column] ?? ''));
}

/** The columns of a person's own address, best first. */
export function findEmailColumns(sheet: Sheet): number[] {
  const { titles, data } = sheet;
  const filled = (columns: number[]): number[] =>
    columns.filter((column) => {
      const read = addressReader(titles, [column]);
      return data.find(({ cells }) => personIn(read(cells)));
    });
  const [mail, signIn] = [filled(columnsOf(titles, 'mail')), filled(columnsOf(titles, 'principalName'))];
  const primary = filled(columnsOf(titles, 'primaryMail', 'proxyAddresses'));
  if (primary.length > 0) return [...primary, ...mail, ...signIn];

  // A title such as "Personal email" may or may not be the one, so it must agree with the best that is known.
  const unsure = columnsWhere(
    titles,
    (title) =>
      MENTIONS_EMAIL.test(plain(title)) && !isEmailTitle(title) && !hasRole(title, 'aliases', 'notOwnMail'),
  );
  const titled = [...(mail.length > 0 ? mail : signIn), ...filled(unsure)];
  if (titled.length > 0) return [fullestIfAllAgree(sheet, titled), ...signIn];

  // With a column titled as the email and no address in it, the error belongs on its first line.
  const [declared] = columnsWhere(titles, isEmailTitle);
  if (declared !== undefined || !data.find(Boolean)) return [declared ?? 0];
  const others = new Set<number>();
  data.forEach(({ cells }) => {
    for (const [column, cell] of cells.entries()) if (personIn(cell)) others.add(column);
  });
  for (const column of columnsOf(titles, 'aliases', 'notOwnMail')) others.delete(column);
  return [fullestIfAllAgree(sheet, [...others])];
}

function fullestIfAllAgree({ titles, data }: Sheet, columns: number[]): number {
  const [only] = columns;
  if (only === undefined)
    refuse(
      ROSTER,
      words`has no column of its users' own email addresses. Set ${option('emailColumn')} or ${option('delimiter')}`,
    );
  if (columns.length === 1) return only;

  const readers = columns.map((column) => addressReader(titles, [column]));
  const agreeing = readers.findIndex(
    (read) =>
      !data.find(({ cells }) => {
        const email = personIn(read(cells))?.email;
        return readers.some((other) => other(cells) && personIn(other(cells))?.email !== email);
      }),
  );
  if (agreeing >= 0) return columns[agreeing] ?? only;
  const named = columns
    .toSorted((a, b) => a - b)
    .map((column) => (titles[column] ? `"${clip(titles[column], 40)}"` : `column ${column + 1}`));
  refuse(
    ROSTER,
    words`has email addresses in ${clip(named.join(' and '))}. Choose one with ${option('emailColumn')}`,
  );
}

/** Alternatives, best first. The cells of one alternative are joined. */
export function findNameColumns(titles: string[]): number[][] {
  const column = (role: Role): number[] => columnsOf(titles, role).slice(0, 1);
  const first = column('firstName');
  // Beside "Vorname" or "Prénom", "Name" and "Nom" mean the surname.
  const surname = first.length > 0 ? [...column('lastName'), ...column('name')].slice(0, 1) : [];
  return [column('fullName'), [...first, ...surname], column('name')];
}
