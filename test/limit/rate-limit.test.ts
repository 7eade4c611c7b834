import { expect, test } from 'vitest';
import { failure, json, onSockets, RESTART, times, USER, until } from '../support/setup.js';

const HEADER = 'x-rate-limit-retry-after-seconds';
const limitedUntil = (last, headers) => (_, response, n) =>
  n <= last ? json(response, {}, 429, headers) : USER;

test('one 429 stops every workspace for the time asked, then all resume, writes included', async () => {
  const pauses = [];
  const onEvent = (event) => event.type === 'rate_limit_pause' && pauses.push(event);
  const { client, calls } = await onSockets(limitedUntil(1, { [HEADER]: '1', 'x-rate-limit-limit': '50' }), {
    onEvent,
    maxRetries: 0,
  });
  const first = client.devices.performAction('d1', RESTART);
  await until(() => pauses[0]);
  await Promise.all([first, ...times(20, (n) => client.forWorkspace(`w${n}`).users.delete('u1'))]);
  expect(calls).toHaveLength(22);
  expect(calls[1].at - calls[0].at).toBeGreaterThanOrEqual(1000);
  expect(pauses).toMatchObject([{ operation: 'devices.performAction', waitMs: 1000, limit: 50 }]);
});

test('a wait of a day fails the call and the queue at once, and does not disable the client', async () => {
  const { client, calls } = await onSockets(limitedUntil(1, { [HEADER]: '86400' }), { maxConcurrency: 1 });
  const errors = await Promise.all(times(3, () => failure(client.users.delete('u1'))));
  for (const error of errors)
    expect(error).toMatchObject({ code: 'rate_limit', retryAfterMs: 86_400_000, outcome: 'not_applied' });
  expect([calls.length, ...errors.map(({ attempts }) => attempts)]).toEqual([1, 1, 0, 0]);
  expect(await client.users.get('u1')).toEqual(USER);
});

test('pauses count against maxRateLimitWaitMs only while nothing gets through', async () => {
  const answer = (_, response, n) => (n % 2 ? json(response, {}, 429, { [HEADER]: '0.1' }) : USER);
  const { client } = await onSockets(answer, { maxConcurrency: 1, maxRateLimitWaitMs: 500 });
  expect(await Promise.all(times(8, () => client.users.get('u1')))).toHaveLength(8);
});

test('no more than maxConcurrency requests are in flight, and the queue does not count as timeout', async () => {
  let [inFlight, most] = [0, 0];
  const answer = async () => {
    most = Math.max(most, ++inFlight);
    await new Promise((resolve) => setTimeout(resolve, 100));
    inFlight--;
    return USER;
  };
  const { client } = await onSockets(answer, { maxConcurrency: 3, timeoutMs: 1500, maxRetries: 0 });
  await Promise.all(times(60, (n) => client.forWorkspace(`w${n}`).users.get('u1')));
  expect(most).toBe(3);
});
