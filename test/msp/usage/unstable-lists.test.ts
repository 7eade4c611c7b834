import { expect, test } from 'vitest';
import { usageReport } from 'workspace-security-sdk/msp';
import { times } from '../../support/setup.js';
import { customer, month, onService, rowOf, snapshot } from './service.js';

/** Each customer has a different figure on each day. The last of them is archived. */
function tenant(count) {
  const ids = times(count, (index) => `c${String(index).padStart(3, '0')}`);
  return {
    customers: ids.slice(0, -1).map((id) => customer(id)),
    usage: times(30, (day) => ids.map((id, index) => snapshot(id, day + 1, index * 100 + day + 1))).flat(),
    right: ids.map((id, index) => [id, 'ok', index * 100 + 30, 30]),
  };
}

const figures = ({ rows }) =>
  rows.map(({ workspaceId, status, protectedUsers, paidDays }) => [
    workspaceId,
    status,
    protectedUsers,
    paidDays,
  ]);

test('420 customers are all right when ties are shuffled for each request', async () => {
  const world = tenant(420);
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed;
  };
  // Only the days that a page touches are shuffled, which keeps the test quick.
  function channelPage(items, from, size) {
    const dayStart = from - (from % 420);
    return items
      .slice(dayStart, from + size + 420)
      .map((item) => ({ item, rank: random() }))
      .sort((a, b) => a.item.time - b.item.time || a.rank - b.rank)
      .slice(from - dayStart, from - dayStart + size)
      .map(({ item }) => item);
  }
  const { client } = await onService({ ...world, channelPage });
  expect(figures(await usageReport(client, { month }))).toEqual(world.right);
});

test('a month that cannot be paged is read by day, archived customers included', async () => {
  const world = tenant(40);
  const { client, calls } = await onService({
    ...world,
    channelPage: (items, _, size) => items.slice(0, size),
  });
  expect(figures(await usageReport(client, { month }))).toEqual(world.right);
  expect(calls.filter(({ headers }) => headers.workspace !== 'acme')).toEqual([]);
});

const firstPageOnly = (items, from, size) => (from > 0 ? 400 : items.slice(0, size));
const alwaysTheFirstTen = (items) => items.slice(0, 10);

test('a channel whose list breaks off is failed, and its listed customers are asked alone', async () => {
  const world = tenant(20);
  const { client } = await onService({ ...world, channelPage: firstPageOnly });
  const report = await usageReport(client, { month });
  expect(figures(report)).toEqual([...world.right.slice(0, -1), ['acme', 'failed', null, null]]);
  expect(rowOf(report, 'acme')).toMatchObject({
    workspaceType: 'channel',
    error: expect.stringContaining('Archived customers of this channel may be missing.'),
  });
});

test('when not even a day can be read whole, no figure comes from the channel', async () => {
  const world = tenant(20);
  const { client } = await onService({ ...world, channelPage: alwaysTheFirstTen });
  expect(figures(await usageReport(client, { month }))).toEqual([
    ...world.right.slice(0, -1),
    ['acme', 'failed', null, null],
  ]);
});
