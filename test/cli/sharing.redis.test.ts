import { once } from 'node:events';
import { createServer } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { redisStore } from 'workspace-security-sdk/stores';
import { connectRedis as connectCommand, withPrefix } from '../../src/cli/redis.js';
import { keysOf } from '../../src/state/store.js';
import { connectRedis, startRedis } from '../support/redis.js';
import { droppingProxy } from '../support/redis-proxy.js';
import { command, tenant } from './support.js';

const SCAN = 'devices malwareScan start --all --apply --job nightly --rate-limit 1000/s';

async function ownRedis(...settings) {
  const server = await startRedis(...settings);
  const { redis, close } = await connectRedis('ioredis', server.address);
  onTestFinished(() => server.close().finally(close));
  return { ...server, redis };
}

test('runs that share Redis do each device once, share a rate limit, and keep tenants apart', async () => {
  const { address, redis } = await ownRedis();
  const [ours, theirs] = [await tenant(), await tenant()];
  const runs = await Promise.all([
    command(`${SCAN} --redis ${address}`, ours),
    command(SCAN, { env: { ...ours.env, WORKSPACE_SECURITY_REDIS_URL: address } }),
  ]);
  runs.push(await command(`${SCAN} --redis ${address}`, theirs));
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(new Set([...ours.actionCounts(), ...theirs.actionCounts()])).toEqual(new Set([1]));
  expect(await redis.keys('*:limit:*')).not.toEqual([]);
});

test('a wrong password, or a server that is away, is one line without the URL', async () => {
  const { address, redis, stop } = await ownRedis();
  const { env, mock } = await tenant();
  const attempt = (password) =>
    command(SCAN, { env: { ...env, WORKSPACE_SECURITY_REDIS_URL: `${address}?password=${password}` } });
  const refusal = (reason) => ({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(new RegExp(`^(?!.*(hunter2|right|socket)).*${reason}.*\n$`)),
  });
  await redis.config('SET', 'requirepass', 'right');
  expect(await attempt('hunter2')).toEqual(refusal('WRONGPASS.*percent-encoding'));
  expect(mock.requests).toEqual([]);
  expect((await attempt('right')).code).toBe(0);
  await stop();
  expect(await attempt('right')).toEqual(refusal('ECONNREFUSED'));
});

test.each(['pa#ss', '12#ss', '12/ss', '12?ss', '100%'])(
  'the bare password %s is refused, with the cure',
  async (password) => {
    const { env } = await tenant();
    const url = `redis://localhost:${password}@127.0.0.1:1`;
    const { code, stderr } = await command(SCAN, { env: { ...env, WORKSPACE_SECURITY_REDIS_URL: url } });
    expect([code, stderr]).toEqual([2, expect.stringContaining('percent-encoding')]);
    expect(stderr).not.toContain(password);
  },
);

test.each([
  ['its lease', /"run".*NX/s],
  ['a device', /journal.*entries.*NX/s],
])('a connection that drops as a run claims %s costs nothing', async (_, request) => {
  const proxy = await droppingProxy((await ownRedis()).address, request);
  const ours = await tenant();
  const { code } = await command(`${SCAN} --redis ${proxy.url}`, ours);
  expect([code, proxy.hasDropped(), new Set(ours.actionCounts())]).toEqual([0, true, new Set([1])]);
});

test.each([
  ['--appendonly yes', []],
  ['--appendonly no', ['appendonly yes']],
  ['--appendonly yes --maxmemory-policy allkeys-lru', ['noeviction']],
])('a server with %s has the warnings %j', async (settings, cures) => {
  const { warnings, close } = await connectCommand((await ownRedis(...settings.split(' '))).address);
  close();
  expect(warnings).toEqual(cures.map((cure) => expect.stringContaining(cure)));
});

test('the warnings come before a change or an export, and not before a plan or a lookup', async () => {
  const { address } = await ownRedis('--appendonly', 'no');
  const ours = await tenant();
  const plan = ours.file('plan.json', '');
  const roster = `roster ${ours.file('staff.csv', 'email\nnew@customer-1.example\n')} --customer customer-1`;
  const warned = [];
  for (const line of [
    'customers',
    `${roster} --max-unprotect-percent 100 --save ${plan}`,
    `apply ${plan}`,
    SCAN,
    'export audit-logs --job siem',
  ]) {
    const { code, stderr } = await command(`${line} --redis ${address}`, ours);
    warned.push([code, /^Warning.*appendonly/.test(stderr)]);
  }
  expect(warned).toEqual([false, false, true, true, true].map((isWarned) => [0, isWarned]));
});

test('a node of a cluster is named as such, and nothing is sent', async () => {
  const { address } = await ownRedis('--cluster-enabled', 'yes', ...(await loopbackPorts()));
  const ours = await tenant();
  const { code, stderr } = await command(`${SCAN} --redis ${address}`, ours);
  expect([code, ours.writes()]).toEqual([1, []]);
  expect(stderr).toMatch(/cluster.*single/);
});

/** A node of a cluster will not start on a socket file alone. */
async function loopbackPorts() {
  const servers = [createServer().listen(0, '127.0.0.1'), createServer().listen(0, '127.0.0.1')];
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const [port, busPort] = servers.map((server) => String(server.address().port));
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ['--bind', '127.0.0.1', '--port', port, '--cluster-port', busPort];
}

test('a rediss:// URL sends its host as the TLS server name', async () => {
  const names = [];
  const SNICallback = (name, done) => {
    names.push(name);
    done(new Error('no certificate'));
  };
  const server = createServer({ SNICallback }).listen(0, 'localhost');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  await expect(connectCommand(`rediss://localhost:${server.address().port}`)).rejects.toThrow();
  expect(names).toEqual(['localhost']);
});

test("a tenant's keys are listed without its prefix, and without another tenant's", async () => {
  const store = redisStore((await ownRedis()).redis);
  for (const key of ['ours:job:1', 'ours:name', 'theirs:job:2']) await store.set(key, true);
  const keys = [];
  for await (const key of keysOf(withPrefix(store, 'ours:'), 'job:')) keys.push(key);
  expect(keys).toEqual(['job:1']);
});
