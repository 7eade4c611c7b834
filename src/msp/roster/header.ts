import type { DateOrder } from '../../dates/read-date.js';
import { invalidOption } from '../../schema/check.js';
import type { StatusChoices } from '../../table/checks.js';
import { plain, type Row, type Rows, rowsBelow, topRows } from '../../table/rows.js';
import type { Source } from '../../table/source.js';
import { personIn, primaryIn } from './address.js';
import { columnsOf, isEmailTitle } from './known-columns.js';

export const ROSTER: Source = { operation: 'parseRoster', name: 'the roster' };

export interface Choices extends StatusChoices {
  statusColumn?: string | number | undefined;
  emailColumn?: string | number | undefined;
  headerLine?: number | undefined;
  dateOrder?: DateOrder | undefined;
}

export interface Sheet {
  titles: string[];
  data: Rows;
  /** The first rows of `data`. */
  sample: Row[];
  /** How many rows above the header are known to be titles. */
  titleRows: number;
  /** Rows above the data that may be titles, or people without an address. */
  doubtful: Row[];
}

// A title block may name who made the file.
const TITLE_LABEL = /:$|\b(by|contact|owner)$/i;
// An @ within two words, or one word with a dot. A sentence that mentions an address is a title.
const ALMOST_AN_ADDRESS = /^(\S+ )?\S*@|^[^\s.]+\.\S+$/;

const hasAddress = ({ cells }: Row): boolean => cells.some((cell) => personIn(cell) ?? primaryIn(cell));

/** The right delimiter sets that title apart, or else the most addresses. */
export const rosterFit = (rows: Row[]): number[] => [
  Number(rows.some(({ cells }) => cells.filter(Boolean).length > 1 && cells.some(isEmailTitle))),
  rows.flatMap(({ cells }) => cells.filter(personIn)).length,
  rows.filter(hasAddress).flatMap(({ cells }) => cells).length,
];

export function splitAtHeader(all: Rows, { emailColumn, headerLine }: Choices): Sheet {
  const rows = topRows(all);
  const at = (header: Row | undefined, doubtful: Row[] = []): Sheet => {
    const data = rowsBelow(all, header?.line ?? 0);
    const titleRows =
      header && doubtful.length === 0 ? rows.filter(({ line }) => line < header.line).length : 0;
    return { titles: header?.cells ?? [], data, sample: topRows(data), titleRows, doubtful };
  };
  if (headerLine === 0) return at(undefined);
  if (headerLine) {
    const header = all.find(({ line }) => line === headerLine);
    if (header) return at(header);
    throw invalidOption(ROSTER.operation, 'headerLine', 'is an empty line, or past the end');
  }

  const firstPerson = rows.findIndex((row) => hasAddress(row) && !TITLE_LABEL.test(row.cells[0] ?? ''));
  const above = firstPerson < 0 ? rows : rows.slice(0, firstPerson);
  const isTitle = (cell: string): boolean =>
    typeof emailColumn === 'string' ? plain(cell) === plain(emailColumn) : isEmailTitle(cell);
  const titled = above.findLast(({ cells }) => cells.some(isTitle));
  if (titled || firstPerson < 0) return at(titled);

  // No email title. The rows just above the first address may be people whose address is mistyped.
  const column = rows[firstPerson]?.cells.findIndex(personIn) ?? 0;
  const isKnown = (cell: string): boolean =>
    /status$/.test(plain(cell)) ||
    columnsOf([cell], 'login', 'fullName', 'name', 'firstName', 'lastName').length > 0;
  const last = above.findLastIndex(
    ({ cells }) => !ALMOST_AN_ADDRESS.test(cells[column] ?? '') || cells.some(isKnown),
  );
  const header = above[last];
  return at(header, header?.cells.some(isKnown) ? [] : above.slice(0, last + 1));
}
