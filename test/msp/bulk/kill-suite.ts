import { fork } from 'node:child_process';
import { once } from 'node:events';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { readBulkRecord, removeBulkRecord, runBulk } from 'workspace-security-sdk/msp';
import { runnable } from '../../support/run-script.js';
import { RESTART, times, until } from '../../support/setup.js';
import { deviceService, devices, gate, keysOf, storedStatuses } from './support.js';

const CONCURRENCY = 4;
const KILLS = 4;
const items = devices(140);

async function startChild() {
  const child = fork(runnable('test/msp/bulk/restart-job.ts'), { execArgv: [] });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child, 'message');
  return child;
}

/** `open()` gives a `store` and a `name`, and the `folder` if the store is in one. */
export function killSuite(open) {
  test('each kill at a seeded moment leaves at most `concurrency` items uncertain, and none done twice', async () => {
    const { store, name, folder } = await open();
    let onRequest = () => {};
    const { client, options, sent } = await deviceService(() => onRequest());
    const job = { name, items, concurrency: CONCURRENCY };
    const moments = fc.sample(fc.tuple(fc.integer({ min: 1, max: 20 }), fc.nat(4)), {
      seed: 13,
      numRuns: KILLS,
    });
    const unsettled = async () =>
      (await readBulkRecord({ name, store })).filter(({ status }) => status !== 'done');

    let left = 0;
    for (const [requests, delayMs] of moments) {
      const child = await startChild();
      const last = sent.length + requests;
      onRequest = () => {
        if (sent.length !== last) return;
        setTimeout(() => child.kill('SIGKILL'), delayMs);
        // This one is never answered, so every kill finds a request in flight.
        return gate().opened;
      };
      child.send({ ...job, clientOptions: options, folder, leaseMs: 2000 });
      await once(child, 'exit');
      const { length } = await unsettled();
      expect(length - left).toBeGreaterThan(0);
      expect(length - left).toBeLessThanOrEqual(CONCURRENCY);
      left = length;
    }

    const run = (device, options) => client.devices.performAction(device, RESTART, options);
    const uncertain = keysOf(await runBulk({ ...job, store, key: String, run }), 'uncertain');
    expect(uncertain.toSorted()).toEqual((await unsettled()).map(({ key }) => key).sort());
    expect(new Set(sent).size).toBe(sent.length);
    expect(new Set([...sent, ...uncertain])).toEqual(new Set(items));
    expect(await readBulkRecord({ name, store })).toHaveLength(items.length);

    await removeBulkRecord({ name, store });
    const again = await runBulk({ ...job, store, key: String, run, dryRun: true });
    expect(keysOf(again, 'planned')).toEqual(items);
  }, 180_000);

  test('a kill under a rate limit leaves only the request in flight uncertain', async () => {
    const { store, name, folder } = await open();
    const { client, options, sent } = await deviceService(() =>
      sent.length === 1 ? gate().opened : undefined,
    );
    const job = { name, items: devices(20) };
    const child = await startChild();
    const rateLimit = { limit: 1, windowMs: 60_000 };
    child.send({ ...job, clientOptions: { ...options, rateLimit }, folder, leaseMs: 2000 });
    const queued = async () =>
      [...(await storedStatuses({ store, name })).values()].filter((status) => status === 'queued');
    await until(async () => sent.length === 1 && (await queued()).length === 15);
    child.kill('SIGKILL');
    await once(child, 'exit');

    const run = (device, options) => client.devices.performAction(device, RESTART, options);
    expect(keysOf(await runBulk({ ...job, store, key: String, run }), 'uncertain')).toEqual([sent[0]]);
    expect(sent.toSorted()).toEqual(job.items.toSorted());
    expect(await readBulkRecord({ name, store })).toHaveLength(20);
  });

  test('two processes share the work, do nothing twice, and both report it all', async () => {
    const { store, name, folder } = await open();
    // The first reply waits for a second request, which only the other process can send.
    const both = gate();
    const { options, sent } = await deviceService(() => (sent.length === 1 ? both.opened : both.open()));
    const children = await Promise.all(times(2, startChild));
    const reports = await Promise.all(
      children.map(async (child) => {
        child.send({ name, items, concurrency: 1, clientOptions: options, folder });
        return { results: (await once(child, 'message'))[0] };
      }),
    );
    const [first, second] = reports.map((report) => keysOf(report, 'done'));
    expect(sent.toSorted()).toEqual(items.toSorted());
    expect(reports.map((report) => keysOf(report, 'already_done'))).toEqual([second, first]);
    expect(first.length + second.length).toBe(items.length);
    expect(await readBulkRecord({ name, store })).toHaveLength(items.length);
  });
}
