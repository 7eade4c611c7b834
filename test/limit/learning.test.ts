import { expect, test } from 'vitest';
import { bucket, fixedWindow, slidingWindow } from './services.js';
import { getMany, simulated, sleep, useSimulatedClock } from './simulation.js';

useSimulatedClock();

async function simulate(calls, limiter, options) {
  const { client, run, refusals } = simulated(limiter, options);
  return { seconds: await run(getMany(client, calls)), refused: refusals.length };
}

test.each([
  // The service, the limit that it states, the least seconds that it allows, and the most that may be refused.
  ['a window that is half over', fixedWindow(20, 5000, 2500), 20, 117.5, 0.15],
  ['a window whose start the first burst straddles', fixedWindow(20, 1000, 970), 20, 23.03, 0.15],
  ['a limit that another program uses half of', fixedWindow(20, 1000), 40, 24, 0.15],
  ['a bucket smaller than its stated limit', bucket(10, 10), 600, 49, 0.3],
  ['a limit that is not stated', fixedWindow(20, 1000), undefined, 24, 0.15],
  ['a sliding window that another program uses half of', slidingWindow(20, 1000), 40, 24, 0.15],
])('500 calls keep close to %s', async (_, limiter, limit, least, mostRefused) => {
  const { seconds, refused } = await simulate(500, limiter, { limit, rounding: 'down' });
  expect(seconds).toBeLessThan(least * 1.25);
  expect(refused / (500 + refused)).toBeLessThan(mostRefused);
});

test('after a second pause one request is in flight, and each success allows one more', async () => {
  const { client, run, requests } = simulated((now) => (now < 1500 ? 1000 : 0));
  await run(getMany(client, 31));
  const times = requests.map(({ at }) => at).filter((at) => at > 1500);
  const flights = [...new Set(times)].map((time) => times.filter((at) => at === time).length);
  expect(flights).toEqual([1, 2, 4, 8, 16]);
});

test.each([
  ['with', 40],
  ['without', undefined],
])('with uneven replies, a limit of 20 a second is found %s a header that says 40', async (_, limit) => {
  const options = { limit, latencyMs: 50, slowestMs: 500 };
  expect((await simulate(400, slidingWindow(20, 1000), options)).seconds).toBeLessThan(19 * 1.3);
});

test.each([
  ['half a minute of 429s', 0, 30_000],
  ['two 429s after an hour of few calls', 30_000, 1500],
])('%s leave no cap far below the stated limit', async (_, gapMs, refusedMs) => {
  let refusesUntil = 0;
  const { client, run } = simulated((now) => (now < refusesUntil ? 1000 : 0), { limit: 100 });
  for (let n = 0; n < 120; n++) await run(getMany(client, 1).then(() => sleep(gapMs)));
  refusesUntil = performance.now() + refusedMs;
  const start = await run(getMany(client, 1));
  expect((await run(getMany(client, 500))) - start).toBeLessThan(12);
});

test.each([
  ['32 windows', 10, 1000, 32],
  ['ten minutes at most', 1, 60_000, 600],
])('a learnt cap lapses after %s', async (_, limit, windowMs, lastsSeconds) => {
  const limiter = fixedWindow(limit, windowMs);
  const learntAt = (2 * windowMs) / 1000;
  const lifted = (now) => (now < 1.5 * windowMs ? limiter(now) : 0);
  const { seconds } = await simulate(400, lifted, { limit, latencyMs: 5 });
  expect(Math.abs(seconds - learntAt - lastsSeconds)).toBeLessThan(1);
});

test.each([
  [16, 1],
  [16, 200],
  [1, 11],
])(
  'with %i at a time, a stray 429 on request %i costs its wait and no more',
  async (maxConcurrency, number) => {
    const calls = 25 * maxConcurrency;
    const calm = await simulate(calls, () => 0, { limit: 10, maxConcurrency });
    let count = 0;
    const { seconds } = await simulate(calls, () => (++count === number ? 5000 : 0), {
      limit: 10,
      maxConcurrency,
    });
    expect(seconds).toBeLessThan(5 + 1.2 * calm.seconds);
  },
);

test('a second stray 429, much later, teaches nothing either', async () => {
  let count = 0;
  const { client, run } = simulated(() => (++count % 100 === 20 && count < 200 ? 1000 : 0), { limit: 10 });
  const start = await run(getMany(client, 99).then(() => sleep(600_000)));
  expect((await run(getMany(client, 100))) - start).toBeLessThan(1.5);
});
