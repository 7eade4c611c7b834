import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { TimeoutError } from 'workspace-security-sdk';
import { fileStore } from 'workspace-security-sdk/stores';
import { createWebhookHandler, signWebhook } from 'workspace-security-sdk/webhooks';
import { newFolder } from '../stores/places.js';

const secret = 'hook-secret';
const HANDLED = 'workspace-security-sdk:webhook-handled:715000b2b821fda21969eecf:event-1';
const LEASE = 'workspace-security-sdk:webhook-lease:715000b2b821fda21969eecf:event-1';
const delivery = await signWebhook({ secret, type: 'workspace-created', id: 'event-1' });

const never = () => new Promise(() => {});
const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

beforeEach(() => {
  vi.useFakeTimers({
    toFake: ['Date', 'performance', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
  });
});
afterEach(() => vi.useRealTimers());

/** Moves the clock in small steps, while a timer is waiting, until `work` is done. */
async function passTimeUntil(work) {
  const pending = Symbol();
  while ((await Promise.race([work, new Promise((resolve) => setImmediate(resolve, pending))])) === pending) {
    if (vi.getTimerCount() > 0) vi.advanceTimersByTime(20);
  }
  return work;
}

function server(options) {
  const errors = [];
  const handler = createWebhookHandler({ secret, onError: (error) => errors.push(error), ...options });
  const send = async () =>
    (await handler(new Request('http://localhost/', { method: 'POST', ...delivery }))).status;
  return { send, errors };
}

/** The first server runs `work`. The clock stands still until the second has asked for the lease. */
async function overlap(work, secondOptions) {
  const store = fileStore(newFolder());
  const [on, setIfAbsent] = [vi.fn().mockImplementationOnce(work), vi.fn(store.setIfAbsent)];
  const second = server({ on, store: { ...store, setIfAbsent }, ...secondOptions });
  const sent = [server({ on, store }).send()];
  while (on.mock.calls.length === 0) await new Promise(setImmediate);
  sent.push(second.send());
  while (setIfAbsent.mock.calls.length === 0) await new Promise(setImmediate);
  const statuses = await passTimeUntil(Promise.all(sent));
  return { statuses, runs: on.mock.calls.length, store, second };
}

test('a second server waits for the first, also past the lifetime of a lease, and answers 200', async () => {
  const { statuses, runs, store } = await overlap(() => after(15_000));
  expect([statuses, runs]).toEqual([[200, 200], 1]);
  expect([await store.get(HANDLED), await store.get(LEASE)]).toEqual([{ version: 2 }, undefined]);
});

test.each([
  ['fails', () => after(1000).then(() => Promise.reject(new Error('no')))],
  ['hangs', never],
])('a second server takes over when the first listener %s', async (_, work) => {
  expect(await overlap(work, { timeoutMs: 60_000 })).toMatchObject({ statuses: [500, 200], runs: 2 });
});

test('a second server that has begun a rotation waits for the first too', async () => {
  const rotating = { secret: ['next-secret', secret] };
  expect(await overlap(() => after(1000), rotating)).toMatchObject({ statuses: [200, 200], runs: 1 });
});

test('a second server that cannot wait longer asks for a redelivery', async () => {
  const { statuses, runs, second } = await overlap(() => after(15_000), { timeoutMs: 1000 });
  expect([statuses, runs]).toEqual([[200, 500], 1]);
  expect(String(second.errors)).toMatch(/TimeoutError.*event-1.*1000 ms.*timeoutMs/);
});

test('a redelivery waits out the lease of a crashed server, and runs', async () => {
  const [store, on] = [fileStore(newFolder()), vi.fn()];
  await store.set(LEASE, { version: 1, holder: 'crashed' }, 10_000);
  expect([await passTimeUntil(server({ on, store }).send()), on.mock.calls.length]).toEqual([200, 1]);
});

test('a delivery that another server ends just before the lease is taken does not run', async () => {
  const [shared, on] = [fileStore(newFolder()), vi.fn()];
  const setIfAbsent = (...args) =>
    shared.set(HANDLED, { version: 2 }).then(() => shared.setIfAbsent(...args));
  expect([await server({ on, store: { ...shared, setIfAbsent } }).send(), on.mock.calls.length]).toEqual([
    200, 0,
  ]);
});

test('onError hears of a lost lease', async () => {
  const store = fileStore(newFolder());
  const { send, errors } = server({ store, on: () => store.delete(LEASE).then(() => after(5000)) });
  expect(await passTimeUntil(send())).toBe(200);
  expect(String(errors)).toMatch(/lease.*event-1/);
});

test('a hung listener is a 500 after 30 s, and the redelivery runs', async () => {
  const on = vi.fn().mockImplementationOnce(never);
  const { send, errors } = server({ on, store: new Map() });
  expect([await passTimeUntil(send()), await send(), on.mock.calls.length]).toEqual([500, 200, 2]);
  expect(errors).toEqual([expect.any(TimeoutError)]);
  expect(errors[0].message).toMatch(/event-1.*30000 ms.*timeoutMs/);
});

test.each([
  ['success is remembered', () => {}, 1],
  ['failure is reported', () => Promise.reject(new Error('no')), 2],
])("a slow listener's late %s", async (_, end, count) => {
  const on = vi.fn().mockImplementationOnce(() => after(2000).then(end));
  const { send, errors } = server({ on, timeoutMs: 1000 });
  expect(await passTimeUntil(send())).toBe(500);
  await passTimeUntil(after(2000));
  expect([await send(), on.mock.calls.length, errors.length]).toEqual([200, count, count]);
});

test.each([
  ['get', 500],
  ['setIfAbsent', 500],
  ['set', 200],
])('a store that hangs in %s gives %i, tells onError, and blocks no redelivery', async (method, status) => {
  const [shared, on] = [fileStore(newFolder()), vi.fn()];
  const store = { ...shared, [method]: vi.fn(shared[method]).mockImplementationOnce(never) };
  const { send, errors } = server({ on, store });
  expect([await passTimeUntil(send()), await send(), on.mock.calls.length]).toEqual([status, 200, 1]);
  expect(String(errors)).toContain(`did not answer ${method} within 5000 ms`);
});
