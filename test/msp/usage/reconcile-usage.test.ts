import { expect, test } from 'vitest';
import { parseInvoicedSeats, reconcileUsage, toCsv, usageReport } from 'workspace-security-sdk/msp';
import { onMock } from '../../support/setup.js';

const row = (workspaceId, name, more = {}) => ({
  workspaceId,
  name,
  domain: `${workspaceId}.example`,
  status: 'ok',
  protectedUsers: 10,
  protectedDevices: 4,
  ...more,
});
const rows = [
  row('a', 'Alder', { companyName: 'Alder, Inc.' }),
  row('b', 'Twin'),
  row('c', 'Twin'),
  row('d', 'Dune', { domain: null }),
];
const NONE = 'not_invoiced';

test.each([
  [{ workspaceId: 'a', name: 'Old name', domain: 'old.example' }, 'a', 'workspaceId'],
  [{ domain: 'https://WWW.A.example/' }, 'a', 'domain'],
  [{ name: ' alder  INC' }, 'a', 'name'],
  [{ name: 'Twin', domain: 'c.example' }, 'c', 'domain'],
  [{ name: 'Dune', domain: 'dune.example' }, 'd', 'name'],
])('%j is customer %s, by %s', (line, workspaceId, matchedBy) => {
  const placed = reconcileUsage(rows, [{ ...line, seats: 10 }]).filter(({ status }) => status !== NONE);
  expect(placed).toMatchObject([{ status: 'ok', workspaceId, matchedBy, difference: 0 }]);
});

test.each([
  [{ name: 'Twin' }, ['b', 'c']],
  [{ workspaceId: 'a', domain: 'b.example' }, ['a', 'b']],
  [{ name: 'Alder', domain: 'namesake.example' }, ['a']],
  [{ workspaceId: 'old', domain: 'a.example' }, ['a']],
])('%j is ambiguous, and so are %j', (line, ids) => {
  const result = reconcileUsage(rows, [{ ...line, seats: 10 }]).filter(({ status }) => status !== NONE);
  expect(result).toMatchObject(
    [...ids, null].map((workspaceId) => ({ status: 'ambiguous', workspaceId, difference: null })),
  );
  expect(result.at(-1).note).toContain(ids.join(' or '));
});

test.each([{ name: 'Alder Dental' }, { name: '' }, {}])('%j has no customer', (line) => {
  expect(reconcileUsage([...rows, row('e', '')], [{ ...line, seats: 3, line: 7 }]).at(-1)).toMatchObject({
    status: 'no_customer',
    invoiced: 3,
    used: null,
    lines: [7],
  });
});

const blank = (status, more = {}) => ({ status, protectedUsers: null, ...more });

test.each([
  [{}, [8], 'under_billed', -2],
  [{}, [0], 'under_billed', -10],
  [{}, [10, 10], 'over_billed', 10],
  [{}, [12, -2], 'ok', 0],
  [{}, [0.1, 0.2, 9.7], 'ok', 0],
  [{}, [], NONE, null],
  [{}, [10, null], 'unknown', null],
  [blank('no_data'), [0], 'unknown', null],
  [blank('failed'), [5], 'unknown', null],
  [blank('ok'), [5], 'unknown', null],
  [blank('not_paid'), [5], 'over_billed', 5],
  [blank('not_paid'), [], 'ok', null],
  [blank('no_data', { createdAfterMonth: true }), [], 'ok', null],
  [blank('no_data', { tooNew: true }), [], 'ok', null],
  [blank('no_data', { tooNew: true }), [2], 'unknown', null],
  [blank('no_data'), [], 'unknown', null],
  [blank('failed', { workspaceType: 'channel' }), [], 'unknown', null],
])('a row with %j, invoiced %j, is %s', (more, quantities, status, difference) => {
  const lines = quantities.map((seats) => ({ workspaceId: 'a', seats, product: 'SEC' }));
  expect(reconcileUsage([row('a', 'Alder', more)], lines)).toMatchObject([{ status, difference }]);
});

test('lines for different products are not added up', () => {
  const lines = ['Security', 'Backup'].map((product) => ({ name: 'Alder', product, seats: 5 }));
  expect(reconcileUsage(rows, lines)[0]).toMatchObject({
    status: 'ambiguous',
    invoiced: null,
    products: ['Security', 'Backup'],
  });
});

test('a seat can be a device', () => {
  const [result] = reconcileUsage(rows, [{ name: 'Alder', seats: 4 }], { seats: 'protectedDevices' });
  expect(result).toMatchObject({ status: 'ok', used: 4 });
});

test('a quantity that is not a number is refused', () => {
  expect(() => reconcileUsage(rows, [{ name: 'Alder', seats: '4' }])).toThrow(
    'invoiced.0.seats must be of type number',
  );
});

test("a file made from the mock's report reconciles, but for the figure that was changed", async () => {
  const { msp } = onMock({ now: '2026-12-02' });
  const report = await usageReport(msp, { month: '2026-11', pick: 'peakPaid' });
  const file = toCsv(
    report.rows.map((each, index) => ({
      Customer: each.name,
      Qty: each.protectedUsers - Number(index === 1),
    })),
  );
  expect(
    reconcileUsage(report.rows, parseInvoicedSeats(Buffer.from(file))).map(({ status }) => status),
  ).toEqual(['ok', 'under_billed', 'ok', 'ok', 'ok']);
});

const alder = (file, options) => reconcileUsage(rows, parseInvoicedSeats(file, options))[0];

test('a customer whose only invoice is void is not invoiced', () => {
  expect(alder('Customer,Qty,Invoice Status\nAlder,10,Void').status).toBe(NONE);
});

test('a line with an unknown status makes its customer unknown, with the value in the note', () => {
  expect(alder('Customer,Item,Qty,Status\nAlder,SEC,10,Paid\nAlder,SEC,0,Disputed')).toMatchObject({
    status: 'unknown',
    invoiced: null,
    note: expect.stringContaining('Disputed'),
  });
});

test('several lines are added up only if they have one product, or the caller says that there is none', () => {
  const file = 'Customer,Qty\nAlder,7\nAlder,3';
  expect(alder(file)).toMatchObject({ status: 'ambiguous', invoiced: null });
  expect(alder(file, { columns: { product: '' } })).toMatchObject({ status: 'ok', invoiced: 10 });
  expect(alder('Customer,Qty,Item\nAlder,7,SEC\nAlder,3,sec')).toMatchObject({ status: 'ok', note: null });
});

test('a line for Parent:Job is not counted, and names its parent', () => {
  const result = reconcileUsage(rows, [{ name: 'Alder:North office', seats: 10 }]);
  expect([result[0], result.at(-1)]).toMatchObject([
    { status: NONE },
    { status: 'no_customer', note: expect.stringContaining('Alder (a)') },
  ]);
});

test("a report's own kind of seat is compared, and ok says whether all agree", async () => {
  const { msp } = onMock({ now: '2026-12-02', customers: 1 });
  const report = await usageReport(msp, { month: '2026-11', seats: 'protectedDevices' });
  const [{ name, protectedUsers, protectedDevices }] = report.rows;
  const agrees = (seats) => reconcileUsage(report, [{ name, seats }]).ok;
  expect([agrees(protectedDevices), agrees(protectedUsers)]).toEqual([true, false]);
});
