import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createWebhookHandler, toNodeHandler } from 'workspace-security-sdk/webhooks';
import { listening } from '../support/setup.js';
import { command, tempFolder } from './support.js';

const SECRET = 'the-hook-secret';
const env = { SECURITY_API_WEBHOOK_SECRET: SECRET };

async function receiver(answer) {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    answer(request, response);
  });
  return { paths, url: `${await listening(server)}/hidden-path?key=hidden-key` };
}

async function send(url, { type = 'workspace-created', flags = [], ...host } = {}) {
  const line = ['webhook', 'send', type, '--url', url, '--format', 'json', ...flags];
  const result = await command(line, { env, ...host });
  expect(result.stdout + result.stderr).not.toMatch(/hidden|hook-secret/);
  return result;
}

test("the package's own handler accepts the event, with the secret from the shell or an env file", async () => {
  const events = [];
  const handler = createWebhookHandler({ secret: SECRET, on: (event) => void events.push(event) });
  const { url, paths } = await receiver(toNodeHandler(handler));
  const file = join(tempFolder(), 'hook.env');
  writeFileSync(file, `SECURITY_API_WEBHOOK_SECRET=${SECRET}`);

  for (const [n, host] of [{}, { env: {}, flags: ['-e', file] }].entries()) {
    const { code, stdout } = await send(url, host);
    expect([code, JSON.parse(stdout)]).toMatchObject([0, [{ id: events[n].id, type: 'workspace-created' }]]);
    expect([events[n].data, paths[n]]).toEqual([{}, '/hidden-path?key=hidden-key']);
  }

  const refused = await send(url, { env: { SECURITY_API_WEBHOOK_SECRET: 'another' } });
  expect([refused.code, events.length]).toEqual([1, 2]);
  expect(refused.stderr).toMatch(/401.*SECURITY_API_WEBHOOK_SECRET/);
});

test.each([307, 404, 500])('a %i is a failure, and nothing more is sent', async (status) => {
  const { url, paths } = await receiver((_, response) =>
    response.writeHead(status, { location: '/next' }).end(),
  );
  const { code, stdout } = await send(url);
  expect([code, JSON.parse(stdout)[0].status, paths.length]).toEqual([1, status, 1]);
});

test('a receiver that drops the connection is a failure', async () => {
  const { url } = await receiver((request) => request.socket.destroy());
  expect(await send(url)).toMatchObject({ code: 1, stderr: expect.stringContaining(new URL(url).origin) });
});

test('the time limit ends the wait for a silent receiver, and so does Ctrl-C', async () => {
  const [timeLimit, stop] = [new AbortController(), new AbortController()];
  const stopping = await receiver(() => stop.abort());
  expect((await send(stopping.url, { signal: stop.signal })).code).toBe(130);

  vi.spyOn(AbortSignal, 'timeout').mockReturnValue(timeLimit.signal);
  const silent = await receiver(() => timeLimit.abort());
  expect(await send(silent.url)).toMatchObject({ code: 1, stderr: expect.stringContaining('30 s') });
});

test.each([
  ['no secret', (url) => send(url, { env: {} }), 'SECURITY_API_WEBHOOK_SECRET'],
  ['a misspelt type', (url) => send(url, { type: 'workspaceCreated' }), 'workspace-created'],
  ['a URL with no scheme', (url) => send(url.replace('http://', '')), '--url'],
  ['a URL with a password', (url) => send(url.replace('//', '//me:hidden@')), '--url'],
])('%s is a wrong call, and nothing is sent', async (_, call, fact) => {
  const { url, paths } = await receiver((_, response) => response.end());
  const { code, stderr } = await call(url);
  expect([code, paths]).toEqual([2, []]);
  expect(stderr).toContain(fact);
});
