import { setTimeout as sleep } from 'node:timers/promises';
import Keyv from 'keyv';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { AuthenticationError, SecurityApiClient } from 'workspace-security-sdk';
import { failure, json, onSockets, RESTART, times, USER, until } from '../support/setup.js';

afterEach(() => vi.useRealTimers());

const many = (client, count) => times(count, (n) => client.forWorkspace(`w${n}`).users.get('u1'));
const tokenOf = ({ headers }) => headers.authorization.replace('Bearer ', '');
const refusing = (isRefused) => (request, response) =>
  isRefused(tokenOf(request)) ? json(response, {}, 401) : USER;
const NO_CREDENTIALS = { clientId: undefined, clientSecret: undefined };

test('one token request serves 200 concurrent calls, and none is made before the first', async () => {
  const { client, calls, tokenCalls } = await onSockets(() => USER);
  client.users.list();
  await sleep(20);
  expect(tokenCalls).toEqual([]);
  await Promise.all(many(client, 200));
  expect([tokenCalls.length, new Set(calls.map(({ headers }) => headers.workspace)).size]).toEqual([1, 200]);
});

test('a revoked token is replaced once, and a late 401 leaves the new one alone', async () => {
  const { client, calls, tokenCalls } = await onSockets(async (request, response, n) => {
    if (n === 1) await until(() => calls.length > 210);
    return refusing((token) => token.startsWith('token-1'))(request, response);
  });
  await Promise.all(times(200, (n) => client.devices.performAction(`d${n}`, RESTART)));
  expect([tokenCalls.length, calls.length]).toEqual([2, 216]);
});

test.each([1, 200])('when every call answers 401, %i calls fail after one refresh', async (count) => {
  const { client, calls, tokenCalls } = await onSockets(refusing(() => true));
  for (const error of await Promise.all(many(client, count).map(failure)))
    expect(error).toBeInstanceOf(AuthenticationError);
  expect(tokenCalls).toHaveLength(2);
  expect(calls.length).toBeLessThanOrEqual(count * 2);
});

test('refused credentials fail every waiting call with one request, each under its own name', async () => {
  const { client, tokenCalls } = await onSockets(() => USER, {
    token: (_, response) => json(response, { title: 'No' }, 403),
  });
  const errors = await Promise.all([...many(client, 50), client.users.delete('u1')].map(failure));
  expect(tokenCalls).toHaveLength(1);
  expect(errors[7]).toMatchObject({
    code: 'authentication',
    workspace: 'w7',
    message: expect.stringContaining('audience'),
  });
  expect(errors[50]).toMatchObject({ operation: 'users.delete', outcome: 'not_applied' });
});

test.each([
  ['429', (response) => json(response, {}, 429, { 'x-rate-limit-retry-after-seconds': '0.05' })],
  ['503', (response) => json(response, {}, 503)],
  ['a hang', () => {}],
  ['a reset', (response) => response.socket.resetAndDestroy()],
])('the token request is retried after %s, even for an unsafe write', async (_, fail) => {
  const token = (_request, response, n) => (n === 1 ? fail(response) : { access_token: 'good-token' });
  const { client, calls } = await onSockets(() => ({}), { token, timeoutMs: 1000 });
  await client.devices.performAction('d1', RESTART);
  expect(calls.map(tokenOf)).toEqual(['good-token']);
});

test('a failed token request is not cached, and leaves a write not_applied', async () => {
  const token = (_, response, n) => (n <= 2 ? json(response, {}, 503) : { access_token: 'good-token' });
  const { client } = await onSockets(() => USER, { token, maxRetries: 1 });
  expect(await failure(client.users.delete('u1'))).toMatchObject({
    code: 'server_error',
    outcome: 'not_applied',
    attempts: 2,
  });
  expect(await client.users.get('u1')).toEqual(USER);
});

test("one caller's abort does not fail the others, and the last one's cancels the request", async () => {
  const replies = [];
  const { client, tokenCalls } = await onSockets(() => USER, {
    token: (_, response) => void replies.push(response),
  });
  const alone = new AbortController();
  const abandoned = failure(client.users.get('u1', { signal: alone.signal }));
  await until(() => replies[0]);
  alone.abort('gone');
  expect(await abandoned).toBe('gone');
  await until(() => tokenCalls[0].socket.destroyed);

  const first = new AbortController();
  const [leaver, stayer] = [
    failure(client.users.get('u1', { signal: first.signal })),
    client.users.get('u1'),
  ];
  await until(() => replies[1]);
  first.abort('gone');
  json(replies[1], { access_token: 'good-token' });
  expect([await leaver, await stayer, tokenCalls.length]).toEqual(['gone', USER, 2]);
});

describe.each([-5, 0, 5])('with the clock %i hours off', (hours) => {
  test.each([
    ['expires_in', { access_token: 'opaque', expires_in: 30 }, 30],
    ['expires_in as text', { access_token: 'opaque', expires_in: '30' }, 30],
    ['no field', { access_token: 'opaque' }, 3600],
    ['nothing', { access_token: 'opaque', expires_in: -1 }, 3600],
  ])(
    'a token whose lifetime comes from %s is kept, then renewed before it ends',
    async (_, reply, seconds) => {
      vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + hours * 3_600_000 });
      const { client, tokenCalls } = await onSockets(() => USER, { token: () => reply });
      const counts = [];
      for (const share of [0, 0.7, 0.25]) {
        vi.setSystemTime(Date.now() + share * seconds * 1000);
        await client.users.get('u1');
        counts.push(tokenCalls.length);
      }
      expect(counts).toEqual([1, 1, 2]);
    },
  );
});

test.each(['clientId', 'clientSecret'])('a refused %s that ends in a newline is named', async (option) => {
  const token = (_, response) => json(response, {}, 401);
  const { client } = await onSockets(() => USER, { token, [option]: 'from-a-file\n' });
  expect((await failure(client.users.get('u1'))).message).toContain(
    `${option} begins or ends with a newline`,
  );
});

describe('accessToken', () => {
  test('a string is used as it is, and not sent again after a 401', async () => {
    const { client, calls, tokenCalls } = await onSockets(
      refusing(() => true),
      { ...NO_CREDENTIALS, accessToken: 'mine' },
    );
    expect(await failure(client.users.get('u1'))).toBeInstanceOf(AuthenticationError);
    expect([calls.map(tokenOf), tokenCalls]).toEqual([['mine'], []]);
  });

  test('a function is asked again once after a 401', async () => {
    let asked = 0;
    const { client, calls } = await onSockets(
      refusing(() => true),
      { ...NO_CREDENTIALS, accessToken: async () => `t${++asked}` },
    );
    await failure(client.users.get('u1'));
    expect(calls.map(tokenOf)).toEqual(['t1', 't2']);
  });

  test.each([
    ['authentication', () => Promise.reject(new Error('vault is down'))],
    ['configuration', () => undefined],
    ['timeout', () => new Promise(() => {})],
  ])('a function that fails gives a %s error and frees its slot', async (code, accessToken) => {
    const { client } = await onSockets(() => USER, {
      ...NO_CREDENTIALS,
      accessToken,
      timeoutMs: 50,
      maxConcurrency: 1,
    });
    expect(await Promise.all(many(client, 2).map(failure))).toMatchObject([{ code }, { code }]);
  });
});

describe('tokenStore', () => {
  const another = (options, changes = {}) =>
    new SecurityApiClient({ ...options, ...changes }).users.get('u1');

  test('clients share a token through Keyv, but not across hosts, audiences or client ids', async () => {
    const tokenStore = new Keyv();
    const here = await onSockets(() => USER, { tokenStore, audience: 'same' });
    const there = await onSockets(() => USER, { tokenStore, audience: 'same' });
    await another(here.options);
    await another(here.options);
    expect(here.tokenCalls).toHaveLength(1);
    await another(there.options);
    await another(here.options, { audience: 'other' });
    await another(here.options, { clientId: 'other' });
    expect([here.tokenCalls.length, there.tokenCalls.length]).toEqual([3, 1]);
  });

  const keyOf = ({ baseUrl }) => `workspace-security-sdk:token:["${baseUrl}","${baseUrl}","client-id"]`;

  test('a client with the right id and a wrong secret gets no token, even from a copied entry', async () => {
    const tokenStore = new Map();
    const token = (_, response, n) => (n === 1 ? { access_token: 'good-token' } : json(response, {}, 401));
    const { options, calls } = await onSockets(() => USER, { tokenStore, token });
    await another(options);
    const [entry] = tokenStore.values();
    for (const store of [tokenStore, holding(entry)]) {
      const error = await failure(another(options, { clientSecret: 'wrong', tokenStore: store }));
      expect(error).toBeInstanceOf(AuthenticationError);
    }
    await another(options);
    expect(calls.map(tokenOf)).toEqual(['good-token', 'good-token']);
  });

  test('two secrets for one id keep a token each, and the store shows neither token nor secret', async () => {
    const tokenStore = new Map();
    const { options, calls } = await onSockets(() => USER, { tokenStore });
    for (const clientSecret of ['old-secret', 'new-secret', 'old-secret', 'new-secret'])
      await another(options, { clientSecret });
    expect(calls.map(tokenOf)).toEqual([1, 2, 1, 2].map((n) => `token-${n}-a1b2c3`));
    const parts = [...tokenStore.values()].flatMap(({ jwe }) => jwe.split('.'));
    const decoded = parts.map((part) => Buffer.from(part, 'base64url').toString('latin1'));
    expect(JSON.stringify([...tokenStore, decoded])).not.toMatch(/a1b2c3|old-secret|new-secret/);
  });

  test('an entry of format 1 is removed, and its token is not used', async () => {
    const tokenStore = new Map();
    const { options, calls } = await onSockets(() => USER, { tokenStore });
    tokenStore.set(keyOf(options), { version: 1, accessToken: 'stored-earlier', renewAt: 4102444800000 });
    await another(options);
    expect([calls.map(tokenOf), [...tokenStore.values()]]).toEqual([
      ['token-1-a1b2c3'],
      [{ version: 2, jwe: expect.any(String) }],
    ]);
  });

  test('an entry of format 2 opens', async () => {
    const baseUrl = 'https://api.invalid';
    const tokenStore = new Map([
      [
        `${keyOf({ baseUrl })}:Xopnd1egk7eykbxA`,
        {
          version: 2,
          jwe: 'eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIn0..YXIUz8B7z9CesBij.OeYbKfbN58w0c6tiCz0NRs0cqgZiJpIiMeBTsq_bzK3dO3RYKM1gsiTwRIzhSLZH1zdxeTk8.QP166IkgvyakL5A2V0xX6A',
        },
      ],
    ]);
    const fetch = vi.fn(async () => Response.json(USER));
    await another({
      baseUrl,
      clientId: 'client-id',
      clientSecret: 'a-secret',
      workspace: 'acme',
      tokenStore,
      fetch,
    });
    expect(fetch.mock.calls.map(([, init]) => tokenOf(init))).toEqual(['stored-token']);
  });

  test.each([
    ['has expired', 86_400_000, () => false],
    ['is revoked', 0, (token) => token.startsWith('token-1')],
  ])('a token that %s and cannot be deleted costs one token request', async (_, laterMs, isRevoked) => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const tokenStore = new Map();
    const { options, calls, tokenCalls } = await onSockets(
      (request, response, n) => (n === 1 ? USER : refusing(isRevoked)(request, response)),
      { tokenStore },
    );
    await another(options);
    vi.setSystemTime(Date.now() + laterMs);
    await another(options, { tokenStore: holding(...tokenStore.values()) });
    expect([tokenCalls.length, tokenOf(calls.at(-1))]).toEqual([2, 'token-2-a1b2c3']);
  });

  const fail = () => {
    throw new Error('down');
  };
  const holding = (entry) => ({ get: () => entry, set() {}, delete() {} });
  test.each([
    ['throws', { get: fail, set: fail, delete: fail }],
    ['rejects', { get: async () => fail(), set: async () => fail(), delete: async () => fail() }],
    ['hangs', { ...holding(), get: () => new Promise(() => {}), set: () => new Promise(() => {}) }],
    ['holds text', holding('rubbish')],
    ['holds a later format', holding({ version: 3 })],
    ['holds a damaged entry', holding({ version: 2, jwe: 'a.b.c.d.e' })],
    ['holds a token in clear', holding({ version: 1, accessToken: 'planted', renewAt: 4102444800000 })],
  ])('a store that %s costs one token request, not the call', async (_, tokenStore) => {
    const { client, tokenCalls } = await onSockets(() => USER, { tokenStore });
    expect(await client.users.get('u1')).toEqual(USER);
    expect(tokenCalls).toHaveLength(1);
  });

  test.each([
    [1, 2],
    [2, 3],
  ])(
    "when %i tokens are revoked, another process's is tried before a new one",
    async (revokedCount, issued) => {
      let revoked = 0;
      const { client, options, tokenCalls } = await onSockets(
        refusing((token) => Number(token.split('-')[1]) <= revoked),
        { tokenStore: new Keyv() },
      );
      await client.users.get('u1');
      revoked = 1;
      await another(options);
      revoked = revokedCount;
      expect(await client.users.get('u1')).toEqual(USER);
      expect(tokenCalls).toHaveLength(issued);
    },
  );
});
