import { expect, test, vi } from 'vitest';
import { offboardCustomer } from 'workspace-security-sdk/msp';
import { failure, onMock } from '../../support/setup.js';

const STOP = 'subscriptions.stop';
const ARCHIVE = 'workspaces.archive';
const LOST = { network: 'reset', afterActing: true };

function setUp(options) {
  const { mock, msp, client } = onMock({ retryDelayMs: 1, ...options });
  const keep = vi.fn();
  return {
    mock,
    msp,
    keep,
    customer: mock.workspace('customer-1'),
    offboard: (more) => offboardCustomer(client, { keep, ...more }),
    writes: () => mock.requests.filter(({ method }) => method === 'PUT').map(({ operation }) => operation),
  };
}

test('every record reaches keep before the stop and the archive', async () => {
  const { customer, offboard, writes } = setUp({ usersPerCustomer: 501, usageDays: 40 });
  const seen = {};
  const { archived } = await offboard({
    async keep(records) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      Object.assign(seen, records, { writes: writes() });
    },
  });
  expect([archived, seen.writes, writes()]).toEqual([true, [], [STOP, ARCHIVE]]);
  expect(
    [seen.users, seen.devices, seen.tickets, seen.auditLogs, seen.usage].map(({ length }) => length),
  ).toEqual([501, customer.devices.length, customer.tickets.length, 20, new Date().getUTCDate()]);
});

test('a dry run reads, and nothing else', async () => {
  const { offboard, keep, writes } = setUp();
  expect(await offboard({ dryRun: true })).toMatchObject({
    archived: false,
    records: { workspace: { id: 'customer-1' } },
  });
  expect([keep.mock.calls, writes()]).toEqual([[], []]);
});

test('nothing changes with no keep, a keep that fails, or a list that cannot be read', async () => {
  const { mock, offboard, keep, writes } = setUp();
  expect((await failure(offboard({ keep: undefined }))).issues[0].path).toEqual(['keep']);
  expect(await failure(offboard({ keep: () => Promise.reject('disk full') }))).toBe('disk full');
  mock.inject({ operation: 'auditLogs.search', status: 403 });
  expect((await failure(offboard())).code).toBe('permission_denied');
  expect([keep.mock.calls, writes()]).toEqual([[], []]);
});

test('a channel is refused until it has no customers', async () => {
  const { msp, keep, writes } = setUp();
  const error = await failure(offboardCustomer(msp.forWorkspace('channel-1'), { keep }));
  expect([error.code, writes()]).toEqual(['input_validation', []]);
  expect((await offboardCustomer(msp.forWorkspace('channel-2'), { keep })).archived).toBe(true);
});

test.each([STOP, ARCHIVE])('a lost reply to %s is settled without sending it again', async (operation) => {
  const { mock, offboard, writes } = setUp();
  mock.inject({ operation, ...LOST });
  expect([(await offboard()).archived, writes()]).toEqual([true, [STOP, ARCHIVE]]);
});

test.each([
  [STOP, { status: 403 }, 'not_applied'],
  [STOP, { status: 400 }, 'not_applied'],
  [STOP, { network: 'reset' }, 'unknown'],
  [ARCHIVE, { status: 403 }, 'not_applied'],
  [ARCHIVE, { network: 'reset' }, 'unknown'],
])('%s failing with %o rejects, and the next call finishes', async (operation, fault, outcome) => {
  const { mock, customer, offboard } = setUp();
  mock.inject({ operation, ...fault });
  expect(await failure(offboard())).toMatchObject({ operation, outcome });
  expect(customer.archivedAt).toBeUndefined();
  await offboard();
  expect(customer.archivedAt).toBeDefined();
  expect(mock.requests.filter((request) => request.operation === STOP && request.acted)).toHaveLength(1);
});

test('a lost archive stays unknown if the channel cannot be read', async () => {
  const { mock, offboard } = setUp();
  mock.inject({ operation: ARCHIVE, ...LOST });
  mock.inject({ operation: 'workspaces.search', status: 403 });
  expect(await failure(offboard())).toMatchObject({ operation: ARCHIVE, outcome: 'unknown' });
});

test('usage that lags does no harm, whichever way it is wrong', async () => {
  const stopped = setUp();
  stopped.customer.subscriptionType = 'freeze';
  stopped.mock.inject({ operation: STOP, status: 400 });
  expect((await stopped.offboard()).archived).toBe(true);

  const restarted = setUp();
  restarted.customer.usage.at(-1).subscriptionType = 'freeze';
  expect([(await restarted.offboard()).archived, restarted.writes()]).toEqual([
    true,
    [ARCHIVE, STOP, ARCHIVE],
  ]);
});

test('an abort during keep changes nothing', async () => {
  const { offboard, writes } = setUp();
  const stop = new AbortController();
  expect(await failure(offboard({ signal: stop.signal, keep: () => stop.abort('enough') }))).toBe('enough');
  expect(writes()).toEqual([]);
});
