import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import express from 'express';
import Fastify from 'fastify';
import { Hono } from 'hono';
import Keyv from 'keyv';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createWebhookHandler, signWebhook, toNodeHandler } from 'workspace-security-sdk/webhooks';
import { oncePerId } from '../../src/webhooks/once.js';
import { listening } from '../support/setup.js';

const secret = 'hook-secret';
const MIB = 1024 * 1024;
const delivery = async (fields = {}) => ({
  method: 'POST',
  ...(await signWebhook({ secret, type: 'workspace-created', ...fields })),
});
const statusOf = async (handler, init) => (await handler(new Request('http://localhost/', init))).status;
const inExpress =
  (...parsers) =>
  (handler) =>
    express().all('/', ...parsers, toNodeHandler(handler));

const inFastify = (prepare) => async (handler) => {
  const app = Fastify({ bodyLimit: 5 * MIB });
  prepare?.(app);
  await app.all('/', toNodeHandler(handler)).ready();
  return app.routing;
};

describe.each([
  ['node:http', toNodeHandler],
  ['Express', inExpress()],
  ['Express after express.json()', inExpress(express.json({ limit: '5mb' }))],
  ['Express after express.raw()', inExpress(express.raw({ type: '*/*', limit: '5mb' }))],
  ['Fastify, after its own JSON parser', inFastify()],
  [
    'Fastify with a parser that reads nothing',
    inFastify((app) => app.addContentTypeParser('application/json', async () => {})),
  ],
  [
    'Hono',
    (handler) =>
      getRequestListener(new Hono().all('/', (c) => handler(c.req.raw)).fetch, {
        overrideGlobalObjects: false,
      }),
  ],
])('in %s', (name, mount) => {
  const receiver = async (on) =>
    listening(createServer(await mount(createWebhookHandler({ secret, on, onError() {} }))));

  test('each request gets its status, and only a good one runs', async () => {
    const on = vi.fn();
    const url = await receiver(on);
    const good = await delivery({ data: { name: 'é' } });
    const inits = [
      good,
      await delivery({ secret: 'wrong' }),
      { ...good, body: '{"id":"other","type":"t"}' },
      { ...good, body: '{}' },
      { ...good, body: '{' },
      { method: 'PUT' },
    ];
    const responses = await Promise.all(inits.map((init) => fetch(url, init)));
    expect(responses.map(({ status }) => status)).toEqual([200, 401, 401, 400, 400, 405]);
    expect(responses[5].headers.get('allow')).toBe('POST');
    expect(on.mock.calls).toEqual([[JSON.parse(good.body)]]);
  });

  test('a throw is a 500, the redelivery runs, and a third copy does not', async () => {
    const on = vi.fn().mockRejectedValueOnce(new Error('database password is wrong'));
    const [url, init] = [await receiver(on), await delivery()];
    const first = await fetch(url, init);
    expect([first.status, await first.text()]).toEqual([500, 'The handler failed']);
    expect([(await fetch(url, init)).status, (await fetch(url, init)).status, on.mock.calls.length]).toEqual([
      200, 200, 2,
    ]);
  });

  test('a body past 1 MiB is a 413, before its end unless a parser has read it', async () => {
    const { headers, body } = await delivery({ data: 'x'.repeat(MIB) });
    const request = httpRequest(await receiver(vi.fn()), { method: 'POST', headers }).on('error', () => {});
    request.write(body);
    if (name.includes('after')) request.end();
    const [response] = await once(request, 'response');
    request.destroy();
    expect(response.statusCode).toBe(413);
  });
});

test('exactly 1 MiB passes, and an endless body is not read on', async () => {
  const handler = createWebhookHandler({ secret, on() {} });
  const init = await delivery();
  expect(await statusOf(handler, { ...init, body: init.body.padEnd(MIB) })).toBe(200);
  let pulled = 0;
  const body = new ReadableStream({
    pull: (controller) => ++pulled && controller.enqueue(new Uint8Array(MIB / 4)),
  });
  expect(await statusOf(handler, { ...init, body, duplex: 'half' })).toBe(413);
  expect(pulled).toBeLessThanOrEqual(6);
});

test.each([
  [200, () => sleep(50)],
  [500, () => sleep(50).then(() => Promise.reject(new Error('no')))],
])('two copies that arrive together share one run, and both get %i', async (status, work) => {
  const on = vi.fn(work);
  const [handler, init] = [createWebhookHandler({ secret, on, onError() {} }), await delivery()];
  expect(await Promise.all([statusOf(handler, init), statusOf(handler, init)])).toEqual([status, status]);
  expect(on).toHaveBeenCalledTimes(1);
});

test('events go to the listener of their type, or else to *', async () => {
  const heard = [];
  const handler = createWebhookHandler({
    secret,
    on: { 'workspace-created': () => heard.push('own'), '*': ({ type }) => heard.push(type) },
  });
  for (const type of ['workspace-created', 'subscription-updated', 'constructor'])
    await statusOf(handler, await delivery({ type }));
  expect(heard).toEqual(['own', 'subscription-updated', 'constructor']);
  expect(await statusOf(createWebhookHandler({ secret, on: {} }), await delivery())).toBe(200);
});

test('servers that share a Keyv run a delivery once, and formats 1 and 2 of its entry open', async () => {
  const [on, store] = [vi.fn(), new Keyv()];
  await store.set('workspace-security-sdk:webhook:first', { version: 1 });
  await store.set('workspace-security-sdk:webhook-handled:715000b2b821fda21969eecf:second', { version: 2 });
  for (const id of ['new', 'new', 'first', 'second'])
    expect(await statusOf(createWebhookHandler({ secret, on, store }), await delivery({ id }))).toBe(200);
  expect(on.mock.calls).toMatchObject([[{ id: 'new' }]]);
});

test.each([
  // The secrets of the first handler and of the second. Each gets a copy that is signed with its first.
  [['a'], ['b'], 2],
  [['old'], ['new', 'old'], 1],
  [['old', 'new'], ['new'], 1],
  [['old', 'new'], ['new', 'old'], 1],
])('on one store, handlers for %j and %j run one event id %i times', async (first, second, runs) => {
  const [on, store] = [vi.fn(), new Map()];
  for (const secrets of [first, second]) {
    const init = await delivery({ id: 'event-1', secret: secrets[0] });
    expect(await statusOf(createWebhookHandler({ secret: secrets, on, store }), init)).toBe(200);
  }
  expect(on).toHaveBeenCalledTimes(runs);
});

test.each([
  ['get', 500, 0],
  ['set', 200, 1],
])('a store whose %s fails gives %i, and never a second run', async (method, status, runs) => {
  const [on, onError] = [vi.fn(), vi.fn()];
  const store = { get() {}, set() {}, [method]: () => Promise.reject('down') };
  const [handler, init] = [createWebhookHandler({ secret, on, store, onError }), await delivery()];
  expect([await statusOf(handler, init), await statusOf(handler, init), on.mock.calls.length]).toEqual([
    status,
    status,
    runs,
  ]);
  expect(onError).toHaveBeenCalledWith('down');
});

test("Node's own request is refused with the way to adapt it", async () => {
  await expect(createWebhookHandler({ secret, on() {} })({ method: 'POST', headers: {} })).rejects.toThrow(
    'toNodeHandler',
  );
});

test('a body that is cut short is a 400, and one that was read before is a 500 with the cure', async () => {
  const [onError, init] = [vi.fn(), await delivery()];
  const handler = createWebhookHandler({ secret, on() {}, onError });
  const body = new ReadableStream({ pull: (controller) => controller.error(new Error('reset')) });
  expect(await statusOf(handler, { ...init, body, duplex: 'half' })).toBe(400);
  const request = new Request('http://localhost/', init);
  await request.text();
  expect((await handler(request)).status).toBe(500);
  expect(onError.mock.calls).toMatchObject([
    [{ reason: 'bad_body' }],
    [{ message: expect.stringContaining('clone') }],
  ]);
});

test("Fastify's inject works, and its raw request is refused with the cure", async () => {
  const onError = vi.fn();
  const receive = toNodeHandler(createWebhookHandler({ secret, on() {}, onError }));
  const app = Fastify()
    .post('/hook', receive)
    .post('/raw', (request, reply) => receive(request.raw, reply.raw));
  const answer = await app.inject({ url: '/hook', ...(await delivery()) });
  expect([answer.statusCode, answer.body]).toEqual([200, 'OK']);
  await app.inject({ url: '/raw', ...(await delivery()) });
  expect(onError.mock.calls).toMatchObject([[{ message: expect.stringMatching(/\braw\b/) }]]);
});

test.each([`${secret}\n`, `${secret}\r\n`, `\ufeff${secret}`])(
  'the secret %j is logged as the cause, for real deliveries alone',
  async (padded) => {
    const log = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    const handler = createWebhookHandler({ secret: ['older', padded], on() {} });
    expect(await statusOf(handler, await delivery({ secret: padded }))).toBe(200);
    expect(await statusOf(handler, await delivery({ secret: 'wrong' }))).toBe(401);
    expect(log).not.toHaveBeenCalled();
    expect(await statusOf(handler, await delivery())).toBe(401);
    const [[, error]] = log.mock.calls;
    expect(error).toMatchObject({ name: 'WebhookVerificationError', reason: 'bad_signature' });
    expect(error.message).toMatch(/newline.*secret\.trim\(\)/);
    expect(error.message).not.toContain(secret);
  },
);

// Not through the handler: signing and checking 10,000 deliveries is slow on a busy machine.
test('memory holds the last 10,000 ids', async () => {
  const ran = [];
  const runOnce = oncePerId({ secrets: [secret], timeoutMs: 60_000, report() {} });
  const send = (n) => runOnce(`event-${n}`, () => ran.push(n));
  for (let n = 0; n <= 10_000; n++) await send(n);
  await send(1);
  await send(0);
  expect(ran.slice(10_000)).toEqual([10_000, 0]);
});

test.each([
  [{ secret: undefined }, 'secret must be'],
  [{ on: { protectedUsersAdded() {} } }, 'unknown key protectedUsersAdded'],
  [{ timeoutMs: Number.POSITIVE_INFINITY }, 'timeoutMs must be'],
  [{ store: {} }, 'store must have get and set'],
])('%j is refused when the handler is made', (changes, text) => {
  expect(() => createWebhookHandler({ secret, on() {}, ...changes })).toThrow(text);
});
