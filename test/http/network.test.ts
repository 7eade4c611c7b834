import { getEventListeners } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  ConnectionError,
  ResponseTooLargeError,
  SecurityApiClient,
  TimeoutError,
} from 'workspace-security-sdk';
import { operations } from '../support/operations.js';
import { failure, json, listening, onSockets, RESTART, times, USER, until } from '../support/setup.js';

const FAULTS = {
  'a reset': (response) => void response.socket.resetAndDestroy(),
  'a 503': (response) => json(response, {}, 503),
};
const cut = (response, status = 200) =>
  void response.writeHead(status, { 'content-length': 99 }).write('{', () => response.socket.end());

describe.each(Object.entries(FAULTS))('after %s', (_, fail) => {
  const failingOnce = (reply) => (_request, response, n) =>
    n === 1 ? fail(response) : json(response, reply);

  test('every read and idempotent write is sent again', async () => {
    const runs = operations('read', 'idempotent').map(async ({ name, call, reply, result }) => {
      const { client, calls } = await onSockets(failingOnce(reply));
      expect(await call(client), name).toEqual(result);
      expect(calls, name).toHaveLength(2);
    });
    await Promise.all(runs);
  });

  test.each(operations('unsafe'))(
    '$name is sent once, with an unknown outcome',
    async ({ name, call, reply }) => {
      const { client, calls } = await onSockets(failingOnce(reply));
      expect(await failure(call(client))).toMatchObject({ operation: name, outcome: 'unknown', attempts: 1 });
      expect(calls).toHaveLength(1);
    },
  );
});

test('retries stop at maxRetries, which a call can set for itself', async () => {
  const { client } = await onSockets((_, response) => json(response, {}, 500), { maxRetries: 2 });
  const errors = await Promise.all(
    [client.users.get('u1'), client.users.get('u1', { maxRetries: 0 })].map(failure),
  );
  expect(errors).toMatchObject([{ attempts: 3 }, { attempts: 1 }]);
  expect(errors[0]).not.toHaveProperty('outcome');
});

test('an unsafe write is sent again when its connection never opened', async () => {
  const closed = createServer();
  const baseUrl = await listening(closed);
  closed.close();
  const client = new SecurityApiClient({ baseUrl, accessToken: 'a-token', workspace: 'acme', maxRetries: 1 });
  const error = await failure(client.devices.performAction('d1', RESTART));
  expect(error).toBeInstanceOf(ConnectionError);
  expect(error).toMatchObject({ attempts: 2, outcome: 'not_applied', cause: { code: 'ECONNREFUSED' } });
});

test('a refused retry does not hide that the first attempt may have worked', async () => {
  const { client } = await onSockets((_, response, n) => json(response, {}, n === 1 ? 504 : 400));
  expect(await failure(client.users.update({ email: USER.email, protectedUser: true }))).toMatchObject({
    status: 400,
    outcome: 'unknown',
  });
});

test('when a body is cut, the status still says what happened', async () => {
  const { client } = await onSockets(({ path }, response) => cut(response, path.includes('bad') ? 400 : 200));
  expect(await failure(client.devices.performAction('d1', RESTART))).toMatchObject({
    code: 'connection',
    status: 200,
    outcome: 'applied',
  });
  expect(await failure(client.devices.performAction('bad', RESTART))).toMatchObject({
    code: 'bad_request',
    outcome: 'not_applied',
  });
  // Except here, where a 200 can say no.
  expect(await failure(client.devices.addLicense('d1'))).toMatchObject({ outcome: 'unknown' });
});

test.each([
  ['never starts', () => {}],
  ['stalls', (response) => response.write('{')],
  [
    'drips',
    (response) =>
      response.on(
        'close',
        clearInterval.bind(
          null,
          setInterval(() => response.write(' '), 10),
        ),
      ),
  ],
])('a reply that %s times out, and its socket is closed', async (_, answer) => {
  const { client, calls } = await onSockets((_request, response) => void answer(response), { maxRetries: 0 });
  expect(await failure(client.users.get('u1', { timeoutMs: 500 }))).toBeInstanceOf(TimeoutError);
  await until(() => calls[0].socket.destroyed);
});

test('a fetch that ignores its signal still times out', async () => {
  const fetch = () => new Promise(() => {});
  const { client } = await onSockets(() => USER, { fetch, timeoutMs: 20, maxRetries: 0 });
  expect(await failure(client.users.get('u1'))).toBeInstanceOf(TimeoutError);
});

describe('an abort', () => {
  test.each([
    ['a backoff', (response) => json(response, {}, 503, { 'retry-after': '600' }), 'retry'],
    ['the wait for headers', () => {}, 'request'],
    ['a body read', (response) => response.write('{'), 'request'],
  ])('in %s rejects with its own reason and frees the slot', async (_, first, type) => {
    const events = [];
    const options = { maxConcurrency: 1, timeoutMs: 600_000, onEvent: (event) => events.push(event.type) };
    const { client, calls } = await onSockets(
      (_request, response, n) => (n === 1 ? void first(response) : USER),
      options,
    );
    const controller = new AbortController();
    const aborted = failure(client.users.get('u1', { signal: controller.signal }));
    await until(() => calls[0] && events.includes(type));
    const reason = Symbol('not an error');
    controller.abort(reason);
    expect([await aborted, await client.users.get('u1')]).toEqual([reason, USER]);
  });

  test('in a 429 pause or in the queue rejects without sending', async () => {
    const controller = new AbortController();
    const onEvent = ({ type }) => type === 'retry' && setTimeout(() => controller.abort());
    const { client, calls } = await onSockets(
      (_, response) => json(response, {}, 429, { 'retry-after': '200' }),
      { maxConcurrency: 1, onEvent },
    );
    const errors = await Promise.all(
      times(3, () => failure(client.users.get('u1', { signal: controller.signal }))),
    );
    for (const error of errors) expect(error).toBe(controller.signal.reason);
    expect(calls).toHaveLength(1);
  });

  test('before the call sends nothing, not even the token request', async () => {
    const { client, tokenCalls } = await onSockets(() => USER);
    const signal = AbortSignal.abort(new TypeError('early'));
    expect(await failure(client.users.get('u1', { signal }))).toBe(signal.reason);
    expect(await failure(client.users.list({}, { signal }).toArray())).toBe(signal.reason);
    expect(tokenCalls).toEqual([]);
  });

  test('just after the reply does not hide an applied write', async () => {
    const controller = new AbortController();
    const onEvent = (event) =>
      event.type === 'response' && event.operation === 'users.add' && controller.abort();
    const { client } = await onSockets(() => ({ users: [USER] }), { onEvent });
    expect(await client.users.add([{ email: USER.email }], { signal: controller.signal })).toEqual({
      users: [USER],
    });
    expect(controller.signal.aborted).toBe(true);
  });

  test('signal that serves 10,000 calls holds one listener, then none', async () => {
    const { signal } = new AbortController();
    const fetch = async (url) => Response.json(url.endsWith('token') ? { access_token: 'a-token' } : USER);
    const { client } = await onSockets(() => USER, { fetch });
    const all = times(10_000, () => client.users.get('u1', { signal }));
    await all[0];
    expect(getEventListeners(signal, 'abort')).toHaveLength(1);
    await Promise.all(all);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});

describe('maxResponseBytes', () => {
  test('stops an endless body, and does not retry', async () => {
    const flood = (_, response) => {
      const more = () => response.write(' '.repeat(65_536), (error) => error || more());
      more();
    };
    const { client, calls } = await onSockets(flood, { maxResponseBytes: 200_000 });
    expect(await failure(client.users.get('u1'))).toBeInstanceOf(ResponseTooLargeError);
    await until(() => calls[0].socket.destroyed);
    expect(calls).toHaveLength(1);
  });

  test('counts bytes after decompression', async () => {
    const bomb = gzipSync(Buffer.alloc(20_000_000, ' '));
    const { client } = await onSockets(
      (_, response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb),
      { maxResponseBytes: 100_000 },
    );
    expect(bomb.length).toBeLessThan(100_000);
    expect(await failure(client.users.delete('u1'))).toMatchObject({
      code: 'response_too_large',
      outcome: 'applied',
    });
  });
});

test('a redirect is not followed, and the error names its target', async () => {
  const elsewhere = await onSockets(() => USER);
  const location = `${elsewhere.options.baseUrl}/login`;
  const { client } = await onSockets((_, response) =>
    response.writeHead(302, { location: `${location}?session=hidden` }).end(),
  );
  const error = await failure(client.users.get('u1'));
  expect(error).toMatchObject({
    code: 'api_error',
    status: 302,
    message: expect.stringContaining(location),
  });
  expect(error.message).not.toContain('hidden');
  expect(elsewhere.calls).toEqual([]);
});

test('a global fetch that is patched after the client was built is used', async () => {
  const { client, calls } = await onSockets(() => USER);
  await client.users.get('u1');
  vi.stubGlobal('fetch', async () => Response.json({ ...USER, id: 'patched' }));
  onTestFinished(() => vi.unstubAllGlobals());
  expect([(await client.users.get('u1')).id, calls.length]).toEqual(['patched', 1]);
});
