import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { fileStore } from 'workspace-security-sdk/stores';
import { acquireLease, waitForLease } from '../../src/state/lease.js';
import { damage, newFolder } from './places.js';

const TTL = 10_000;
const never = () => new Promise(() => {});

beforeEach(() => {
  vi.useFakeTimers({
    toFake: ['Date', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'performance'],
  });
});
afterEach(() => vi.useRealTimers());

/** Moves the clock a second at a time, and lets the store answer in between. */
async function pass(ms) {
  for (let passed = 0; passed < ms; passed += 1000) {
    vi.advanceTimersByTime(1000);
    for (let turn = 0; turn < 5; turn++) await new Promise(setImmediate);
  }
}

/** A lease whose holder reaches the store through `link`, which a test may break. */
async function held() {
  const store = fileStore(newFolder());
  const link = { ...store };
  return { store, link, lease: await acquireLease(link, 'key', TTL) };
}

test('a lease keeps others out long past its lifetime, until it is released', async () => {
  const { store, lease } = await held();
  await pass(5 * TTL);
  expect(await acquireLease(store, 'key', TTL)).toBeUndefined();
  expect(lease.isHeld()).toBe(true);
  await lease.release();
  expect([lease.isHeld(), lease.signal.aborted, vi.getTimerCount()]).toEqual([false, false, 0]);
  expect(await acquireLease(store, 'key', TTL)).toBeDefined();
});

test('two failed renewals in a row do not lose it', async () => {
  const { store, link, lease } = await held();
  link.set = vi
    .fn(store.set)
    .mockRejectedValueOnce(new Error('down'))
    .mockRejectedValueOnce(new Error('down'));
  await pass(2 * TTL);
  expect(lease.isHeld()).toBe(true);
});

test.each([
  ['fails', () => Promise.reject(new Error('down'))],
  ['hangs', never],
])('when the store %s, the holder is told before another can take over', async (_, broken) => {
  const { store, link, lease } = await held();
  link.set = broken;
  await pass(TTL - 1000);
  expect(lease.signal.aborted).toBe(true);
  expect(await acquireLease(store, 'key', TTL)).toBeUndefined();
  await pass(1000);
  expect(await acquireLease(store, 'key', TTL)).toBeDefined();
});

test("a holder that was frozen knows at once, and leaves its successor's lease alone", async () => {
  const { store, lease } = await held();
  vi.setSystemTime(Date.now() + TTL);
  const successor = await acquireLease(store, 'key', TTL);
  expect([lease.isHeld(), lease.signal.aborted]).toEqual([false, true]);
  await lease.release();
  await pass(TTL);
  expect(successor.isHeld()).toBe(true);
});

test('a holder hears when the store has forgotten it', async () => {
  const { store, lease } = await held();
  await store.delete('key');
  await pass(TTL / 5);
  expect(lease.signal.aborted).toBe(true);
  expect(await store.get('key')).toBeUndefined();
});

test('a renewal that is under way does not bring a released lease back', async () => {
  const { store, link, lease } = await held();
  link.set = (...args) => new Promise((resolve) => setTimeout(resolve, 1000)).then(() => store.set(...args));
  await pass(TTL / 5);
  await Promise.all([lease.release(), pass(2000)]);
  expect(await store.get('key')).toBeUndefined();
});

test('a release ends though the store hangs', async () => {
  const { link, lease } = await held();
  link.get = never;
  const [released] = await Promise.allSettled([lease.release(), pass(TTL / 5)]);
  expect(released.status).toBe('fulfilled');
});

test.each([1, 2])('a stored lease of version %i keeps others out', async (version) => {
  const { store } = await held();
  expect(await store.get('key')).toEqual({ version: 1, holder: expect.any(String) });
  await store.set('other', { version, holder: '7c0e1f5e-54b1-4b5c-9d6a-0d3f4a1b2c3d' }, TTL);
  expect(await acquireLease(store, 'other', TTL)).toBeUndefined();
});

test('a wait for a live holder is announced once, and ends without the lease', async () => {
  const { store } = await held();
  const onWait = vi.fn();
  const [lease] = await Promise.all([waitForLease(store, 'key', TTL, { onWait }), pass(2 * TTL)]);
  expect([lease, onWait.mock.calls.length]).toEqual([undefined, 1]);
});

test('a wait ends at an abort', async () => {
  const { store } = await held();
  const stop = new AbortController();
  const wait = waitForLease(store, 'key', TTL, { signal: stop.signal, onWait: () => stop.abort('stopped') });
  await expect(wait).rejects.toBe('stopped');
});

test.each([
  ['was left by a dead holder', () => {}],
  ['was left before the clock was set back an hour', () => vi.setSystemTime(Date.now() - 3_600_000)],
  ['is damaged', (folder) => damage(folder, 'key')],
])('a lease that %s is waited out', async (_, happen) => {
  const folder = newFolder();
  const store = fileStore(folder);
  await store.set('key', { version: 1, holder: 'dead' }, TTL);
  happen(folder);
  const [lease] = await Promise.all([waitForLease(store, 'key', TTL), pass(2 * TTL)]);
  expect(lease.isHeld()).toBe(true);
});

test('a live holder keeps its lease when the clock is set back', async () => {
  const { store, lease } = await held();
  vi.setSystemTime(Date.now() - 3_600_000);
  const [rival] = await Promise.all([waitForLease(store, 'key', TTL), pass(2 * TTL)]);
  expect([rival, lease.isHeld()]).toEqual([undefined, true]);
});
