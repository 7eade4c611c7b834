import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { checkContract } from 'workspace-security-sdk/diagnostics';
import { operations } from '../support/operations.js';
import { failure, HOOK, onMock } from '../support/setup.js';

const ALWAYS = Number.POSITIVE_INFINITY;
const resultOf = (report, name) => report.operations.find(({ operation }) => operation === name);
const eachItem = (change) => (page) => ({
  ...page,
  items: page.items.map((item) => ({ ...item, ...change })),
});

describe.each(['throw', 'warn'])('under responseValidation: %s', (responseValidation) => {
  async function tenant(...faults) {
    const { mock, msp } = onMock({ usersPerCustomer: 25, ticketsPerCustomer: 2 }, { responseValidation });
    await msp.webhooks.create({ ...HOOK, headers: { 'X-Private-Name': 'private-value' } });
    mock.requests.length = 0;
    for (const fault of faults) mock.inject({ times: ALWAYS, ...fault });
    return { mock, report: await checkContract(msp) };
  }

  test('every read is checked, with few requests and no write', async () => {
    const { mock, report } = await tenant();
    const reads = operations('read')
      .map(({ name }) => name)
      .sort();
    expect(report.operations.map(({ operation }) => operation).sort()).toEqual(reads);
    expect([...new Set(mock.requests.map(({ operation }) => operation))].sort()).toEqual(reads);
    expect(mock.requests.length).toBeLessThan(30);
    // The audit log's fields are not documented, so all of them are unknown.
    expect(report.operations.filter(({ status }) => status !== 'matches')).toMatchObject([
      { operation: 'auditLogs.search', status: 'unknown_fields' },
    ]);
    expect([
      report.ok,
      resultOf(report, 'users.list').paging,
      resultOf(report, 'tickets.list').paging,
    ]).toEqual([true, 'honoured', 'untested']);
  });

  test('each way of differing is told apart, and no value shows', async () => {
    const { mock, report } = await tenant(
      { operation: 'users.list', rewrite: eachItem({ protectedUser: 'private-yes', email: undefined }) },
      { operation: 'usage.list', rewrite: eachItem({ users: { protectedUsers: '987654' } }) },
      { operation: 'devices.list', rewrite: eachItem({ lastSeen: 987654, 'private@customer-1.example': 1 }) },
      {
        operation: 'webhooks.list',
        rewrite: ([webhook]) => ({ ...webhook, created: 'private-date', triggers: 'workspaceCreated' }),
      },
      { operation: 'subscriptions.get', status: 403 },
      { operation: 'tickets.summary', status: 404, body: { title: 'private-title' } },
      { operation: 'tickets.list', rewrite: () => ({ items: [], totalElements: 0 }) },
      { operation: 'portalUsers.list', rewrite: ({ items }) => items },
    );
    expect(Object.fromEntries(report.operations.map((each) => [each.operation, each]))).toMatchObject({
      'users.list': {
        status: 'differs',
        differences: [
          { field: 'items[].email', expected: 'string', found: 'nothing' },
          { field: 'items[].protectedUser', expected: 'boolean', found: 'string' },
        ],
      },
      'users.get': { status: 'matches' },
      'usage.list': {
        differences: [{ field: 'items[].users.protectedUsers', expected: 'number', found: 'string' }],
      },
      'devices.list': { status: 'unknown_fields', unknownFields: ['items[].*', 'items[].lastSeen'] },
      'webhooks.list': { differences: [{ field: '[].created', expected: 'number', found: 'string' }] },
      'portalUsers.list': { differences: [{ field: '(body)', expected: 'object', found: 'array' }] },
      'subscriptions.get': { status: 'forbidden' },
      'tickets.summary': { status: 'failed', note: 'not_found, HTTP 404' },
      'tickets.list': { status: 'skipped' },
      'tickets.listActions': { status: 'skipped' },
    });
    expect([report.ok, String(report)]).toEqual([
      false,
      expect.stringContaining('items[].protectedUser: expected boolean, found string'),
    ]);
    const { id } = mock.workspace('customer-1').users[0];
    expect(`${JSON.stringify(report)} ${inspect(report)}`).not.toMatch(
      new RegExp(`private|987654|customer-1|Harbor|secret-|mock-|${id}`, 'i'),
    );
  });

  test.each([
    ['page_ignored', 10],
    ['page_size_ignored', 20],
  ])('paging is found to be %s', async (paging, length) => {
    const rewrite = (_, { query }) => ({
      items: Array.from({ length }, (_, n) => ({
        enrollmentCode: `d${n}-${paging === 'page_ignored' || query.page}`,
      })),
      totalElements: 40,
    });
    const { report } = await tenant(
      { operation: 'devices.list', rewrite },
      { operation: 'devices.listActions', status: 200 },
    );
    expect([resultOf(report, 'devices.list').paging, report.ok]).toEqual([paging, false]);
  });
});

test('refused credentials are tried once', async () => {
  const { mock, msp } = onMock({}, { clientSecret: 'wrong' });
  const {
    ok,
    operations: [first, ...rest],
  } = await checkContract(msp);
  expect([ok, first.note, mock.requests.length]).toEqual([false, 'authentication, HTTP 401', 1]);
  expect(rest.map(({ status }) => status)).toEqual(Array(16).fill('skipped'));
});

test('an abort rejects with its reason', async () => {
  expect(await failure(checkContract(onMock().msp, { signal: AbortSignal.abort('stop') }))).toBe('stop');
});

test('150,000 mismatched devices are one difference', async () => {
  const { mock, msp } = onMock({ customers: 0 });
  const items = Array.from({ length: 150_000 }, (_, enrollmentCode) => ({ enrollmentCode }));
  mock.inject({ operation: 'devices.list', status: 200, body: { items, totalElements: items.length } });
  expect(resultOf(await checkContract(msp), 'devices.list')).toMatchObject({
    status: 'differs',
    differences: [{ field: 'items[].enrollmentCode', expected: 'string', found: 'number' }],
  });
});
