import { afterEach, expect, test, vi } from 'vitest';
import { parseRoster } from 'workspace-security-sdk/msp';

afterEach(() => vi.useRealTimers());

/** One person for each of `rows`. */
function read(titles, rows, options) {
  const onRead = vi.fn();
  const file = [`Email,${titles}`, ...rows.map((row, n) => `p${n}@acme.example,${row}`)].join('\n');
  const roster = parseRoster(file, { onRead, ...options });
  return { ...roster, reading: onRead.mock.calls[0][0] };
}

/** The reason why the one person is inactive, or else whether a value was unknown. */
function verdict(titles, row, options) {
  const { inactive, users } = read(titles, [row], options);
  return inactive[0]?.reason ?? (users[0].unknownStatuses ? 'unknown' : 'active');
}

test.each([
  ['Employment Status', 'Part-Time', 'active'],
  ['Employment Status', 'Terminated', 'terminated'],
  ['Employment Status', 'Not terminated', 'unknown'],
  ['Employment Status', '', 'active'],
  ['Status,Employment Status', 'Inactive,Full-Time', 'disabled'],
  ['accountState', 'SUSPENDED', 'suspended'],
  ['State', 'Suspended', 'suspended'],
  ['Lifecycle state', 'Resigned', 'terminated'],
  ['Active', 'No', 'disabled'],
  ['Active Status', 'Yes', 'active'],
  ['Is Terminated', 'TRUE', 'terminated'],
  ["Statut de l'employé", 'Congédiée', 'terminated'],
  ['Statut', 'Parti', 'terminated'],
  ['Mitarbeiterstatus', 'Inaktiv', 'disabled'],
  ['Mitarbeiterstatus', 'Gekündigt', 'unknown'],
  ['Aktiv', 'Nein', 'disabled'],
  ['Status Description', 'Terminated', 'terminated'],
  ['Status (HR)', 'Terminated', 'terminated'],
  ['Status of employment', 'Terminated', 'terminated'],
  ['Active/Inactive', 'Inactive', 'disabled'],
  ['Employed', 'No', 'disabled'],
  ['Is Enabled', 'False', 'disabled'],
  ['Sign-in blocked', 'Yes', 'blocked'],
  ['Employment', 'Terminated', 'unknown'],
  ['Beschäftigungsverhältnis', 'ausgeschieden', 'unknown'],
  ['Status,Reason for last change', 'Active,Resigned', 'active'],
  ['Enabled', 'Ei', 'unknown'],
  ['Recipient type', 'NewKindOfMailbox', 'unknown'],
  // These are not about the account, so they must cost nobody their protection.
  ['Mailbox archive status', 'Disabled', 'active'],
  ['Badge status', 'Disabled', 'unknown'],
  ['MFA status', 'Disabled', 'active'],
  ['Marital Status', 'Separated', 'active'],
  ['City,State', 'Austin,Texas', 'active'],
  ['Home state', 'Texas', 'active'],
  ['State', 'TX', 'active'],
])('under %s, %j is %s', (titles, row, expected) => {
  expect(verdict(titles, row)).toBe(expected);
});

test.each([
  [',2026-03-31', 'terminated'],
  [',31.03.2026', 'terminated'],
  [',31-Mar-2026', 'terminated'],
  [',"December 1, 2026"', 'active'],
  [',01/02/2026', 'terminated'],
  [',2026-06-15', 'active'],
  [',12/31/9999', 'active'],
  [',0000-00-00', 'active'],
  [',1900-01-01', 'active'],
  [',03/09/2026', 'unknown'],
  [',soon', 'unknown'],
  ['Active,2020-03-31', 'unknown'],
])('on 15 June 2026, the status and leaving date %j are %s', (row, expected) => {
  vi.setSystemTime('2026-06-15T12:00:00Z');
  expect(verdict('Status,Termination Date', row)).toBe(expected);
});

test.each([
  ['Status', 'T', { skipStatuses: ['t'] }, 'excluded'],
  ['Status', 'On leave', { countStatuses: ['on leave'] }, 'active'],
  ['Status', 'Suspended', { countStatuses: ['Suspended'] }, 'active'],
  ['End Date', '2020-03-31', { skipStatuses: ['past end date'] }, 'excluded'],
  ['End Date', '2020-03-31', { countStatuses: ['past end date'] }, 'active'],
  ['Status,Exit date', 'Active,2020-03-31', { countStatuses: ['past leaving date'] }, 'active'],
  ['Status,Exit date', 'Full-time,2020-03-31', { skipStatuses: ['past leaving date'] }, 'excluded'],
  ['Exit date', '2020-03-31', { statusColumn: 2 }, 'terminated'],
  ['Employment', 'Terminated', { skipStatuses: ['Terminated'] }, 'excluded'],
  ['Zustand', 'Inaktiv', { statusColumn: 'Zustand' }, 'disabled'],
  ['Status,Badge status', 'Active,Lost', { statusColumn: 2 }, 'active'],
])('under %s, %j with %j is %s', (titles, row, options, expected) => {
  expect(verdict(titles, row, options)).toBe(expected);
});

test('a line that could be a person is not reported as the title of a column', () => {
  const onRead = vi.fn();
  parseRoster('Bob Smith\nann@acme.example', { onRead });
  expect(onRead.mock.calls[0][0].columns.email).toEqual(['column 1']);
});

test('onRead names an unknown status once, with its count', () => {
  const { users, reading } = read('Job status', ['Active', 'Sabbatical', 'Terminated', 'sabbatical']);
  expect(users).toHaveLength(3);
  expect(reading).toEqual({
    columns: { email: ['Email'], name: [], status: ['Job status'] },
    used: 3,
    leftOut: { terminated: 1 },
    unknownValues: [{ column: 'Job status', value: 'Sabbatical', count: 2 }],
  });
});

test.each([
  ...[
    'employeeLeaveDateTime',
    'Last Day of Employment',
    'Date Left',
    'Last Date Worked',
    'Last Date of Employment',
    'Employee End Date',
    'Ende des Arbeitsverhältnisses',
    'Date de terminaison',
    'Terminated',
    'Employment end',
    'Termination Effective Date',
    'Austrittsdatum',
    'Austritt',
    'Letzter Arbeitstag',
    'Date de départ',
    'Date de sortie',
    "Date de fin d'emploi",
    'Dernier jour travaillé',
  ].map((title) => [title, 'terminated']),
  ...[
    'End Date',
    'Vertragsende',
    'End of contract',
    'Contract expiry date',
    'Finish Date',
    'Retirement date',
    'Resigned on',
    'Deactivation date',
    'Beendigungsdatum',
    'Date de rupture',
    'Fin de contrat',
    'Resignation date',
    'Expected termination date',
    'AccountExpirationDate',
  ].map((title) => [title, 'unknown']),
  ...[
    'Hire Date',
    'Password expiry date',
    'Retirement eligibility date',
    'Department start date',
    'Exit interview date',
    'Parental leave date',
    'Last day of leave',
    'Leave start date',
    'Probation end date',
    'Last day active',
    'Eintrittsdatum',
    "Date d'embauche",
  ].map((title) => [title, 'active']),
])('a past date under %j is %s', (title, expected) => {
  expect(verdict(title, '2020-03-31T00:00:00Z')).toBe(expected);
});

test('a leaving date beside a date of rehiring is not believed', () => {
  expect(verdict('Termination Date,Rehire Date', '2020-03-31,2021-01-04')).toBe('unknown');
});

test('other dates in the column, or dateOrder, say which of day and month comes first', () => {
  vi.setSystemTime('2026-06-15T12:00:00Z');
  const leavers = (rows, options) => read('Exit date', rows, options).inactive.map(({ line }) => line);
  expect(leavers(['03/09/2026', '12/31/2030'])).toEqual([2]);
  expect(leavers(['03/09/2026', '31/12/2030'])).toEqual([]);
  expect(leavers(['03/09/2026'], { dateOrder: 'mdy' })).toEqual([2]);
});

test.each([
  ['Active', 'Sabbatical'],
  ['Sabbatical', 'Active'],
])('of two rows, %s and %s, the active one counts', (...statuses) => {
  const file = `Email,Status\n${statuses.map((status) => `a@acme.example,${status}`).join('\n')}`;
  expect(parseRoster(file).users).toStrictEqual([{ email: 'a@acme.example' }]);
});
