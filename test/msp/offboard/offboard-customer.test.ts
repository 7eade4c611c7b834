import { expect, test, vi } from 'vitest';
import { offboardCustomer } from 'workspace-security-sdk/msp';
import { failure, onMock } from '../../support/setup.js';
import { clockedStore } from '../customers/support.js';

const STOP = 'subscriptions.stop';
const ARCHIVE = 'workspaces.archive';
const LOST = { network: 'reset', afterActing: true };

function setUp(options) {
  const { mock, msp } = onMock({ retryDelayMs: 1, ...options });
  const keep = vi.fn(() => `copy ${keep.mock.calls.length}`);
  const store = clockedStore();
  return {
    mock,
    msp,
    keep,
    customer: mock.workspace('customer-1'),
    offboard: (more, customer = 'customer-1.example') =>
      offboardCustomer(msp, customer, { store, keep, settleMs: 0, ...more }),
    writes: () => mock.requests.filter(({ method }) => method === 'PUT').map(({ operation }) => operation),
    dropFromSearch() {
      const rewrite = (page) => {
        const items = page.items.filter(({ id }) => id !== 'customer-1');
        return { items, totalElements: items.length };
      };
      mock.inject({ operation: 'workspaces.search', rewrite, times: Infinity });
    },
  };
}

test('every record reaches keep before the stop and the archive', async () => {
  const { customer, offboard, writes } = setUp({ usersPerCustomer: 501, usageDays: 40 });
  const seen = {};
  const { ok } = await offboard({
    async keep(records) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      Object.assign(seen, records, { writes: writes() });
    },
  });
  expect([ok, seen.writes, writes()]).toEqual([true, [], [STOP, ARCHIVE]]);
  expect(
    [seen.users, seen.devices, seen.tickets, seen.auditLogs, seen.usage].map(({ length }) => length),
  ).toEqual([501, customer.devices.length, customer.tickets.length, 20, new Date().getUTCDate()]);
});

test('a rerun is already_done, by domain or id', async () => {
  const { offboard, writes } = setUp();
  expect(await offboard()).toMatchObject({ ok: true, status: 'done', savedTo: 'copy 1' });
  for (const text of ['Customer-1.example', 'customer-1'])
    expect(await offboard({}, text)).toEqual({ ok: true, status: 'already_done', savedTo: 'copy 1' });
  expect(writes()).toEqual([STOP, ARCHIVE]);
});

test('a dry run reads, and nothing else', async () => {
  const { offboard, keep, writes } = setUp();
  expect(await offboard({ dryRun: true })).toMatchObject({
    status: 'planned',
    records: { workspace: { id: 'customer-1' } },
  });
  expect([keep.mock.calls, writes()]).toEqual([[], []]);
});

test('nothing changes with no keep or store, a keep that fails, or a list that cannot be read', async () => {
  const { mock, offboard, keep, writes } = setUp();
  for (const name of ['keep', 'store'])
    expect((await failure(offboard({ [name]: undefined }))).issues[0].path).toEqual([name]);
  expect(await offboard({ keep: () => Promise.reject('disk full') })).toMatchObject({
    ok: false,
    message: 'disk full',
  });
  mock.inject({ operation: 'auditLogs.search', status: 403 });
  expect(await offboard()).toMatchObject({ status: 'failed', error: { code: 'permission_denied' } });
  expect([keep.mock.calls, writes()]).toEqual([[], []]);
});

test('your own workspace, a name, a typo and a channel with customers are rejected', async () => {
  const { msp, offboard, writes } = setUp();
  for (const text of ['msp', 'Harbor Dental', 'customer-0', 'channel-1', msp.forWorkspace('customer-1')])
    expect((await failure(offboard({}, text))).code).toBe('input_validation');
  expect(writes()).toEqual([]);
  expect((await offboard({}, 'channel-2')).ok).toBe(true);
});

test.each([STOP, ARCHIVE])('a lost reply to %s is settled without sending it again', async (operation) => {
  const { mock, offboard, writes } = setUp();
  mock.inject({ operation, ...LOST });
  expect([(await offboard()).status, writes()]).toEqual(['done', [STOP, ARCHIVE]]);
});

test.each([
  [STOP, { status: 403 }, 'failed', 'copy 2'],
  [STOP, { status: 400 }, 'failed', 'copy 2'],
  [STOP, { network: 'reset' }, 'uncertain', 'copy 1'],
  [ARCHIVE, { status: 403 }, 'failed', 'copy 1'],
  [ARCHIVE, { network: 'reset' }, 'uncertain', 'copy 1'],
])(
  '%s failing with %o is %s, and the next call finishes with %s',
  async (operation, fault, status, savedTo) => {
    const { mock, customer, offboard } = setUp();
    mock.inject({ operation, ...fault });
    expect(await offboard()).toMatchObject({ ok: false, status, error: { operation } });
    expect(customer.archivedAt).toBeUndefined();
    expect([await offboard(), await offboard()]).toMatchObject([{ status: 'done', savedTo }, { savedTo }]);
    expect(customer.archivedAt).toBeDefined();
    expect(mock.requests.filter((request) => request.operation === STOP && request.acted)).toHaveLength(1);
  },
);

test('an archive that is accepted and not made is unconfirmed', async () => {
  const { mock, customer, offboard } = setUp();
  mock.inject({
    operation: ARCHIVE,
    rewrite: (body) => Object.assign(customer, { archivedAt: undefined }) && body,
  });
  expect(await offboard()).toMatchObject({ ok: false, status: 'unconfirmed' });
  expect(await offboard()).toMatchObject({ ok: true, status: 'done', savedTo: 'copy 1' });
});

test('a customer that only dropped out of the search after a refused stop is not taken for archived', async () => {
  const { mock, customer, offboard, dropFromSearch } = setUp();
  mock.inject({ operation: STOP, status: 403 });
  await offboard();
  dropFromSearch();
  const lift = mock.inject({ workspace: 'customer-1', status: 403, times: Infinity });
  expect((await offboard()).status).toBe('failed');
  lift();
  expect([(await offboard()).status, customer.archivedAt]).toEqual(['done', expect.any(Number)]);
});

test('a customer that the search drops is not done while its archive is refused or lost', async () => {
  const { mock, offboard, dropFromSearch } = setUp();
  mock.inject({ operation: STOP, status: 403 });
  await offboard();
  dropFromSearch();
  for (const fault of [{ status: 403 }, { network: 'reset' }, { network: 'reset' }]) {
    mock.inject({ operation: ARCHIVE, ...fault });
    expect((await offboard()).ok).toBe(false);
  }
});

test('a lost archive stays uncertain if the channel cannot be read', async () => {
  const { mock, offboard, writes } = setUp();
  mock.inject({ operation: ARCHIVE, ...LOST });
  mock.inject({ operation: 'workspaces.search', when: () => writes().length > 0, status: 403 });
  expect([await offboard(), await offboard()]).toMatchObject([
    { status: 'uncertain' },
    { status: 'already_done' },
  ]);
});

test('usage that lags does no harm, whichever way it is wrong', async () => {
  const stopped = setUp();
  stopped.customer.subscriptionType = 'freeze';
  stopped.mock.inject({ operation: STOP, status: 400 });
  expect((await stopped.offboard()).ok).toBe(true);

  const restarted = setUp();
  restarted.customer.usage.at(-1).subscriptionType = 'freeze';
  expect([(await restarted.offboard()).ok, restarted.writes()]).toEqual([true, [ARCHIVE, STOP, ARCHIVE]]);

  const { mock, offboard } = setUp();
  mock.inject({ operation: 'usage.list', rewrite: () => ({ items: [], totalElements: 0 }), times: Infinity });
  mock.inject({ operation: ARCHIVE, status: 403 });
  expect([await offboard(), await offboard()]).toMatchObject([
    { ok: false },
    { ok: true, savedTo: 'copy 1' },
  ]);
});

test('an abort during keep changes nothing', async () => {
  const { offboard, writes } = setUp();
  const stop = new AbortController();
  expect(await offboard({ signal: stop.signal, keep: () => stop.abort('enough') })).toMatchObject({
    status: 'not_attempted',
  });
  expect(writes()).toEqual([]);
});
