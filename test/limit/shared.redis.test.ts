import { describe, expect, onTestFinished, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { redisLimiter } from 'workspace-security-sdk/stores';
import { connectRedis, REDIS_CLIENTS, startRedis, uniquePrefix } from '../support/redis.js';
import { runNode } from '../support/run-script.js';
import { failure, json, onSockets, RESTART, times, USER, until } from '../support/setup.js';
import { GRID, measure } from './grid.js';
import { busiestWindow, tooMany } from './services.js';

/** A service, and a way to make clients of it that each have a Redis connection of their own. */
async function onRedis(kind, answer, address) {
  const keyPrefix = uniquePrefix();
  const { options, calls } = await onSockets(answer);
  async function join(more = {}) {
    const { redis, close } = await connectRedis(kind, address, { keyPrefix });
    onTestFinished(close);
    const events = [];
    const onEvent = (event) => events.push(event);
    const client = new SecurityApiClient({ ...options, limiter: redisLimiter(redis), onEvent, ...more });
    const get = (count) => Promise.all(times(count, () => client.users.get('u1')));
    return { client, get, redis, seen: (type) => events.filter((event) => event.type === type) };
  }
  const state = `${keyPrefix}workspace-security-sdk:limit:{["${options.baseUrl}","client-id"]}:state`;
  const { redis: admin, close } = await connectRedis('ioredis', address);
  onTestFinished(close);
  return { join, calls, admin, state, options, keyPrefix };
}

const refuseFirst = (waitMs) => (_, response, n) =>
  n === 1 ? json(response, {}, 429, tooMany(waitMs)) : USER;

describe.each(REDIS_CLIENTS)('%s', (kind) => {
  test('clients keep one cap between them, which also binds one that states none', async () => {
    const { join, calls } = await onRedis(kind, () => USER);
    const rateLimit = { limit: 10, windowMs: 1000 };
    const clients = await Promise.all([join({ rateLimit }), join({ rateLimit }), join()]);
    await clients[0].get(1);
    await Promise.all(clients.map(({ get }) => get(7)));
    expect(
      busiestWindow(
        calls.map(({ at }) => at),
        900,
      ),
    ).toBeLessThanOrEqual(10);
    expect(clients.flatMap(({ seen }) => seen('limiter_unavailable'))).toEqual([]);
  });

  test('another client id has a budget of its own', async () => {
    const { join } = await onRedis(kind, () => USER);
    const rateLimit = { limit: 2, windowMs: 3_600_000 };
    const clients = await Promise.all([join({ rateLimit }), join({ rateLimit, clientId: 'another' })]);
    for (const { get } of clients) expect(await get(2)).toHaveLength(2);
  });

  test("one client's 429 pauses another, which says so and does not time out", async () => {
    const { join, calls, admin, state } = await onRedis(kind, refuseFirst(2000));
    const [first, second] = await Promise.all([join(), join({ timeoutMs: 1000, maxRetries: 0 })]);
    const refused = first.get(1);
    await until(() => admin.hget(state, 'pausedUntil'));
    await Promise.all([refused, second.client.devices.performAction('d1', RESTART)]);
    expect(calls[1].at - calls[0].at).toBeGreaterThanOrEqual(2000);
    expect([first, second].map(({ seen }) => seen('rate_limit_pause').length)).toEqual([1, 1]);
  });

  test('a shared pause that is too long for a client fails its write at once, unsent', async () => {
    const { join, calls, admin, state } = await onRedis(kind, refuseFirst(200_000));
    const [first, second] = await Promise.all([join(), join({ maxRateLimitWaitMs: 1000 })]);
    const controller = new AbortController();
    const refused = failure(first.client.users.get('u1', { signal: controller.signal }));
    await until(() => admin.hget(state, 'pausedUntil'));
    const error = await failure(second.client.devices.performAction('d1', RESTART));
    expect(error).toMatchObject({ code: 'rate_limit', outcome: 'not_applied', attempts: 0 });
    expect(calls).toHaveLength(1);
    controller.abort();
    await refused;
  });

  test.each([
    ['stopped', 'stop', 'restart'],
    ['frozen', 'freeze', 'thaw'],
  ])(
    'while Redis is %s there is one event and the local cap, and then sharing resumes',
    async (_, harm, fix) => {
      const server = await startRedis();
      onTestFinished(server.close);
      const { join, calls, admin, state } = await onRedis(kind, () => USER, server.address);
      const { client, get, seen } = await join({ rateLimit: { limit: 5, windowMs: 200 } });
      await get(1);

      await server[harm]();
      await Promise.all([client.devices.performAction('d1', RESTART), get(14)]);
      expect(
        busiestWindow(
          calls.map(({ at }) => at),
          180,
        ),
      ).toBeLessThanOrEqual(5);

      await server[fix]();
      const sent = state.replace(/state$/, 'sent');
      await until(() => get(1).then(async () => (await admin.zcard(sent)) > 16));
      expect(seen('limiter_unavailable')).toEqual([
        {
          type: 'limiter_unavailable',
          callId: expect.any(String),
          operation: 'devices.performAction',
          workspace: 'acme',
          attempt: 1,
          message: expect.stringContaining('keeps its own limits'),
        },
      ]);
    },
  );
});

test('processes whose clocks are hours apart keep one cap, and exit by themselves', async () => {
  const { calls, options, keyPrefix } = await onRedis('ioredis', () => USER);
  const rateLimit = { limit: 8, windowMs: 1000 };
  const results = await Promise.all(
    [
      ['ioredis', -3],
      ['node-redis', 0],
      ['ioredis', 5],
    ].map(([kind, hoursAhead]) =>
      runNode([
        'test/limit/worker.ts',
        JSON.stringify({ kind, hoursAhead, keyPrefix, options: { ...options, rateLimit } }),
      ]),
    ),
  );
  expect(results).toEqual(times(3, () => ({ code: 0, stdout: '', stderr: '' })));
  expect(calls).toHaveLength(24);
  expect(
    busiestWindow(
      calls.map(({ at }) => at),
      900,
    ),
  ).toBeLessThanOrEqual(8);
});

test('a process for a broken customer pauses the others once', async () => {
  const answer = ({ headers }, response) =>
    headers.workspace === 'broken' ? json(response, {}, 429, tooMany(400, 2)) : USER;
  const { join } = await onRedis('ioredis', answer);
  const [broken, healthy] = await Promise.all([
    join({ workspace: 'broken', maxRateLimitWaitMs: 1500 }),
    join(),
  ]);
  const error = failure(broken.get(1));
  while (broken.seen('call_end').every(({ code }) => !code)) await healthy.get(1);
  expect(await error).toMatchObject({ code: 'rate_limit' });
  expect(healthy.seen('rate_limit_pause').length).toBeLessThanOrEqual(1);
});

test.each(
  GRID['stated, four clients'].filter(
    ({ limit, algorithm, rounding }) =>
      limit === 100 && algorithm === 'sliding window' && rounding === 'down',
  ),
)('four clients meet the targets for a stated $rate', async (gridCase) => {
  const { redis, close } = await connectRedis('ioredis', undefined, { keyPrefix: uniquePrefix() });
  onTestFinished(close);
  const { times, percent } = await measure(gridCase, { SecurityApiClient, redisLimiter, redis });
  expect(times).toBeLessThanOrEqual(gridCase.mostTimes);
  expect(percent).toBeLessThanOrEqual(gridCase.mostPercent);
});

/** Writes format 1, with the fields that are no longer read, for a cap of 3 a second that is spent, and a pause. Gives when it began. */
async function writeVersion1({ admin, state }, { pauseMs, aheadMs = 0 }) {
  const startedAt = performance.now();
  const [seconds, microseconds] = await admin.time();
  const now = seconds * 1000 + microseconds / 1000 + aheadMs;
  await admin.hset(state, {
    version: '1',
    pace: '{"limit":2,"windowMs":500,"even":false,"plateau":4}',
    learntAt: now,
    cap: '{"limit":3,"windowMs":1000}',
    capUntil: now + 61_000,
    pausedAt: now,
    pausedUntil: now + pauseMs,
    nextStartAt: now,
  });
  const tickets = [1, 2, 3].flatMap((n) => [now, `0b0e7c52-6f0a-4b5e-9a57-3d1c8f2e4a90:${n}`]);
  for (const part of ['sent', 'accepted']) await admin.zadd(state.replace(/state$/, part), ...tickets);
  return startedAt;
}

test('a stored cap and its requests count, and the keys expire', async () => {
  const service = await onRedis('ioredis', () => USER);
  const { get } = await service.join();
  const writtenAt = await writeVersion1(service, { pauseMs: 0 });
  await get(4);
  const [first, , , fourth] = service.calls.map(({ at }) => at);
  expect(Math.min(first - writtenAt, fourth - first)).toBeGreaterThanOrEqual(900);
  for (const part of ['state', 'sent'])
    expect(await service.admin.pttl(service.state.replace(/state$/, part))).toBeGreaterThan(0);
});

test("after Redis's clock is set back an hour, a call waits one window and not that hour", async () => {
  const service = await onRedis('ioredis', () => USER);
  const { get, seen } = await service.join();
  const writtenAt = await writeVersion1(service, { pauseMs: 20_000, aheadMs: 3_600_000 });
  expect(await get(1)).toEqual([USER]);
  expect(service.calls[0].at - writtenAt).toBeGreaterThanOrEqual(990);
  expect([...seen('rate_limit_pause'), ...seen('limiter_unavailable')]).toEqual([]);
});

test('a later version is left alone, and the event says to upgrade', async () => {
  const { join, admin, state } = await onRedis('ioredis', () => USER);
  await admin.hset(state, 'version', '2');
  const { get, seen } = await join();
  await get(3);
  expect(seen('limiter_unavailable')).toMatchObject([{ message: expect.stringContaining('Upgrade') }]);
  expect(await admin.hgetall(state)).toEqual({ version: '2' });
});
