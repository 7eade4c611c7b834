import { spawn } from 'node:child_process';
import { Queue } from 'bullmq';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readBulkRecord } from 'workspace-security-sdk/msp';
import { redisStore } from 'workspace-security-sdk/stores';
import { connectRedis, redisAddress, uniquePrefix } from '../../support/redis.js';
import { envFor, runNode, runnable } from '../../support/run-script.js';
import { onSockets, times } from '../../support/setup.js';
import { devices, gate } from './support.js';

const EXAMPLE = 'examples/bullmq-workers.ts';
const customers = times(6, (n) => ({ id: `c${n}`, type: 'child' }));
const codes = devices(40);
const page = (items) => ({ items, totalElements: items.length });

test('BullMQ workers share a limit, a token and a record, and no device acts twice when one is killed', async () => {
  // BullMQ allows no colon in a queue's name.
  const name = uniquePrefix().replaceAll(':', '-');
  const acted = [];
  const killed = gate();
  const workers = [];
  const { options, calls, tokenCalls } = await onSockets(
    ({ method, path, headers }) => {
      if (path === '/v1/devices') return page(codes.map((enrollmentCode) => ({ enrollmentCode })));
      if (method === 'GET') return page(customers);
      if (acted.push(`${headers.workspace}/${path.split('/')[3]}`) !== 20) return {};
      workers[0].kill('SIGKILL');
      killed.open();
    },
    { clientId: name },
  );
  const env = { ...envFor(options), REDIS_URL: redisAddress() };
  function startWorker() {
    const stdio = ['ignore', 'ignore', 'inherit'];
    const worker = spawn(process.execPath, [runnable(EXAMPLE), 'work', name], { env, stdio });
    onTestFinished(() => void worker.kill('SIGKILL'));
    workers.push(worker);
  }

  expect(await runNode([EXAMPLE, 'enqueue', name], env)).toMatchObject({ code: 0, stderr: '' });
  startWorker();
  await killed.opened;
  times(2, startWorker);

  const { redis, close } = await connectRedis();
  onTestFinished(close);
  const queue = new Queue(name, { connection: redis });
  const ended = () => queue.getJobCountByTypes('completed', 'failed');
  await vi.waitUntil(async () => (await ended()) === customers.length, { timeout: 100_000, interval: 200 });

  const record = await readBulkRecord({ name, store: redisStore(redis) });
  const uncertain = record.filter(({ status }) => status === 'uncertain').map(({ key }) => key);
  expect(new Set(acted).size).toBe(acted.length);
  // An item that only waited for its turn at the kill has no attempt from then.
  expect([record.length, new Set([...acted, ...uncertain]).size]).toEqual([240, 240]);
  expect(uncertain).toContain(acted[19]);
  expect(uncertain.length).toBeLessThanOrEqual(16);
  expect([(await queue.getFailed()).map(({ data }) => data), tokenCalls.length]).toEqual([['c0'], 1]);

  // The example allows 100 a second in all, counted from the replies, which the killed worker never got.
  const moments = calls.filter(({ headers }) => headers.workspace !== 'c0').map(({ at }) => at);
  expect(Math.min(...moments.slice(100).map((at, n) => at - moments[n]))).toBeGreaterThan(900);
}, 120_000);
