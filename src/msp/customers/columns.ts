import { distance } from 'fastest-levenshtein';
import { NotificationsLevel } from '../../index.js';
import { plain } from '../../table/rows.js';
import type { DesiredCustomer } from './desired-state.js';
import { knownBundle } from './parts/bundles.js';

interface Cell {
  /** Gives `undefined` for a value that is wrong or doubtful. */
  read: (cell: string) => unknown;
  /** Follows "must be". */
  expects: string;
}

// A cell that a formula failed to fill, such as #N/A or #REF!, must not become a customer's name.
const text: Cell = {
  read: (cell) => (/^#(N\/A|NV|[A-Z/0]+[!?])$/.test(cell) ? undefined : cell),
  expects: "text, not a spreadsheet's error",
};

const oneOf = (names: readonly string[]): Cell => ({
  read: (cell) => names.find((name) => plain(name) === plain(cell)),
  expects: `one of ${names.join(', ')}`,
});

// Spreadsheets save TRUE and FALSE in their own language. These are those of the service's regions.
const YES_OR_NO = /^(?:(yes|y|true|1|ja|wahr|oui|vrai)|no|n|false|0|nein|falsch|non|faux)$/i;
const flag: Cell = {
  read: (cell) => (YES_OR_NO.test(cell) ? YES_OR_NO.exec(cell)?.[1] !== undefined : undefined),
  expects: 'yes or no',
};

// 1.000 and 1,000 are one or a thousand, depending on the country. Spaces and apostrophes only ever group digits.
const WHOLE_NUMBER = /^(\d+|\d{1,3}(?:[ '’]\d{3})+)(?:[.,]00?)?$/;
const count: Cell = {
  read(cell) {
    const digits = WHOLE_NUMBER.exec(cell)?.[1];
    return digits && Number(digits.replace(/\D/g, ''));
  },
  expects: 'a whole number with no dot or comma, such as 1200',
};

// A bare 1 is 1% or 100%, so only a number below 1 is taken for a fraction.
const fraction: Cell = {
  read(cell) {
    const number = cell.replace(',', '.');
    const percent = /^(\d+(?:\.\d{1,2})?) ?%$/.exec(number)?.[1];
    if (percent) return Number(`${percent}e-2`);
    return /^(0|0?\.\d+)$/.test(number) ? Number(number) : undefined;
  },
  expects: 'a percentage with its sign, such as 10%, or a fraction below 1, such as 0.1',
};

function list(split: (item: string) => string[], expects: string): Cell {
  const read = (cell: string): string[] | undefined => {
    const items = cell.split(/[,;|]/).flatMap(split).filter(Boolean);
    return items.length > 0 && text.read(cell) ? items : undefined;
  };
  return { read, expects: `${expects}, separated by semicolons` };
}

const emails = list((item) => item.split(' '), 'email addresses');
const bundles = list((item) => [knownBundle(item) ?? item.split(' ')].flat(), 'names of bundles');

const column = (cell: Cell, ...alsoTitled: string[]) => ({ ...cell, alsoTitled });

/** Webhooks do not fit in a cell. */
export type Column = Exclude<keyof DesiredCustomer, 'webhooks'>;

/** The columns of a CSV of customers. Each is titled by its field, in any case and with any spaces. */
export const COLUMNS: Record<Column, Cell & { alsoTitled: string[] }> = {
  domain: column(text),
  companyName: column(text, 'company'),
  displayName: column(text),
  adminEmail: column(text),
  parent: column(text),
  type: column(oneOf(['child', 'channel'])),
  admins: column(emails),
  bundles: column(bundles, 'bundle'),
  subscribed: column(flag),
  notificationsLevel: column(oneOf(NotificationsLevel.options), 'notifications'),
  enableLimits: column(flag),
  maxProtectedUsers: column(count, 'max users'),
  maxDevicesLimit: column(count, 'max devices'),
  overCapacityAllowance: column(fraction, 'allowance'),
};

export const FIELDS = Object.keys(COLUMNS) as Column[];

/** Taken for the domain where no column has that very title. They are compared in `plain` form. */
export const DOMAIN_TITLES = [
  /^(customers?|clients?|company|primary|main|e?mail|web|kunden|firmen|haupt|nomde)?(domain|domaine|domae?ne)(name|duclient|principal)?$/,
  /^(customers?|clients?|company|kunden|firmen)?(website|webseite|homepage|siteweb|siteinternet|url)$/,
];

// Two swapped letters are two edits. In a title as short as Type, that many make another word.
const maxEdits = (known: string): number => (known.length > 4 ? 2 : 1);

/** The field whose title this is, or nearly is. */
export const nearestField = (title: string): Column | undefined =>
  FIELDS.find((field) =>
    [field, ...COLUMNS[field].alsoTitled]
      .map(plain)
      .some((known) => distance(known, plain(title)) <= maxEdits(known)),
  );
