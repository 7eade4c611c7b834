import { describe, expect, test } from 'vitest';
import { applyUserSync, planUserSync } from 'workspace-security-sdk/msp';
import { json, onSockets, times } from '../../support/setup.js';
import { statuses, tally } from './tally.js';

const people = (count, prefix = 'new') => times(count, (n) => ({ email: `${prefix}${n}@acme.example` }));
const records = (list, protectedUser) => list.map(({ email }) => ({ id: email, email, protectedUser }));

/**
 * A service on a real socket. `refuses(email)` makes a write answer 400, a write shows in the list only after
 * `lagReads` reads, and `reply(response)` answers in place of a write that went through.
 */
async function service({ users = [], seats = 1e6, refuses = () => false, lagReads = 0, reply } = {}) {
  const state = new Map(users.map((user) => [user.email, user]));
  let listed = users;
  let staleReads = 0;
  const answer = ({ method, path, query, body }, response) => {
    if (path === '/v1/workspaces') return { id: 'acme', limited: true, maxProtectedUsers: seats };
    if (method === 'GET') {
      const [page, size] = [Number(query.get('page')), Number(query.get('pageSize'))];
      if (page === 0 && staleReads-- <= 0) listed = [...state.values()];
      return { items: listed.slice(page * size, (page + 1) * size), totalElements: listed.length };
    }
    const written = records(body.users ?? [body], body.protectedUser ?? true);
    const taken = [...state.values()].filter((user) => user.protectedUser).length;
    const isFull = written[0].protectedUser && taken + written.length > seats;
    if (isFull || written.some(({ email }) => refuses(email))) return json(response, { title: 'No' }, 400);
    for (const user of written) state.set(user.email, user);
    staleReads = lagReads;
    if (reply) return reply(response);
    return method === 'POST' ? { users: written } : written[0];
  };
  const { client, calls } = await onSockets(answer, { retryDelayMs: 1 });
  const plan = (roster) => planUserSync(client, roster, { unprotectMissing: true, maxUnprotectPercent: 100 });
  const sync = async (roster, options) => applyUserSync(client, await plan(roster), options);
  return { client, calls, plan, sync };
}

describe('refusals', () => {
  test('5,000 joiners at the seat limit cost under 100 requests, and the plan warns', async () => {
    const { client, calls, plan } = await service({ seats: 0 });
    const planned = await plan(people(5000));
    let progress: unknown;
    const report = await applyUserSync(client, planned, { onProgress: (now) => (progress = now) });
    expect(planned.warnings).toMatchObject([{ code: 'seat_limit' }]);
    expect(tally(report)).toEqual({ failed: 5000 });
    expect(report.results.every(({ error }) => error.status === 400)).toBe(true);
    expect(progress).toEqual({ done: 5000, failed: 5000, total: 5000 });
    expect(calls.length).toBeLessThan(100);
  });

  test('those with an unprotected record cost one more each', async () => {
    const { calls, sync } = await service({ seats: 0, users: records(people(40), false) });
    expect(tally(await sync(people(5000)))).toEqual({ failed: 5000 });
    expect(calls.length).toBeLessThan(40 + 100);
  });

  test('a service that refuses everyone, with seats to spare, is not asked about each', async () => {
    const { calls, sync } = await service({ refuses: () => true });
    expect(tally(await sync(people(5000)))).toEqual({ failed: 5000 });
    expect(calls.length).toBeLessThan(500);
  });

  test('the seats that are left are filled', async () => {
    const { calls, sync } = await service({ seats: 237 });
    expect(tally(await sync(people(5000)))).toEqual({ done: 237, failed: 4763 });
    expect(calls.length).toBeLessThan(100);
  });

  test.each([
    ['the first address', 450, (n) => n === 0],
    ['one address in every batch', 1000, (n) => n % 200 === 199],
    ['a run of 60 at the top', 100, (n) => n < 60],
  ])('refusing %s holds back nobody else', async (_, count, isBad) => {
    const { sync } = await service({ refuses: (email) => isBad(Number(/\d+/.exec(email))) });
    expect(statuses(await sync(people(count)))).toEqual(times(count, (n) => (isBad(n) ? 'failed' : 'done')));
  });

  test('a whole group that stays protected does not keep another leaver on the bill', async () => {
    const users = records([...people(80, 'member'), ...people(1, 'leaver'), ...people(1)], true);
    const { sync } = await service({ users, refuses: (email) => email.startsWith('member') });
    expect(tally(await sync(people(1)))).toEqual({ still_protected: 80, done: 1 });
  });
});

describe('a list that lags its writes', () => {
  const users = records(people(2, 'old'), true);
  const roster = [...people(1, 'old'), ...people(1)];

  test('is read again until it shows them', async () => {
    const { sync } = await service({ users, lagReads: 1 });
    expect(statuses(await sync(roster))).toEqual(['done', 'done']);
  });

  test('leaves them unconfirmed when the wait is over', async () => {
    const { sync } = await service({ users, lagReads: 99 });
    expect(statuses(await sync(roster, { settleMs: 1 }))).toEqual(['unconfirmed', 'unconfirmed']);
  });

  test('is no longer waited for after an abort', async () => {
    const { client, plan } = await service({ users, lagReads: 99 });
    const planned = await plan(roster);
    const controller = new AbortController();
    const onProgress = ({ done, total }) =>
      done === total && setTimeout(() => controller.abort('enough'), 50);
    const options = { settleMs: 1e9, signal: controller.signal, onProgress };
    const report = await applyUserSync(client, planned, options);
    expect([report.error, statuses(report)]).toEqual(['enough', ['unconfirmed', 'unconfirmed']]);
  });

  test('makes a 504 whose write lands late uncertain, and a second run sends nothing', async () => {
    const reply = (response) => json(response, {}, 504);
    const { client, calls, plan } = await service({ users, lagReads: 1, reply });
    const planned = await plan(roster);
    expect((await applyUserSync(client, planned, { settleMs: 0 })).results).toMatchObject(
      times(2, () => ({ status: 'uncertain', error: { status: 504 } })),
    );
    expect(tally(await applyUserSync(client, planned))).toEqual({ already_done: 2 });
    expect(calls.filter(({ method }) => method === 'POST')).toHaveLength(1);
  });
});

test.each([409, 422])('one address that is refused with %i holds back nobody', async (status) => {
  const users = [];
  const { client } = await onSockets(({ method, path, body }, response) => {
    if (path === '/v1/workspaces') return { id: 'acme' };
    if (method === 'GET') return { items: users, totalElements: users.length };
    if (body.users.some(({ email }) => email === 'p7@acme.example')) return json(response, {}, status);
    const added = body.users.map(({ email }) => ({ id: email, email, protectedUser: true }));
    users.push(...added);
    return { users: added };
  });
  const plan = await planUserSync(
    client,
    times(20, (n) => ({ email: `p${n}@acme.example` })),
  );
  const { results } = await applyUserSync(client, plan);
  expect(results.filter((result) => result.status !== 'done')).toMatchObject([
    { email: 'p7@acme.example', status: 'failed' },
  ]);
});
