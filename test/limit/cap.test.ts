import { expect, test, vi } from 'vitest';
import { ConfigurationError, SecurityApiClient } from 'workspace-security-sdk';
import { redisLimiter } from 'workspace-security-sdk/stores';
import { failure, RESTART, times, USER } from '../support/setup.js';
import { busiestWindow, tooMany } from './services.js';
import { getMany, simulated, sleep, useSimulatedClock } from './simulation.js';

useSimulatedClock();

const HUNG_REDIS = { call: () => new Promise(() => {}) };

test('the cap holds where requests arrive, however unevenly they travel, and counts retries', async () => {
  const arrivals = [];
  let count = 0;
  async function fetch() {
    const number = count++;
    await sleep(number % 7 === 0 ? 1500 : 5);
    arrivals.push(performance.now());
    await sleep(30);
    return number % 9 === 0 ? new Response(null, { status: 429, headers: tooMany(1) }) : Response.json(USER);
  }
  const { client, run } = simulated(undefined, { fetch, rateLimit: { limit: 10, windowMs: 1000 } });
  await run(getMany(client, 100, 4));
  expect(busiestWindow(arrivals, 1000)).toBeLessThanOrEqual(10);
});

test('waiting for the cap uses up neither timeoutMs nor maxRateLimitWaitMs', async () => {
  const options = {
    rateLimit: { limit: 1, windowMs: 3_600_000 },
    timeoutMs: 100,
    maxRateLimitWaitMs: 0,
    maxRetries: 0,
  };
  const { client, run } = simulated(() => 0, options);
  expect(await run(getMany(client, 2))).toBeGreaterThan(3600);
});

test.each([
  ['the cap', () => 0, { rateLimit: { limit: 1, windowMs: 60_000 } }],
  ['a pause', () => 60_000, {}],
  ['a Redis that hangs', () => 0, { limiter: redisLimiter(HUNG_REDIS) }],
])(
  'a write that is aborted while it waits for %s is not applied, and leaves no timer',
  async (_, limiter, options) => {
    const { client, run, timers } = simulated(limiter, options);
    const controller = new AbortController();
    const { signal } = controller;
    const outcomes = [];
    const onEnd = ({ outcome }) => outcomes.push(outcome);
    const first = client.users.get('u1', { signal }).catch(() => {});
    await run(sleep(100));
    const writes = times(3, (n) =>
      failure(client.forWorkspace(`w${n}`).devices.performAction('d1', RESTART, { signal, onEnd })),
    );
    await run(sleep(100));
    controller.abort();
    await Promise.all([first, ...writes]);
    expect(outcomes).toEqual(times(3, () => 'not_applied'));
    // Redis is given a second to answer.
    if (options.limiter) await run(sleep(1000));
    expect(timers.size).toBe(0);
  },
);

test('a Redis that hangs costs a second once, and one event', async () => {
  const events = [];
  const onEvent = (event) => event.type === 'limiter_unavailable' && events.push(event);
  const { client, run } = simulated(() => 0, {
    limiter: redisLimiter(HUNG_REDIS),
    onEvent,
    maxConcurrency: 1,
    latencyMs: 1000,
  });
  expect(await run(getMany(client, 20))).toBeLessThan(21.1);
  expect(events).toHaveLength(1);
});

test('a listener that aborts the waiting call when the limiter fails does not block later calls', async () => {
  const controller = new AbortController();
  const onEvent = ({ type }) => type === 'limiter_unavailable' && controller.abort();
  const { client, run, requests } = simulated(() => 0, { limiter: redisLimiter(HUNG_REDIS), onEvent });
  await run(failure(client.users.get('u1', { signal: controller.signal })));
  await run(Promise.race([getMany(client, 2), sleep(1000)]));
  expect(requests).toHaveLength(2);
});

test('on Cloudflare Workers, where each waiting call has a timer of its own, the cap holds too', async () => {
  vi.stubGlobal('navigator', { userAgent: 'Cloudflare-Workers' });
  const { client, run, requests, timers } = simulated(() => 0, { rateLimit: { limit: 2, windowMs: 200 } });
  const calls = getMany(client, 6);
  await run(sleep(100));
  expect(timers.size).toBe(4);
  await run(calls);
  const arrivals = requests.map(({ at }) => at);
  expect([arrivals[0], busiestWindow(arrivals, 200)]).toEqual([0, 2]);
});

test.each([
  [{ rateLimit: { limit: 0, windowMs: 1000 } }, 'rateLimit.limit'],
  [{ rateLimit: { limit: 10 } }, 'rateLimit.windowMs'],
  [{ rateLimit: 10 }, 'rateLimit'],
  [{ limiter: HUNG_REDIS }, 'redisLimiter(redis)'],
])('%j is refused, by name', (options, name) => {
  const make = () => new SecurityApiClient({ region: 'us', accessToken: 'a-token', ...options });
  expect(make).toThrow(ConfigurationError);
  expect(make).toThrow(name);
});
