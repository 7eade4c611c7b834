import { byWords, byYesOrNo, type Judge } from '../../table/checks.js';
import { plain } from '../../table/rows.js';

/** Why an account is not a working person's. Later releases may add reasons. */
export type InactiveReason =
  | 'deleted'
  | 'guest'
  | 'shared'
  | 'room'
  | 'equipment'
  | 'group'
  | 'contact'
  | 'system'
  | 'blocked'
  | 'disabled'
  | 'suspended'
  | 'archived'
  /** The person has left, by a status or a leaving date. */
  | 'terminated'
  /** The status is in `skipStatuses`. */
  | 'excluded';

export type Role =
  | 'primaryMail'
  /** A list, in which a capital `SMTP:` marks the primary address. */
  | 'proxyAddresses'
  | 'mail'
  /** Shaped like an address, but mail may go elsewhere. */
  | 'principalName'
  /** Other addresses of the same mailbox. */
  | 'aliases'
  | 'login'
  | 'notOwnMail'
  | 'fullName'
  | 'name'
  | 'firstName'
  | 'lastName';

type Mark = Judge<InactiveReason>;

interface KnownColumn {
  /** Compared in `plain` form, and without the `user.`, `profile.` or `name.` of Okta and GAM. */
  titles: (string | RegExp)[];
  role?: Role;
  mark?: Mark;
}

const when =
  (pattern: RegExp, reason: InactiveReason): Mark =>
  (cell) =>
    pattern.test(cell) ? reason : undefined;

const ifYes = (yes: InactiveReason): Mark => byYesOrNo({ yes });

const A_DATE = /\d{4}|\d[/.-]\d/;
const ACCOUNT_DISABLE_BIT = 2;

/**
 * What the titles and values of directory exports mean, in any file. They come from public documentation and scripts.
 * Where two marks apply, the earlier gives the reason.
 */
const KNOWN_COLUMNS: KnownColumn[] = [
  // Microsoft 365 reports; the admin centre, Entra, Exchange and GAM
  { titles: ['Is Deleted', 'IsInactiveMailbox'], mark: ifYes('deleted') },
  {
    titles: ['Soft deletion time stamp', 'deletedDateTime', 'WhenSoftDeleted', 'deletionTime'],
    mark: when(A_DATE, 'deleted'),
  },
  // Entra and the admin centre
  { titles: ['userType', 'MemberType'], mark: when(/^guest$/i, 'guest') },
  {
    titles: [
      /^(user|primary|work)?(userprincipalname|upn)$/,
      'Owner Principal Name',
      'Benutzerprinzipalname',
    ],
    role: 'principalName',
    mark: when(/#EXT#@/i, 'guest'),
  },
  // Exchange, its admin centre and the mailbox usage report
  {
    titles: ['RecipientTypeDetails', 'Recipient type'],
    mark: byWords<InactiveReason>({
      counted: '(remote|linked|mail)?user(mailbox)?|(linked|legacy)mailbox',
      guest: 'guestmailuser',
      shared: '(remote)?(shared|team)(mailbox)?',
      room: '(remote|linked)?room(mailbox)?|workspacemailbox',
      equipment: '(remote)?equipment(mailbox)?',
      group: '.*group(mailbox)?|roomlist',
      contact: '.*contact',
      system:
        '(discovery|arbitration|monitoring|scheduling|system|(aux)?auditlog)mailbox|publicfolder(mailbox)?',
      disabled: 'disableduser',
    }),
  },
  // The admin centre
  {
    titles: ['Block credential', 'Sign-in blocked', 'Anmeldeinformationen blockieren'],
    mark: ifYes('blocked'),
  },
  // Entra, Active Directory and Exchange
  { titles: [/^(is|account)?enabled$/, 'Sign-in allowed'], mark: byYesOrNo({ no: 'disabled' }) },
  // HR systems
  {
    titles: [/^(is|currently)?(active(status|employee)?|employed|currentemployee)$/, 'Aktiv', 'Actif'],
    mark: byYesOrNo({ yes: 'counted', no: 'disabled' }),
  },
  { titles: ['AccountDisabled'], mark: ifYes('disabled') },
  {
    titles: ['userAccountControl'],
    mark: (cell) => (Number(cell) & ACCOUNT_DISABLE_BIT ? 'disabled' : undefined),
  },

  { titles: ['PrimarySmtpAddress', /^primarye?mail(address)?$/], role: 'primaryMail' },
  { titles: ['Proxy addresses', 'Proxyadressen', 'Adresses proxy'], role: 'proxyAddresses' },
  {
    titles: [/^(user|primary|work|windows)?(e?mail(add?ress?e?s?)?|adressee?mail|courriel)$/],
    role: 'mail',
  },
  { titles: ['Login', 'Username', 'Okta username'], role: 'login' },
  {
    titles: [
      /^(e?mail|smtp)?alias(es|se|e)?(e?mails?|address(es)?)?\d*$/,
      /^(previous|old|former|ancien(ne)?|alte|fruhere)(adresse)?(e?mail|courriel)(add?resse?)?$/,
    ],
    role: 'aliases',
  },
  {
    titles: [
      /manager|supervisor|reportsto|recovery|authentication|alternat|second|proxy|alias|other|newprimary/,
    ],
    role: 'notOwnMail',
  },

  { titles: ['Display name', 'Owner Display Name', 'Anzeigename', 'Nom complet'], role: 'fullName' },
  { titles: ['Full name', 'User fullname', 'Employee name', 'Contact name'], role: 'fullName' },
  { titles: ['Name', 'Nom'], role: 'name' },
  { titles: ['First name', 'givenName', 'Vorname', 'Prénom'], role: 'firstName' },
  { titles: ['Last name', 'surname', 'sn', 'familyName', 'Nachname', 'Nom de famille'], role: 'lastName' },
];

const LOOKUP = KNOWN_COLUMNS.map(({ titles, ...meaning }, rank) => {
  const patterns = titles.map((title) => (typeof title === 'string' ? `^${plain(title)}$` : title.source));
  return { pattern: new RegExp(patterns.join('|')), rank, ...meaning };
});

function meaningOf(title: string): (typeof LOOKUP)[number] | undefined {
  const key = plain(title.replace(/^(user|profile|name)\.(?!name$)/i, ''));
  return LOOKUP.find(({ pattern }) => pattern.test(key));
}

/** The known columns of a header, counted from 0, in the table's order. */
export const knownColumns = (header: string[]): { column: number; role?: Role; mark?: Mark }[] =>
  header
    .flatMap((title, column) => {
      const meaning = meaningOf(title);
      return meaning ? [{ column, ...meaning }] : [];
    })
    .sort((a, b) => a.rank - b.rank);

/** The columns that have one of `roles`, best first. */
export const columnsOf = (header: string[], ...roles: Role[]): number[] =>
  knownColumns(header).flatMap(({ role, column }) => (role && roles.includes(role) ? [column] : []));

export const EMAIL_ROLES = ['primaryMail', 'proxyAddresses', 'mail', 'principalName'] as const;

export const isEmailTitle = (title = ''): boolean => columnsOf([title], ...EMAIL_ROLES).length > 0;
