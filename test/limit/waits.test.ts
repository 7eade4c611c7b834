import { expect, onTestFinished, test, vi } from 'vitest';
import { failure, USER } from '../support/setup.js';
import { getMany, simulated, sleep, useSimulatedClock } from './simulation.js';

useSimulatedClock();

const HEADER = 'x-rate-limit-retry-after-seconds';

test.each([
  [{ [HEADER]: '2', 'retry-after': '5' }, [2, 2, 2, 2]],
  [{ [HEADER]: '0' }, [1, 1, 1, 1, 1, 1, 1, 1]],
  [{ [HEADER]: '2.5' }, [2.5, 2.5, 2.5]],
  [{ 'retry-after': '3' }, [3, 3]],
  [{ [HEADER]: 'soon', 'retry-after': '3' }, [3, 3]],
  [{ 'retry-after': 'Thu, 01 Jan 2015 00:00:03 GMT', date: 'Thu, 01 Jan 2015 00:00:00 GMT' }, [3, 3]],
  [{}, [1, 1, 2, 4]],
  [{ [HEADER]: '' }, [1, 1, 2, 4]],
  [{ [HEADER]: '-5' }, [1, 1, 2, 4]],
])('429s with %j pause for %j seconds, up to maxRateLimitWaitMs', async (headers, seconds) => {
  const fetch = async () => new Response(null, { status: 429, headers });
  const { client, run, pauses } = simulated(undefined, { fetch, maxRateLimitWaitMs: 8000 });
  const error = failure(client.users.get('u1'));
  expect(await run(error)).toBe(seconds.reduce((sum, each) => sum + each));
  expect(await error).toMatchObject({ code: 'rate_limit', attempts: seconds.length + 1 });
  expect(pauses().slice(0, seconds.length)).toMatchObject(seconds.map((each) => ({ waitMs: each * 1000 })));
});

test('a clock that is set back an hour stretches neither a pause nor the cap', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const rateLimit = { limit: 1, windowMs: 3000 };
  const { client, run } = simulated((now) => (now === 0 ? 2000 : 0), { rateLimit });
  const calls = getMany(client, 2);
  await run(sleep(100));
  vi.setSystemTime(Date.now() - 3_600_000);
  expect(await run(calls)).toBeLessThan(6.1);
  expect(await calls).toEqual([USER, USER]);
});
