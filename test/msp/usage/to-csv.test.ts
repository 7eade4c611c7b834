import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { toCsv, usageReport } from 'workspace-security-sdk/msp';
import { unguardCell } from '../../../src/schema/csv-guard.js';
import { seedOr } from '../../support/seed.js';
import { onMock, times } from '../../support/setup.js';

const read = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;

test.each([
  ...['=1+1', '+1', '-1', '@SUM(A1)', ' =1', '=A1\nB', "'=1"].map((name) => [name, `'${name}`]),
  ...['007', '1e5', '3-4', '3.10', '3.8.1', '1.5e3', '1,5', '5%', '(5)', '9:30 pm', '123456789012'].map(
    (name) => [name, `'${name}`],
  ),
  ...['MAR1', 'Sept 2', '1-Dez', '3. März 2026'].map((name) => [name, `'${name}`]),
  ...['Café "Zoë", Ltd', 'a\r\nb', '3M', 'A-1', '42', '0', 'MARKETING1', 'May', "'t Hooft"].map((name) => [
    name,
    name,
  ]),
  ['a;=1+1', "a;'=1+1"],
  ['a, @x,+1', "a, '@x,'+1"],
  ['a;"=1', `a;"'=1`],
  ['a\n=1', "a\n'=1"],
  ['\t=1', "'\t'=1"],
])('writes the name %j as %j', (name, cell) => {
  expect(read(toCsv([{ name }]))[0].name).toBe(cell);
});

const DELIMITERS = [',', ';', '\t'];
const awkwardText = fc.string({ unit: fc.constantFrom(...`''=-@,;\t\r\n" .01ea`, 'Mar'), maxLength: 8 });
const awkwardFile = [fc.tuple(awkwardText, awkwardText), fc.constantFrom(...DELIMITERS)];

test('a file reads back to the same values', () => {
  fc.assert(
    fc.property(...awkwardFile, ([a, b], delimiter) => {
      const { data } = Papa.parse(toCsv([{ a, b }], { delimiter }), { delimiter, newline: '\r\n' });
      expect(data[1].map(unguardCell)).toEqual([a, b]);
    }),
    { seed: seedOr(20), numRuns: 2000 },
  );
});

test('no separator starts a formula, even for a reader that ignores quotes', () => {
  fc.assert(
    fc.property(...awkwardFile, ([a, b], delimiter) => {
      expect(toCsv([{ a, b }], { delimiter })).not.toMatch(/[,;\t\r\n][ "]*[=@-]/);
    }),
    { seed: seedOr(20), numRuns: 2000 },
  );
});

test('has a byte order mark, CRLF, empty cells for null, and any columns', () => {
  const row = {
    workspaceId: 'w',
    protectedUsers: 0,
    protectedDevices: null,
    bundles: ['a', 'b'],
    snapshotTime: 1796083200000,
    credit: -5,
  };
  const csv = toCsv([row], { delimiter: ';' });
  expect(csv).toMatch(/^\uFEFFworkspaceId;protectedUsers;.*;credit\r\n.*\r\n$/);
  expect(read(csv)).toMatchObject([
    {
      protectedUsers: '0',
      protectedDevices: '',
      bundles: 'a b',
      snapshotTime: '2026-12-01T00:00:00.000Z',
      credit: '-5',
    },
  ]);
});

test('the first usage columns keep their order, and no rows give the header of a report', async () => {
  const { rows } = await usageReport(onMock({ now: '2026-12-02' }).msp, { month: '2026-11' });
  expect(toCsv(rows).startsWith(toCsv([]))).toBe(true);
  expect(toCsv([])).toContain(
    '\uFEFFworkspaceId,name,parentWorkspaceId,status,protectedUsers,protectedDevices,windowsDevices,macOsDevices,androidDevices,iosDevices,bundles,modules,addons,subscriptionType,trial,demo,archived,snapshotTime,error,',
  );
  expect(read(toCsv(rows))[0]).toMatchObject({
    lastPaidDay: '2026-11-30',
    creationTime: new Date(rows[0].creationTime).toISOString(),
    'moduleDevices.edr': String(rows[0].moduleDevices.edr),
  });
});

test('nested values become dotted columns, and lists of objects JSON', () => {
  const row = {
    user: { name: '=A1', seen: new Date(0), limits: Object.assign(Object.create(null), { max: 3n }) },
    devices: [{ id: 'a' }, { id: 'b', size: 1n }],
    tags: new Set(['=x', 'y']),
    error: new Error('no'),
    odd: { toString: 'data' },
    creationTime: 5,
  };
  expect(read(toCsv([row]))).toEqual([
    {
      'user.name': "'=A1",
      'user.seen': '1970-01-01T00:00:00.000Z',
      'user.limits.max': '3',
      devices: '[{"id":"a"},{"id":"b","size":"1"}]',
      tags: "'=x y",
      error: 'Error: no',
      'odd.toString': 'data',
      creationTime: '5',
    },
  ]);
});

test('columns set the header, also for no rows', () => {
  const columns = ['b.c', 'a', 'missing', 'b'];
  expect(toCsv([{ a: 1, b: { c: 2 }, d: 3 }], { columns })).toBe(
    '\uFEFFb.c,a,missing,b\r\n2,1,,"{""c"":2}"\r\n',
  );
  expect(toCsv([], { columns })).toBe('\uFEFFb.c,a,missing,b\r\n');
});

test('a formula stays text in a header and in a day column', () => {
  expect(toCsv([{ '=A1': { b: 1 } }])).toBe(`\uFEFF"'=A1.b"\r\n1\r\n`);
  expect(toCsv([], { columns: ['@x'] })).toBe(`\uFEFF"'@x"\r\n`);
  expect(read(toCsv([{ snapshotTime: 1e20, lastPaidDay: '=1' }]))).toEqual([
    { snapshotTime: '100000000000000000000', lastPaidDay: "'=1" },
  ]);
});

const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`);
const circular = { id: 1 };
Object.assign(circular, { left: circular, right: circular });

test('long and deep input is written completely', () => {
  expect(toCsv(times(150_000, (id) => ({ id }))).split('\r\n')).toHaveLength(150_002);
  expect(read(toCsv([nested(18)]))).toEqual([{ [times(16, () => 'a').join('.')]: '{"a":{"a":1}}' }]);
  expect(toCsv([circular], { columns: ['id', 'left.id'] })).toBe('\uFEFFid,left.id\r\n1,1\r\n');
});

test.each([
  ['endless nesting', () => [nested(50_000)], 'nested too deeply'],
  ['a circle', () => [circular], 'contains itself'],
  ['a column for each row', () => times(8000, (id) => ({ [`key${id}`]: 1 })), 'too large for one file'],
  ['two values for one column', () => [{ 'a.b': 1, a: { b: 2 } }], 'both a key and a nested value'],
  ['rows that are not records', () => times(150_000, String), 'rows.0 must be an object'],
])('%s is a named error', (_, rows, text) => {
  expect(() => toCsv(rows())).toThrow(
    expect.objectContaining({ code: 'input_validation', message: expect.stringContaining(text) }),
  );
});
