import { expect, test } from 'vitest';
import { mapWorkspaces } from 'workspace-security-sdk/msp';
import { failure, times } from '../support/setup.js';
import { slidingWindow } from './services.js';
import { getMany, simulated, sleep, useSimulatedClock } from './simulation.js';

useSimulatedClock();

test('workspaces take turns, from the first flight on', async () => {
  const { client, run, requests } = simulated(() => 0, { maxConcurrency: 4 });
  await run(getMany(client, 9, 3));
  expect(requests.map(({ workspace }) => workspace).join(' ')).toBe('w0 w0 w1 w2 w1 w2 w0 w1 w2');
});

test('within a workspace, a retry goes before the calls that have not been tried', async () => {
  let count = 0;
  const { client, run } = simulated(() => (++count === 1 ? 1000 : 0), { maxConcurrency: 1 });
  const order = [];
  await run(Promise.all(times(3, (n) => client.users.get('u1').then(() => order.push(n)))));
  expect(order).toEqual([0, 1, 2]);
});

test("a call does not wait behind another workspace's queue", async () => {
  const { client, run, seconds } = simulated(() => 0, { maxConcurrency: 2 });
  const queued = getMany(client, 200);
  await run(sleep(100));
  const start = seconds();
  expect((await run(client.users.get('u1'))) - start).toBeLessThan(0.1);
  await run(queued);
});

test.each([
  [['w0'], 1],
  [['w50'], 1],
  [['w0'], 3],
  [['w20', 'w21', 'w22'], 1],
  [['w20', 'w40'], 1],
])(
  'when %j always answer 429, with %i calls at once, the others go on and those fail at their limit',
  async (broken, atOnce) => {
    async function job(isBroken) {
      const { client, run, seconds } = simulated((_, workspace) => (isBroken(workspace) ? 1000 : 0), {
        limit: 100,
        maxRateLimitWaitMs: 20_000,
      });
      const task = (customer) => Promise.all(times(atOnce, () => customer.users.get('u1'))).then(seconds);
      const work = mapWorkspaces(client, task, { workspaces: times(100, (n) => `w${n}`), concurrency: 8 });
      const endedAt = await run(work);
      const { succeeded, failed } = await work;
      return { othersDoneAt: Math.max(...succeeded.map(({ value }) => value)), endedAt, failed };
    }
    const calm = await job(() => false);
    const { othersDoneAt, endedAt, failed } = await job((workspace) => broken.includes(workspace));
    expect(othersDoneAt).toBeLessThan(1.3 * calm.othersDoneAt + broken.length + 1);
    expect(failed).toMatchObject(broken.map((id) => ({ workspace: { id }, error: { code: 'rate_limit' } })));
    expect(Math.abs(endedAt - 20)).toBeLessThan(broken.length + 0.5);
  },
);

test('a pause for one workspace says so', async () => {
  const { client, run, pauses } = simulated((now, workspace) =>
    workspace === 'w0' && now < 1500 ? 1000 : 0,
  );
  await run(getMany(client, 2, 2));
  expect(pauses().map(({ workspace, workspaceOnly }) => [workspace, workspaceOnly])).toEqual([
    ['w0', undefined],
    ['w0', true],
  ]);
});

test('under a limit on the credentials, no workspace sends during a pause', async () => {
  const { client, run, requests, refusals } = simulated(slidingWindow(20, 5000), { limit: 20 });
  await run(getMany(client, 200, 40));
  const inPause = ({ at }) => refusals.some((refusal) => at > refusal.at + 20 && at < refusal.at + 1000);
  expect(refusals.length).toBeGreaterThan(0);
  expect(requests.filter(inPause)).toEqual([]);
});

test("a day-long wait fails one workspace's queue, and everyone's once a second gets the same answer", async () => {
  const outcomes = async (isRefused) => {
    const { client, run, requests } = simulated((_, workspace) => (isRefused(workspace) ? 86_400_000 : 0), {
      maxConcurrency: 1,
    });
    const calls = Promise.allSettled(times(8, (n) => client.forWorkspace(`w${n >> 1}`).users.get('u1')));
    await run(calls);
    return [(await calls).filter(({ reason }) => reason?.code === 'rate_limit').length, requests.length];
  };
  expect(await outcomes((workspace) => workspace === 'w0')).toEqual([2, 7]);
  expect(await outcomes(() => true)).toEqual([8, 2]);
});

test('when every workspace is refused, the whole queue fails at maxRateLimitWaitMs', async () => {
  const { client, run, requests } = simulated(() => 1000, { maxConcurrency: 2, maxRateLimitWaitMs: 5000 });
  const errors = Promise.all(times(100, (n) => failure(client.forWorkspace(`w${n}`).users.get('u1'))));
  expect(await run(errors)).toBeLessThan(5);
  expect(requests.length).toBeLessThanOrEqual(10);
});
