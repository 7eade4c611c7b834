// The limiter's targets, in simulated time, at 50 ms a reply unless replies are uneven. The benchmark prints every case.
import { simulatedClock } from './clock.js';
import { bucket, eachWorkspace, fixedWindow, slidingWindow } from './services.js';
import { getMany, simulatedService } from './simulated-service.js';

const LATENCY_MS = 50;

/** Each makes the service's limiter, and gives the windows that pass until the last of some calls may start. */
const ALGORITHMS = {
  'fixed window': [fixedWindow, (calls, limit) => Math.ceil(calls / limit) - 1],
  'sliding window': [slidingWindow, (calls, limit) => Math.ceil(calls / limit) - 1],
  bucket: [
    (limit, windowMs) => bucket(limit, (limit * 1000) / windowMs),
    (calls, limit) => calls / limit - 1,
  ],
};

const LIMITS = [
  { rate: '10 a second', limit: 10, windowMs: 1000, calls: 1000 },
  { rate: '100 a second', limit: 100, windowMs: 1000, calls: 1000 },
  { rate: '100 a minute', limit: 100, windowMs: 60_000, calls: 1000 },
  { rate: '1,000 a minute', limit: 1000, windowMs: 60_000, calls: 5000 },
];

const SMALL_LIMITS = [
  { rate: '10 a second', limit: 10, windowMs: 1000, calls: 400 },
  { rate: '20 in 5 s', limit: 20, windowMs: 5000, calls: 400 },
  { rate: '15 a minute', limit: 15, windowMs: 60_000, calls: 300 },
  { rate: '100 a minute', limit: 100, windowMs: 60_000, calls: 600 },
];

const casesOf = (limits, more) =>
  limits.flatMap((limit) =>
    Object.keys(ALGORITHMS).flatMap((algorithm) =>
      ['up', 'down'].map((rounding) => ({ workspaces: 25, ...limit, algorithm, rounding, ...more })),
    ),
  );

const UNEVEN = { mostTimes: 1.3, mostPercent: 30 };
const STATED = { isStated: true, mostTimes: 1.1, mostPercent: 1 };

export const GRID = {
  learnt: casesOf(LIMITS, { mostTimes: 1.25, mostPercent: 20 }),
  'learnt, with replies of 50 to 500 ms': casesOf(SMALL_LIMITS, { ...UNEVEN, slowestMs: 500 }),
  'learnt, with replies of 50 to 2,000 ms': casesOf(SMALL_LIMITS.slice(1), { ...UNEVEN, slowestMs: 2000 }),
  stated: casesOf(LIMITS, STATED),
  'stated, four clients': casesOf(LIMITS, { ...STATED, clients: 4 }),
  'for each workspace': casesOf(
    [
      { rate: '10 a second', limit: 10, windowMs: 1000, calls: 1000, workspaces: 20 },
      { rate: '100 a minute', limit: 100, windowMs: 60_000, calls: 2000, workspaces: 4 },
    ],
    { perWorkspace: true, mostTimes: 1.6, mostPercent: 20 },
  ),
};

/** Real Redis runs the real scripts, and is given the simulated time in place of its own. */
const onClock = (redis, clock) => ({
  call(command, script, ...args) {
    const timed = script.replace("redis.call('TIME')", '{ 1800000000, ARGV[2] }');
    return clock.hold(redis.call(command, timed, ...args, String(performance.now() * 1000)));
  },
});

/**
 * Gives the job's time as a multiple of the least that the limit allows, and the percent of requests that were
 * refused. It rejects if a call is lost. Several clients need `redisLimiter`, and `redis` from ioredis.
 */
export async function measure(gridCase, { SecurityApiClient, redisLimiter, redis }) {
  const {
    limit,
    windowMs,
    calls,
    workspaces,
    algorithm,
    rounding,
    perWorkspace,
    isStated,
    slowestMs,
    clients = 1,
  } = gridCase;
  const [makeLimiter, leastWindows] = ALGORITHMS[algorithm];
  const make = () => makeLimiter(limit, windowMs);
  const service = simulatedService(perWorkspace ? eachWorkspace(make) : make(), {
    limit,
    rounding,
    latencyMs: LATENCY_MS,
    slowestMs,
  });
  const baseUrl = `https://${crypto.randomUUID()}.invalid`;
  const clock = simulatedClock();
  const newClient = () =>
    new SecurityApiClient({
      ...service.options,
      baseUrl,
      rateLimit: isStated ? { limit, windowMs } : undefined,
      limiter: clients > 1 ? redisLimiter(onClock(redis, clock)) : undefined,
    });
  const jobs = Array.from({ length: clients }, () => getMany(newClient(), calls / clients, workspaces));
  const seconds = await clock.run(Promise.all(jobs)).finally(clock.restore);
  const leastMs = leastWindows(perWorkspace ? calls / workspaces : calls, limit) * windowMs + LATENCY_MS;
  return {
    times: (seconds * 1000) / leastMs,
    percent: (100 * service.refusals.length) / service.requests.length,
  };
}
