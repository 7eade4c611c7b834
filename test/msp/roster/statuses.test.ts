import { afterEach, expect, test, vi } from 'vitest';
import { parseRoster } from 'workspace-security-sdk/msp';

afterEach(() => vi.useRealTimers());

/** One person for each of `rows`. */
function read(titles, rows, options) {
  const onRead = vi.fn();
  const file = [`Email,${titles}`, ...rows.map((row, n) => `p${n}@acme.example,${row}`)].join('\n');
  const roster = parseRoster(file, { activeOnly: true, onRead, ...options });
  return { ...roster, reading: onRead.mock.calls[0][0] };
}

/** The reason why the one person is inactive, or else whether a value was unknown. */
function verdict(titles, row, options) {
  const { inactive, reading } = read(titles, [row], options);
  return inactive[0]?.reason ?? (reading.unknownValues.length > 0 ? 'unknown' : 'active');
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
  ['Enabled', 'Ei', 'unknown'],
  ['Recipient type', 'NewKindOfMailbox', 'unknown'],
  // These are not about the account, so they must cost nobody their protection.
  ['Mailbox archive status', 'Disabled', 'unknown'],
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

test('an unknown status stays active, and onRead names it once with its count', () => {
  const { users, reading } = read('Job status', ['Active', 'Sabbatical', 'Terminated', 'sabbatical']);
  expect(users).toHaveLength(3);
  expect(reading).toEqual({
    columns: { email: ['Email'], name: [], status: ['Job status'] },
    used: 3,
    leftOut: { terminated: 1 },
    unknownValues: [{ column: 'Job status', value: 'Sabbatical', count: 2 }],
  });
});

test('a column of free text gives a short list that still counts every line', () => {
  const { unknownValues } = read(
    'Status',
    Array.from({ length: 500 }, (_, n) => `text ${n}`),
  ).reading;
  expect([unknownValues.length, unknownValues.at(-1).count]).toEqual([101, 400]);
});
