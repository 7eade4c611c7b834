import { option, words } from '../../errors/words.js';
import { invalidOption } from '../../schema/check.js';
import { clip } from '../../schema/validation.js';
import { columnsTitled } from '../../table/read-table.js';
import { plain } from '../../table/rows.js';
import { refuse } from '../../table/source.js';
import { addressIn, personIn, primaryIn } from './address.js';
import { ROSTER, type Sheet } from './header.js';
import { columnsOf, EMAIL_ROLES, type Role } from './known-columns.js';

const emailIn = (cell: string | undefined): string | undefined => personIn(addressIn(cell))?.email;

/** The column, counted from 0, that an option names, if it is set. */
export function chosenColumn(
  { titles, data }: Sheet,
  name: string,
  choice?: string | number,
): number | undefined {
  function refuseChoice(message: string): never {
    throw invalidOption(ROSTER.operation, name, message);
  }
  if (choice === undefined) return undefined;
  if (typeof choice === 'number') {
    const exists = titles.length >= choice || data.find(({ cells }) => cells.length >= choice);
    return exists ? choice - 1 : refuseChoice('is past the last column');
  }
  const spell = titles.includes(choice) ? String : plain;
  const [column, twin] = titles.flatMap((title, at) => (spell(title) === spell(choice) ? at : []));
  if (twin !== undefined) refuseChoice('matches two columns. Give a column number, counted from 1');
  return column ?? refuseChoice(`matches no column. The header has: ${clip(titles.join(', ')) || 'nothing'}`);
}

/** The columns of a person's own address, best first. */
export function findEmailColumns(sheet: Sheet): number[] {
  const { titles, data } = sheet;
  const filled = (columns: number[], read: (cell: string) => unknown = emailIn): number[] =>
    columns.filter((column) => data.find(({ cells }) => read(cells[column] ?? '')));
  const [mail, signIn] = [filled(columnsOf(titles, 'mail')), filled(columnsOf(titles, 'principalName'))];
  const proxies = filled(columnsOf(titles, 'proxyAddresses'), primaryIn);
  const primary = [...filled(columnsOf(titles, 'primaryMail')), ...proxies];
  if (primary.length > 0) return [...primary, ...mail, ...signIn];

  // A title such as "Personal email" may or may not be the one, so it must agree with the best that is known.
  const known = columnsOf(titles, ...EMAIL_ROLES, 'aliases', 'notOwnMail');
  const unsure = columnsTitled(titles, /mail|courriel|principalname/).filter((at) => !known.includes(at));
  const titled = [...(mail.length > 0 ? mail : signIn), ...filled(unsure)];
  if (titled.length > 0) return [fullestIfAllAgree(sheet, titled), ...signIn];

  // With a column titled as the email and no address in it, the error belongs on its first line.
  const [declared] = columnsOf(titles, ...EMAIL_ROLES);
  if (declared !== undefined || !data.find(Boolean)) return [declared ?? 0];
  const others = new Set<number>();
  data.forEach(({ cells }) => {
    for (const [at, cell] of cells.entries()) if (personIn(cell) && !known.includes(at)) others.add(at);
  });
  if (others.size > 0) return [fullestIfAllAgree(sheet, [...others])];
  const cure = words`Set ${option('emailColumn')} or ${option('delimiter')}`;
  refuse(ROSTER, words`has no column of its users' own email addresses. ${cure}`);
}

function fullestIfAllAgree({ titles, data }: Sheet, columns: number[]): number {
  const differs = (column: number, other: number): unknown =>
    data.find(({ cells }) => addressIn(cells[other]) && emailIn(cells[other]) !== emailIn(cells[column]));
  const fullest = columns.find((column) => !columns.some((at) => at !== column && differs(column, at)));
  if (fullest !== undefined) return fullest;
  const named = columns
    .toSorted((a, b) => a - b)
    .map((column) => (titles[column] ? `"${clip(titles[column], 40)}"` : `column ${column + 1}`));
  const cure = words`Choose one with ${option('emailColumn')}`;
  refuse(ROSTER, words`has email addresses in ${clip(named.join(' and '))}. ${cure}`);
}

/** Alternatives, best first. The cells of one alternative are joined. */
export function findNameColumns(titles: string[]): number[][] {
  const column = (role: Role): number[] => columnsOf(titles, role).slice(0, 1);
  const first = column('firstName');
  // Beside "Vorname" or "Prénom", "Name" and "Nom" mean the surname.
  const surname = first.length > 0 ? [...column('lastName'), ...column('name')].slice(0, 1) : [];
  return [column('fullName'), [...first, ...surname], column('name')];
}
