import { json, onSockets } from '../../support/setup.js';

export const month = '2026-11';
export const rowOf = ({ rows }, id) => rows.find(({ workspaceId }) => workspaceId === id);

/** A snapshot at midnight UTC on a day of the month. */
export const snapshot = (workspaceId, day, protectedUsers, more = {}) => ({
  workspaceId,
  parentWorkspaceId: 'acme',
  time: Date.UTC(2026, 10, day),
  subscriptionType: 'subscription',
  users: { protectedUsers },
  ...more,
});

export const customer = (id, more = {}) => ({
  id,
  type: 'child',
  displayName: `Name ${id}`,
  domain: `${id}.example`,
  ...more,
});

/**
 * A channel with its customers, on a socket. It reads `world` at each request, and refuses an unlisted workspace.
 * `world.channelPage(items, from, size)` replaces the channel's paging, and may give a status instead.
 */
export function onService(world) {
  const slice = (items, from, size) => items.slice(from, from + size);
  const root = 'acme';
  return onSockets(
    ({ path, query, headers: { workspace } }, response) => {
      const isListed = workspace === root || world.customers.some(({ id }) => id === workspace);
      if (!isListed) return json(response, {}, 403);
      const size = Number(query.get('pageSize'));
      const from = Number(query.get('page')) * size;
      if (path === '/v1/workspaces/search') {
        const below = workspace === root ? world.customers : [];
        return { items: slice(below, from, size), totalElements: below.length };
      }
      if (path !== '/v1/usage') return { id: workspace, type: 'channel' };
      const [start, end] = [Number(query.get('start')), Number(query.get('end'))];
      const all = world.usage.filter(
        ({ workspaceId, time }) =>
          (workspace === root || workspaceId === workspace) && time >= start && time <= end,
      );
      const items = ((workspace === root && world.channelPage) || slice)(all, from, size);
      return typeof items === 'number' ? json(response, {}, items) : { items, totalElements: all.length };
    },
    { retryDelayMs: 1 },
  );
}
