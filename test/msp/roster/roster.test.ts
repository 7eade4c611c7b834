import { expect, test } from 'vitest';
import { InputValidationError } from 'workspace-security-sdk';
import { parseRoster } from 'workspace-security-sdk/msp';

const [A, B] = ['desk@acme.example', "it'support+x@acme.example"];
const NAMED = [
  { email: A, name: 'Réception Šolc' },
  { email: B, name: 'Support, IT' },
];
const BARE = [{ email: A }, { email: B }];
const EMPTY = { users: [], inactive: [], ignored: [] };
const TABLE = `Name,Email\nRéception Šolc,${A}\n"Support, IT",${B}\n`;
const table = (delimiter) =>
  `Name${delimiter}Email\nRéception Šolc${delimiter}${A}\nSupport, IT${delimiter}${B}`;
const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['commas', TABLE],
  ['semicolons', table(';')],
  ['tabs', table('\t')],
  ["Excel's sep line", `sep=;\r\n${table(';')}`],
  ['CRLF', TABLE.replaceAll('\n', '\r\n')],
  ['doubled CR', TABLE.replaceAll('\n', '\r\r\n')],
  ['CR alone', TABLE.replaceAll('\n', '\r')],
  ['a BOM in text', `\uFEFF${TABLE}`],
  ['UTF-8 bytes with a BOM', Buffer.from(`\uFEFF${TABLE}`)],
  ['an ArrayBuffer', new TextEncoder().encode(TABLE).buffer],
  ['UTF-16 LE', utf16(`\uFEFF${table('\t')}`)],
  ['Windows-1252', Buffer.from(TABLE.replace('Š', '\x8a'), 'latin1')],
  ['any letter case', TABLE.replace('Name,Email', 'NAME,E-MAIL ADDRESS').replace(A, A.toUpperCase())],
  ['stray spaces', TABLE.replace(A, ` ${A}\u00a0\u200b`).replace(',Email', ', Email ')],
  [
    'titles above the header',
    `Staff email list, December\nEmail\n\nExported by:,boss@acme.example\n${TABLE}`,
  ],
  ['empty rows', `\n,\n${TABLE.replaceAll('\n', '\n , \n\n')}`],
  ['repeated addresses and headers', `${TABLE}Name,Email\nSomeone else,${A.toUpperCase()}`],
  ['an unknown header', TABLE.replace('Name,Email', 'Name,Login')],
  ['a line copied from a mail program', `Réception Šolc <${A}>; Support, IT <${B}>`],
  [
    'the address of whom each reports to',
    `Name,Work Email,Reports To Email\nRéception Šolc,${A},boss@acme.example\n"Support, IT",${B},${A}`,
  ],
  [
    'a manager beside each user',
    `Name,Manager email,Email\nRéception Šolc,boss@acme.example,${A}\n"Support, IT",,${B}`,
  ],
  [
    'two email columns that agree',
    `displayName,mail,userPrincipalName\nRéception Šolc,,${A}\n"Support, IT",${B},${B}`,
  ],
  [
    'a Microsoft 365 export',
    `Alternate email address,Block credential,Display name,First name,Last name,Proxy addresses,User principal name\nhome@else.example,False,Réception Šolc,R,S,SMTP:${A}+smtp:old@acme.example,${A}\n,False,"Support, IT",,,,${B}`,
  ],
  [
    'a Google Workspace export',
    `First Name [Required],Last Name [Required],Email Address [Required],Password [Required],New Primary Email [UPLOAD ONLY],Recovery Email,Work Secondary Email,Manager Email\nRéception,Šolc,${A},****,,home@else.example,w@else.example,${B}\n"Support,",IT,${B},****,,,,`,
  ],
])('reads a roster with %s', (_, file) => {
  const { users, ...rest } = parseRoster(file);
  expect({ ...rest, users: users.map(({ aliases, ...user }) => user) }).toStrictEqual({
    ...EMPTY,
    users: NAMED,
  });
});

test.each([
  `${A}\n${B}`,
  `Email\n${A}\n\n${B}\n`,
  `${A},\nmailto:${B},`,
  `${A}, ${B}`,
  `${A},Front Desk\n${B},Front Desk`,
  `Ana Ruiz,${A}\nBen Ott,${B}`,
  `${A},note 1\n${B},note 2`,
])('reads the bare list %j', (file) => {
  expect(parseRoster(file)).toStrictEqual({ ...EMPTY, users: BARE });
});

test.each(['', '\n\n', 'Name,Email\n'])('%j has no users', (file) => {
  expect(parseRoster(file).users).toEqual([]);
});

const TWO_COLUMNS = `Work email,Personal email\n${A},a@else.example\n${B},b@else.example`;

test.each([
  [TWO_COLUMNS, /"Work email" and "Personal email".*emailColumn/],
  [TWO_COLUMNS.replace(/.*\n/, ''), 'column 1 and column 2'],
  [`Name,Email\n"Two\nlines",${A}\n\nX,desk@acme`, /line 5 .*"desk@acme".*emailColumn.*skipInvalid/],
  [`${TABLE}Nobody,\n`, 'line 4 has no email address'],
  [`desk@acme\n${A}`, 'line 1 has "desk@acme"'],
  [`desk.acme.example\n${A}`, 'line 1 has "desk.acme.example"'],
  [`front desk@acme.example\n${A}`, 'line 1 has "front desk@acme.example"'],
  [`Email\nunknown\n${A}`, 'line 2 has "unknown"'],
  [`Email,Manager email\n,${A}`, 'line 2 has no email address'],
  [`${TABLE}"Open,c@acme.example\nNext,d@acme.example`, 'line 4 has a quotation mark'],
  ['Name,Phone\nDesk,555', 'emailColumn'],
  [`Name,Email\nDesk,${A}; ${B}`, `line 2 has "${A}; ${B}"`],
  [`Desk,${A}; ${B}`, 'line 1 has'],
  [`Email\n${A}\n${A};${B}`, 'line 3 has'],
  [`Name,Email\nDesk,${A},${B}`, 'line 2 has'],
  ['staff/roster.csv', "is a file's name"],
  [Buffer.from('PK\x03\x04rest'), 'Excel workbook'],
  [utf16(`\uFEFF${TABLE}`).toString(), "Pass the file's bytes"],
  [undefined, "must be the file's text or bytes"],
])('refuses %j, and says why', (file, text) => {
  expect(() => parseRoster(file)).toThrow(InputValidationError);
  expect(() => parseRoster(file)).toThrow(text);
});

test('refuses a file past 50 MB', () => {
  for (const file of [new Uint8Array(50_000_001), 'é'.repeat(25_000_001)])
    expect(() => parseRoster(file)).toThrow('larger than 50 MB');
});

test('options settle what the file leaves open', () => {
  for (const emailColumn of ['WORK EMAIL', 1])
    expect(parseRoster(TWO_COLUMNS, { emailColumn }).users).toEqual(BARE);
  expect(() => parseRoster(TWO_COLUMNS, { emailColumn: 'Mail' })).toThrow('emailColumn matches no column');
  expect(parseRoster(`boss@acme.example\nName,What\nDesk,${A}`, { headerLine: 2 }).users).toEqual([
    { email: A, name: 'Desk' },
  ]);
  expect(
    parseRoster(Buffer.from(`Name,Email\n\xe8,${A}`, 'latin1'), { encoding: 'windows-1250' }).users,
  ).toEqual([{ email: A, name: 'č' }]);
  expect(parseRoster(`${TABLE}Total,2`, { skipInvalid: true })).toEqual({
    ...EMPTY,
    users: NAMED.map((user) => ({ ...user, unreadLine: { line: 4, isAccepted: true } })),
    ignored: [{ line: 4, text: '2' }],
  });
});

test('with no known header, the lines above the first address are listed, since they could be people', () => {
  expect(parseRoster(`Kim Low,\n\nLee Marsh,no email\nDesk,${A}`)).toStrictEqual({
    ...EMPTY,
    users: [{ email: A, unreadLine: { line: 1, isAccepted: false } }],
    ignored: [
      { line: 1, text: 'Kim Low' },
      { line: 3, text: 'Lee Marsh, no email' },
    ],
  });
});

test.each([
  [`Our staff\nName,Email\nDesk,${A}`, {}],
  [`Our staff\nName,Account\nDesk,${A}`, {}],
  [`Our staff\nWho,Email - Work,Job status\nDesk,${A},Active`, {}],
  [`Our staff\nWho,What\nDesk,${A}`, { headerLine: 2 }],
  [`Our staff\nWho,What\nDesk,${A}`, { emailColumn: 'What' }],
])('the titles above a known header are nobody: %j', (file, options) => {
  expect(parseRoster(file, options).ignored).toEqual([]);
});

test('names the first of 150,000 bad rows', () => {
  expect(() => parseRoster(`Email\n${'x\n'.repeat(150_000)}`)).toThrow(/line 2 has "x".* 149997 more/);
});

test('an international domain is one domain, in Unicode or Punycode', () => {
  const file =
    'Email,Enabled\njo@MÜLLER.example,False\njo@xn--mller-kva.example,True\nal@müller.example,True\nal@xn--mller-kva.example,True';
  const { users, inactive } = parseRoster(file);
  expect([users.length, users[0].email, inactive]).toEqual([2, 'jo@xn--mller-kva.example', []]);
});

test('a column that is first filled far down the file is still compared', () => {
  const file = `${TWO_COLUMNS.split('\n')[0]}\n${`${A},\n`.repeat(1500)}${B},b@else.example`;
  expect(() => parseRoster(file)).toThrow('emailColumn');
});

test.each(['Vorname,Name', 'Prénom,Nom', 'First name,Last name'])('%s are joined', (titles) => {
  expect(parseRoster(`${titles},Email\nKim,Low,${A}`).users).toEqual([{ email: A, name: 'Kim Low' }]);
});

test('of two titles that are nearly the same, emailColumn takes the one that it spells', () => {
  expect(parseRoster(`Email,E-mail\n${A},${B}`, { emailColumn: 'E-mail' }).users[0].email).toBe(B);
});
