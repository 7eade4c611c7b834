import dns from 'node:dns';
import { createServer } from 'node:http';
import { fetch, ProxyAgent } from 'undici';
import { beforeEach, expect, test, vi } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { naming } from '../support/naming.js';
import { failure, listening } from '../support/setup.js';
import { companyNetwork, HOST, ROOT } from './company-network.js';
import { tenant, utf16 } from './support.js';

const SCAN = 'devices malwareScan start --all --apply';
const answer =
  (status, headers = '') =>
  (socket) =>
    socket.end(`HTTP/1.1 ${status} No\r\n${headers}\r\n`);

// Every name leads to loopback, so a direct connection works too, and no resolver is asked.
beforeEach(() => {
  vi.spyOn(dns, 'lookup').mockImplementation((_name, options, done = options) =>
    process.nextTick(done, null, options.all ? [{ address: '127.0.0.1', family: 4 }] : '127.0.0.1', 4),
  );
});

test.each([
  ['HTTPS_PROXY', 'http://'],
  ['https_proxy', ''],
  ['Http_Proxy', 'HTTP://'],
])('%s with the scheme "%s" carries every request, the token\'s too', async (variable, scheme) => {
  const { run, proxy, address, port, mock } = await companyNetwork();
  expect(await run('whoami', { [variable]: scheme + address })).toMatchObject({ code: 0, stderr: '' });
  expect(mock.requests[0].operation).toBe('auth.token');
  expect(proxy.tunnels).toEqual(mock.requests.map(() => ({ to: `${HOST}:${port}`, login: '' })));
});

test("a proxy that speaks TLS is trusted by the company's authority too", async () => {
  const { run, proxy, tlsAddress } = await companyNetwork();
  const { code } = await run('whoami', { HTTPS_PROXY: `https://${tlsAddress}` });
  expect([code, proxy.tunnels.length > 0]).toEqual([0, true]);
});

test.each([
  ['*', false],
  ['other.example, .Tenant.invalid', false],
  ['other.example;*.tenant.invalid', false],
  ['tenant.invalid', false],
  [`${HOST}:PORT`, false],
  [`${HOST}:1`, true],
  ['ant.invalid,', true],
])('with NO_PROXY=%s, use of the proxy is %s', async (list, isUsed) => {
  const { run, proxy, address, port } = await companyNetwork();
  const { code } = await run('whoami', { HTTPS_PROXY: address, no_proxy: list.replace('PORT', port) });
  expect([code, proxy.tunnels.length > 0]).toEqual([0, isUsed]);
});

test('loopback is reached directly, with or without TLS', async () => {
  const { run, proxy, address, port } = await companyNetwork();
  const proxies = { HTTPS_PROXY: address, HTTP_PROXY: address };
  const runs = [
    await run('whoami', { ...proxies, SECURITY_API_BASE_URL: `https://localhost:${port}` }),
    await run('whoami', { ...proxies, ...(await tenant()).env, SECURITY_API_AUDIENCE: '' }),
  ];
  expect([runs.map(({ code }) => code), proxy.tunnels]).toEqual([[0, 0], []]);
});

test("each env file has its own proxy or none, whatever the shell's spelling", async () => {
  const [shell, own, none] = [await companyNetwork(), await companyNetwork(), await companyNetwork()];
  const files = [
    shell.envFile('a.env'),
    own.envFile('b.env', { HTTPS_PROXY: own.address }),
    none.envFile('c.env', { HTTPS_PROXY: '' }),
  ];
  const env = { https_proxy: shell.address, http_proxy: shell.address };
  const { code } = await shell.cli(['whoami', ...files.flatMap((file) => ['-e', file])], { env });
  const reached = ({ proxy }) => [...new Set(proxy.tunnels.map(({ to }) => to))];
  expect([code, reached(shell), reached(own)]).toEqual([
    0,
    [`${HOST}:${shell.port}`],
    [`${HOST}:${own.port}`],
  ]);
});

test.each([
  ['CORP%5Cann:hunter%40%232', 'CORP\\ann:hunter@#2'],
  ['CORP\\ann:12#hunter/@ 100%', 'CORP\\ann:12#hunter/@ 100%'],
])('the login %s is sent once, and its refusal names the proxy and no password', async (written, login) => {
  const { run, proxy, address } = await companyNetwork();
  proxy.refuse = answer(407, 'Proxy-Authenticate: Basic\r\n');
  const { code, stdout, stderr } = await run('customers --verbose', { HTTPS_PROXY: `${written}@${address}` });
  expect([code, proxy.tunnels.map((tunnel) => tunnel.login)]).toEqual([1, [login]]);
  expect(stderr).toMatch(naming(`proxy ${address} HTTPS_PROXY 407 password`));
  expect(stdout + stderr).not.toMatch(/hunter|CORP|SECURITY_API/);
});

test.each([
  ['407 Basic', answer(407, 'Proxy-Authenticate: NTLM\r\n'), 1],
  ['403 allow', answer(403), 1],
  ['502', answer(502), 4],
  ['reached', (socket) => socket.end(), 4],
])('a proxy that does not let the command through is named, with "%s"', async (facts, refuse, tries) => {
  const { run, proxy, address } = await companyNetwork();
  proxy.refuse = refuse;
  const { code, stderr } = await run('whoami', { HTTPS_PROXY: address });
  expect([code, proxy.tunnels.length]).toEqual([1, tries]);
  expect(stderr).toMatch(naming(`proxy ${address} ${facts}`));
});

test('a proxy that is not there is named', async () => {
  const { run } = await companyNetwork();
  const closed = createServer();
  const { host } = new URL(await listening(closed));
  closed.close();
  const { code, stderr } = await run('whoami', { HTTP_PROXY: `http://ann:hunter2@${host}` });
  expect([code, stderr]).toEqual([1, expect.stringMatching(naming(`proxy ${host} HTTP_PROXY ECONNREFUSED`))]);
  expect(stderr).not.toContain('hunter2');
});

test('a write that the proxy refuses is not uncertain, and the next run makes it', async () => {
  const { run, proxy, address, mock, actionCounts } = await companyNetwork({ customers: 1 });
  const refuse = answer(407);
  proxy.refuse = (socket) =>
    mock.requests.some(({ operation }) => operation === 'devices.list') && refuse(socket);
  const line = `${SCAN.replace('--all', '--customer customer-1')} --format json`;
  const { code, stdout } = await run(line, { HTTPS_PROXY: address });
  expect([code, stdout.includes('"failed"'), stdout.includes('uncertain')]).toEqual([1, true, false]);
  proxy.refuse = () => undefined;
  expect((await run(`${line} --resume`, { HTTPS_PROXY: address })).code).toBe(0);
  expect(new Set(actionCounts())).toEqual(new Set([1]));
});

test.each([
  'socks5://ann:hunter2@proxy:1080',
  'http://wpad/proxy.pac',
  'http=a:80;https=b:80',
  'ann:hunter2',
])('the proxy %s is a wrong call, and is not quoted', async (value) => {
  const { code, stderr } = await (await companyNetwork()).run('whoami', { HTTPS_PROXY: value });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^(?!.*hunter2)HTTPS_PROXY .*\n$/)]);
});

test.each([
  ['DER', ROOT.der],
  ['PEM in UTF-16, after a comment', utf16(`Our root\n${ROOT.pem}`)],
])("an env file's certificate authority may be %s, and start with ~", async (_, content) => {
  const { cli, file, folder, envFile } = await companyNetwork();
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, folder);
  file('root.cer', content);
  const named = envFile('a.env', { NODE_EXTRA_CA_CERTS: '~/root.cer' });
  expect(await cli(['whoami', '-e', named])).toMatchObject({ code: 0, stderr: '' });
});

test.each([false, true])(
  'an untrusted certificate is tried once, with the cure (proxy: %s)',
  async (hasProxy) => {
    const { run, address, mock } = await companyNetwork();
    const { code, stderr } = await run('whoami --verbose', {
      NODE_EXTRA_CA_CERTS: '',
      HTTPS_PROXY: hasProxy ? address : '',
    });
    expect([code, stderr.match(/^POST/gm), mock.requests]).toEqual([1, ['POST'], []]);
    expect(stderr).toMatch(naming('certificate NODE_EXTRA_CA_CERTS'));
  },
);

test('a certificate file that is missing, or holds none, is named', async () => {
  const { run, file } = await companyNetwork();
  for (const path of [`${file('root.p7b', 'something else')}.gone`, file('root.p7b', 'something else')]) {
    const { code, stderr } = await run('whoami', { NODE_EXTRA_CA_CERTS: path });
    expect([code, stderr.split('\n')[0]]).toEqual([1, expect.stringContaining(path)]);
  }
});

test("a client in code names the 407 of undici's own ProxyAgent, and does not retry", async () => {
  const { env, proxy, address } = await companyNetwork();
  proxy.refuse = answer(407);
  const dispatcher = new ProxyAgent(`http://${address}`);
  const client = SecurityApiClient.fromEnv(
    { fetch: (url, init) => fetch(url, { ...init, dispatcher }) },
    env,
  );
  expect(await failure(client.workspaces.get())).toMatchObject({
    code: 'connection',
    attempts: 1,
    message: expect.stringMatching(naming('proxy 407 password')),
  });
});

test('a refusal in the middle of a job over many customers is not waited out as an outage', async () => {
  const { run, proxy, address, mock } = await companyNetwork({ customers: 60 });
  const refuse = answer(407);
  proxy.refuse = (socket) =>
    mock.requests.some(({ operation }) => operation === 'users.list') && refuse(socket);
  const { code, stderr } = await run('list users --all', { HTTPS_PROXY: address });
  expect([code, stderr]).toEqual([1, expect.stringMatching(naming('proxy 407'))]);
});
