import { expect, test } from 'vitest';
import { parseCustomers, parseRoster } from 'workspace-security-sdk/msp';

test.each([
  ['200,000 rows', () => `Domain\n${'a.example\n'.repeat(200_000)}`],
  ['16,384 columns', () => `Domain\na.example${','.repeat(16_384)}`],
  ['10,000,000 cells', () => `Domain\n${`${','.repeat(999)}\n`.repeat(10_001)}`],
  ['3,000,000 lines', () => `Domain${'\r\n'.repeat(3_000_001)}`],
  ['100 levels', () => '['.repeat(101)],
  ['3,000,000 values', () => `[[],${'0,'.repeat(3_000_000)}0]`],
])('a file with more than %s is refused', (limit, file) => {
  expect(() => parseCustomers(file())).toThrow(`more than ${limit}`);
});

test('the empty rows that Excel leaves do not count as rows', () => {
  expect(parseRoster(`Email,Name\na@acme.example,Al\n${',\n'.repeat(200_000)}`).users).toHaveLength(1);
});
