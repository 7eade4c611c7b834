import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { signWebhook } from 'workspace-security-sdk/webhooks';
import { acquireLease } from '../../src/state/lease.js';
import { onSockets, times, USER, until } from '../support/setup.js';
import { startChild } from './children.js';

/** What every store does for several processes. `open` gives a new store, and the `place` where children find it. */
export function processContract(open) {
  async function crowd() {
    const { store, place } = await open();
    const children = await Promise.all(times(3, () => startChild(place)));
    return { store, children, all: (...job) => Promise.all(children.map((child) => child.run(...job))) };
  }

  test('processes that race win each key once, be it new, expired or deleted', async () => {
    const { store, children, all } = await crowd();
    const keys = times(300, (n) => `key-${n}`);
    await Promise.all(keys.filter((_, n) => n % 3).map((key) => store.set(key, 'old', 1)));
    await sleep(5);
    const won = await all('claim', keys);
    expect(won.flat().sort()).toEqual(keys.toSorted());
    for (const [n, { pid }] of children.entries()) {
      for (const key of won[n]) expect(await store.get(key)).toBe(pid);
    }
    await all('count', 50);
    expect(await store.get('count')).toBe(150);
  });

  test('a writer that is killed leaves a complete entry, and loses no write that had resolved', async () => {
    const { store, children } = await crowd();
    const size = 300_000;
    const readWhole = async () => {
      const { n, text } = await store.get('big');
      expect(text === String(n % 10).repeat(size)).toBe(true);
      return n;
    };
    for (const child of children) {
      child.run('writeForEver', size);
      await until(() => child.notes.length > 0);
      for (let reads = 0; reads < 10; reads++) await readWhole();
      await child.kill();
      expect(await readWhole()).toBeGreaterThanOrEqual(child.notes.at(-1));
    }
  });

  test('the lease of a killed process comes free', async () => {
    const { store, place } = await open();
    const child = await startChild(place);
    expect(await child.run('lease', 300)).toBe(true);
    await child.kill();
    await (await until(() => acquireLease(store, 'lease', 60_000))).release();
  });

  test('servers that get the same deliveries run each once, and all answer 200', async () => {
    const { all } = await crowd();
    const ids = times(20, (n) => `event-${n}`);
    const deliveries = await Promise.all(ids.map((id) => signWebhook({ secret: 's', type: 'any', id })));
    const results = await all('receive', 's', deliveries);
    expect(results.flatMap(({ statuses }) => statuses)).toEqual(times(60, () => 200));
    expect(results.flatMap(({ ran }) => ran).sort()).toEqual(ids.toSorted());
  });

  test('processes that start together fetch one token', async () => {
    const { all } = await crowd();
    const token = (_request, _response, number) =>
      sleep(300, { access_token: `token-${number}-a1b2c3`, expires_in: 86_400 });
    const { options, calls, tokenCalls } = await onSockets(() => USER, { token });
    await all('call', options);
    expect(tokenCalls).toHaveLength(1);
    expect(calls.map(({ headers }) => headers.authorization)).toEqual(
      times(3, () => 'Bearer token-1-a1b2c3'),
    );
  });
}
