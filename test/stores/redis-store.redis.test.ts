import { inspect } from 'node:util';
import { createCluster, createSentinel } from 'redis';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { redisStore } from 'workspace-security-sdk/stores';
import { keysOf } from '../../src/state/store.js';
import { isDamagedEntry } from '../../src/state/unreadable-entry.js';
import { posixOnly } from '../support/platform.js';
import { connectRedis, REDIS_CLIENTS, startRedis, uniquePrefix } from '../support/redis.js';
import { droppingProxy } from '../support/redis-proxy.js';
import { failure, until } from '../support/setup.js';
import { storeContract } from './contract.js';
import { processContract } from './processes.js';

async function connect(...args) {
  const { redis, close } = await connectRedis(...args);
  onTestFinished(close);
  return redis;
}

describe.each(REDIS_CLIENTS)('with %s', (kind) => {
  async function open() {
    const keyPrefix = uniquePrefix();
    return { store: redisStore(await connect(kind, undefined, { keyPrefix })), place: { kind, keyPrefix } };
  }

  async function onOwnServer() {
    const server = await startRedis();
    onTestFinished(server.close);
    return { server, store: redisStore(await connect(kind, server.address)) };
  }

  storeContract(async () => (await open()).store);
  processContract(open);

  test("format 1 opens and is written, under the client's keyPrefix, and others are refused", async () => {
    const { store, place } = await open();
    const [plain, key] = [await connect(), `${place.keyPrefix}key`];
    await plain.set(key, '{"version":1,"value":{"done":true}}');
    expect(await store.get('key')).toEqual({ done: true });
    await store.set('key', [1]);
    expect(JSON.parse(await plain.get(key))).toEqual({ version: 1, writeId: expect.any(String), value: [1] });
    await plain.set(key, '{"version":2}');
    await expect(store.get('key')).rejects.toThrow('has format 2, and this release reads format 1');
    for (const text of ['text', '']) {
      await plain.set(key, text);
      expect(isDamagedEntry(await failure(store.get('key')))).toBe(true);
    }
  });

  test("an entry's lifetime starts again when the server's clock was set back", async () => {
    const { store, place } = await open();
    const [plain, key] = [await connect(), `${place.keyPrefix}key`];
    await store.set('key', 1, 60_000);
    await plain.pexpire(key, 3_660_000);
    expect(await store.get('key')).toBe(1);
    await until(async () => (await plain.pttl(key)) <= 60_000);
    expect(await store.get('key')).toBe(1);
  });

  test('a write that Redis refuses gives its reason, and not the value', async () => {
    const { server, store } = await onOwnServer();
    await (await connect('ioredis', server.address)).config('SET', 'maxmemory', '1');
    const error = await failure(store.set('key', 'token-1'));
    expect(error).toMatchObject({ code: 'connection', message: expect.stringContaining('OOM') });
    expect(inspect(error, { depth: null })).not.toContain('token-1');
  });

  test('a Redis that hangs is a timeout, and the store works again when it is back', async (context) => {
    posixOnly(context, 'SIGSTOP');
    const { server, store } = await onOwnServer();
    server.freeze();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const hung = failure(store.get('key'));
    vi.advanceTimersByTime(10_000);
    vi.useRealTimers();
    expect(await hung).toMatchObject({
      code: 'timeout',
      message: expect.stringContaining('GET within 10 s'),
    });
    server.thaw();
    await store.set('key', 1);
    await server.restart();
    await vi.waitFor(async () => expect(await store.get('key')).toBeUndefined(), 30_000);
  });
});

describe.each([
  ['ioredis-5', false],
  ['ioredis', false],
  ['ioredis', true],
])('with a keyPrefix on %s (enableAutoPipelining: %s)', (kind, enableAutoPipelining) => {
  const OLD = '{"version":1,"value":"old"}';
  const keyFor = (name) => `workspace-security-sdk:bulk:["${name}"]`;

  /** A server of its own, since the keys have no prefix. */
  async function open() {
    const server = await startRedis();
    onTestFinished(server.close);
    const storeAt = async (keyPrefix) => {
      const redis = await connect(kind, server.address, { keyPrefix, enableAutoPipelining });
      Object.freeze(redis.options);
      return redisStore(redis);
    };
    return { storeAt, plain: await connect('ioredis', server.address) };
  }

  test('entries without the prefix are taken over once, with their lifetimes, by each prefix', async () => {
    const { storeAt, plain } = await open();
    const [kept, brief, newer] = ['kept', 'brief', 'newer'].map(keyFor);
    await plain.mset(kept, OLD, newer, OLD, `a:${newer}`, '{"version":1,"writeId":"w","value":"new"}');
    await plain.set(brief, OLD, 'PX', 600_000);
    const store = await storeAt('a:');
    expect(await Promise.all([store.setIfAbsent(kept, 1), store.get(kept), store.get(newer)])).toEqual([
      false,
      'old',
      'new',
    ]);
    expect([await plain.pttl(`a:${kept}`), (await plain.pttl(`a:${brief}`)) > 0]).toEqual([-1, true]);
    const listed = [];
    for await (const key of keysOf(store, '')) listed.push(key);
    expect(listed.sort()).toEqual([brief, kept, newer]);

    await store.delete(kept);
    expect([await (await storeAt('a:')).get(kept), await (await storeAt('b:')).get(kept)]).toEqual([
      undefined,
      'old',
    ]);
  });

  test('the keys of a store with no prefix, and of another program, are left alone', async () => {
    const { storeAt, plain } = await open();
    const keys = ['theirs', 'a list'].map(keyFor);
    await redisStore(plain).set(keys[0], 'theirs');
    await plain.lpush(keys[1], 'theirs');
    const store = await storeAt('a:');
    for (const key of keys) expect(await store.get(key)).toBeUndefined();
    expect(await plain.exists(...keys)).toBe(2);
  });
});

test('a Redis user who may touch only the prefix can use the store', async () => {
  const server = await startRedis('--user', 'jobs', 'on', '>secret', '~jobs:*', '+@all');
  onTestFinished(server.close);
  await (await connect('ioredis', server.address)).set(
    'workspace-security-sdk:key',
    '{"version":1,"value":1}',
  );
  const options = { keyPrefix: 'jobs:', username: 'jobs', password: 'secret' };
  const store = redisStore(await connect('ioredis', server.address, options));
  expect([await store.get('key'), await store.setIfAbsent('key', 1)]).toEqual([undefined, true]);
});

test('a setIfAbsent whose reply is lost with its connection still says that it won', async () => {
  const server = await startRedis();
  onTestFinished(server.close);
  const proxy = await droppingProxy(server.address, /NX/);
  const store = redisStore(await connect('ioredis', proxy.url));
  expect([await store.setIfAbsent('key', 1), await store.setIfAbsent('key', 1)]).toEqual([true, false]);
  expect(proxy.hasDropped()).toBe(true);
});

test.each([
  ['nothing', () => undefined],
  ['a URL', () => 'redis://localhost'],
  ['a cluster of node-redis', () => createCluster({ rootNodes: [] })],
  ['a Sentinel of node-redis', () => createSentinel({ name: 'main', sentinelRootNodes: [] })],
])('%s is refused as a client', (_, make) => {
  expect(() => redisStore(make())).toThrow('redisStore: the client must be an ioredis client');
});

test('a client that was not awaited is refused as such', () => {
  expect(() => redisStore(Promise.resolve())).toThrow('await it first');
});
