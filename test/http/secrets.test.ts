import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { CLIENT_SECRET, failure, HOOK, json, onSockets, USER } from '../support/setup.js';

const HEADER_SECRET = 'header-secret-77aa';
const URL_SECRETS = ['url-password', 'T04', 'path-key-3c9d1e', 'query-key-8b2f4a'];
const HOOK_URL = 'https://me:url-password@hooks.example/services/T04/path-key-3c9d1e?sig=query-key-8b2f4a';
const WEBHOOK = { ...HOOK, url: HOOK_URL, headers: { 'x-key': HEADER_SECRET } };

function expectClean(...values) {
  const printed = values
    .map(
      (value) =>
        `${inspect(value, { depth: 20, showHidden: true, getters: true })} ${JSON.stringify(value)} ${value}`,
    )
    .join();
  for (const secret of [CLIENT_SECRET, 'a1b2c3', HOOK.secret, HEADER_SECRET, ...URL_SECRETS])
    expect(printed).not.toContain(secret);
}

const echo =
  (status) =>
  ({ headers, body }, response) => {
    const text = `${headers.authorization} ${JSON.stringify(body)} ${Object.values(body ?? {})} ${body?.headers?.['x-key']}`;
    json(response, { title: text, errors: [text], rejected: body }, status, {
      location: `/next/${headers.authorization}`,
      'x-service-trace-id': headers.authorization?.slice(7) ?? body.client_secret,
    });
  };

test.each([
  ['a 400 that echoes the request', echo(400)],
  ['a 401 that echoes it', echo(401)],
  ['a 302 that echoes it', echo(302)],
  ['a 200 that echoes it', echo(200)],
  ['a reset', (_, response) => void response.socket.resetAndDestroy()],
  ['a timeout', () => {}],
  [
    'broken HTTP',
    ({ socket, headers }) =>
      void socket.end(`HTTP/1.1 nonsense ${headers.authorization} ${CLIENT_SECRET}\r\n\r\n`),
  ],
])('no secret shows after %s, from the API or the token endpoint', async (_, answer) => {
  for (const token of [undefined, answer]) {
    const events = [];
    const { client } = await onSockets(answer, {
      token,
      timeoutMs: 300,
      maxRetries: 0,
      onEvent: (event) => events.push(event),
    });
    expectClean(
      await failure(client.webhooks.create(WEBHOOK)),
      events,
      client,
      client.forWorkspace('b'),
      client.users,
      client.users.list(),
    );
  }
});

test.each([
  JSON.stringify({ ...WEBHOOK, id: 7 }),
  JSON.stringify({ id: 'h', ...WEBHOOK }).slice(0, -3),
  JSON.stringify([{ ...WEBHOOK, id: 7 }]),
])('a stored webhook secret does not show in a mismatched body', async (text) => {
  const { client } = await onSockets((_, response) => response.end(text));
  const error = await failure(client.webhooks.get('h'));
  expect(JSON.stringify(error.body)).toContain('https://hooks.example/');
  expectClean(error);
});

test.each([
  ['as it is', (url) => url],
  ['encoded', encodeURIComponent],
  ['as its path', (url) => new URL(url).pathname],
  ['as its query', (url) => new URL(url).search],
  ['as its keys', () => 'path-key-3c9d1e, query-key-8b2f4a'],
  ['cut short', (url) => `${url.slice(0, 60)}...`],
])("a webhook's URL does not show when a refused write quotes it %s", async (_, quote) => {
  const events = [];
  const { client } = await onSockets(
    ({ method }, response) =>
      method === 'GET'
        ? { ...WEBHOOK, id: 'h', status: 'enabled' }
        : json(response, { title: `No services at ${quote(HOOK_URL)}` }, 400),
    { onEvent: (event) => events.push(event) },
  );
  for (const error of await Promise.all(
    [
      client.webhooks.create(WEBHOOK),
      client.webhooks.update('h', { url: 'https://new.example', triggers: [] }),
      client.request({ method: 'POST', path: '/v1/settings/webhooks', body: WEBHOOK }),
    ].map(failure),
  )) {
    expect(error.message).toContain('No services at');
    expectClean(error, events);
  }
});

test.each([
  JSON.stringify({ title: `Delivery to ${HOOK_URL} failed` }),
  `<p>Delivery to ${HOOK_URL} failed</p>`,
  `{"title":"Delivery to ${HOOK_URL.replaceAll('/', '\\/')} failed"`,
])('a URL that the client never held shows only its host: %#', async (text) => {
  const { client } = await onSockets((_, response) => void response.writeHead(400).end(text));
  const error = await failure(client.webhooks.test('h'));
  expect(error.message).toContain('hooks.example/[redacted] failed');
  expectClean(error);
});

test('a webhook hides its secrets when printed, and still holds them', async () => {
  const { client } = await onSockets(() => ({ ...WEBHOOK, id: 'h' }));
  const webhooks = [await client.webhooks.get('h'), ...(await client.webhooks.list())];
  expectClean(inspect(webhooks, { depth: 9 }));
  expect(webhooks).toMatchObject([WEBHOOK, WEBHOOK]);
});

test("a custom fetch's error is copied without what it holds", async () => {
  const fetch = async (_, init) => Promise.reject(Object.assign(new Error(`failed: ${init.body}`), { init }));
  const { client } = await onSockets(() => USER, { fetch, maxRetries: 0 });
  expectClean(await failure(client.users.get('u1')));
});

test('a token with a line break is refused without being quoted, wherever it comes from', async () => {
  const broken = 'a1b2c3\nmore';
  const { client, options, calls } = await onSockets(() => USER, { token: () => ({ access_token: broken }) });
  const withToken = async (accessToken) =>
    new SecurityApiClient({ baseUrl: options.baseUrl, workspace: 'acme', accessToken }).users.get('u1');
  for (const error of await Promise.all(
    [client.users.get('u1'), withToken(broken), withToken(() => broken)].map(failure),
  )) {
    expect(error.message).toContain('no line break');
    expectClean(error);
  }
  expect(calls).toEqual([]);
});
