// Jobs that a rate limit holds back.
import { Redis } from 'ioredis';
import { tsImport } from 'tsx/esm/api';
import { SecurityApiClient } from '../dist/index.js';
import { mapWorkspaces } from '../dist/msp.js';
import { redisLimiter } from '../dist/stores.js';
import { CLIENTS } from './clients.js';
import { expectCount, interleave, show, target, timed } from './harness.js';
import { runAll } from './pool.js';

const latencyMs = 50;
const fromTests = (path) => tsImport(`../test/${path}.ts`, import.meta.url);

/** One case of the grid on real sockets, beside other clients. The time includes the token request. About 55 s. */
export async function limit() {
  const [calls, perSecond] = [1000, 100];
  const results = await interleave(1, CLIENTS, (make) =>
    timed({ perSecond, latencyMs }, async () => {
      const client = make();
      let failed = 0;
      await runAll(client, calls, () => client.get().catch(() => failed++));
      return { failed };
    }),
  );
  show('1,000 calls under a fixed window of 100 a second', results);
  const { ms, failed, refused, requests } = results.ours;
  const leastMs = (calls / perSecond - 1) * 1000 + latencyMs;
  target('failures (0)', failed, (x) => x === 0);
  target('times the least time (at most 1.25)', ms / leastMs, (x) => x <= 1.25);
  target('percent refused (at most 15)', (100 * refused) / requests, (x) => x <= 15);
}

export const limitLearnt = () => runGrid(/^learnt$|workspace/);
export const limitUneven = () => runGrid(/replies/);
export const limitStated = () => runGrid(/^stated/);

/** The grid's cases of some kinds, in simulated time. It needs redis-server on the PATH. About 30 s. */
async function runGrid(kinds) {
  const { GRID, measure } = await fromTests('limit/grid');
  const { address, close } = await (await fromTests('support/redis-server')).startRedis();
  const redis = new Redis(address);
  try {
    await redis.ping();
    for (const [kind, cases] of Object.entries(GRID).filter(([kind]) => kinds.test(kind))) {
      const results = {};
      for (const each of cases) {
        const name = `${each.rate}, ${each.algorithm}, rounded ${each.rounding}`;
        results[name] = await measure(each, { SecurityApiClient, redisLimiter, redis });
      }
      show(`A limit that is ${kind}: times the least time, and percent refused`, results);
      const [{ mostTimes, mostPercent }] = cases;
      const worst = (figure) => Math.max(...Object.values(results).map((result) => result[figure]));
      target(`worst times (at most ${mostTimes})`, worst('times'), (x) => x <= mostTimes);
      target(`worst percent (at most ${mostPercent})`, worst('percent'), (x) => x <= mostPercent);
    }
  } finally {
    redis.disconnect();
    await close();
  }
}

/** What one customer's trouble costs the others, in simulated time. About 5 s. */
export async function limitOthers() {
  const { simulatedClock } = await fromTests('limit/clock');
  const { simulatedService, getMany } = await fromTests('limit/simulated-service');
  const seconds = () => performance.now() / 1000;

  async function simulate(limiter, limit, job) {
    const clock = simulatedClock();
    const { options } = simulatedService(limiter, { limit, latencyMs });
    const work = job(new SecurityApiClient({ ...options, maxRateLimitWaitMs: 10_000 }));
    await clock.run(work).finally(clock.restore);
    return work;
  }

  /** Four calls in a row for each of 500 customers. Gives the second of the last success. */
  const customers = (failures) => async (client) => {
    async function task(customer) {
      for (let call = 0; call < 4; call++) await customer.users.get('1');
      return seconds();
    }
    const workspaces = Array.from({ length: 500 }, (_, n) => `w${n}`);
    const { succeeded } = await mapWorkspaces(client, task, { workspaces });
    expectCount(succeeded.length, 500 - failures);
    return Math.max(...succeeded.map(({ value }) => value));
  };

  async function behindQueue(client) {
    const queued = getMany(client, 10_000);
    await new Promise((resolve) => setTimeout(resolve, 500));
    const ended = await client.users.get('1').then(seconds);
    await queued;
    return ended - 0.5;
  }

  let count = 0;
  const calm = await simulate(() => 0, 100, customers(0));
  const broken = await simulate((_, workspace) => (workspace === 'w185' ? 1000 : 0), 100, customers(1));
  const stray = await simulate(() => (++count === 500 ? 5000 : 0), 10, customers(0));
  show('500 customers, until the last success', { seconds: { calm, broken, stray } });
  target('one always answers 429: less 3 s, times calm (at most 1.3)', (broken - 3) / calm, (x) => x <= 1.3);
  target('one stray 429: less its 5 s, times calm (at most 1.2)', (stray - 5) / calm, (x) => x <= 1.2);
  const waited = await simulate(() => 0, 100, behindQueue);
  target("seconds for a call behind another workspace's 10,000 (under 1)", waited, (x) => x < 1);
}
