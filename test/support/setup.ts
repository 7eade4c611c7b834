import { createServer } from 'node:http';
import { onTestFinished, vi } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { createMockApi } from 'workspace-security-sdk/testing';

export const CLIENT_SECRET = 'client-secret-9f8e7d6c';

/** A small mock, a client of its root and a client of its first customer. */
export function onMock(mockOptions = {}, clientOptions = {}) {
  const mock = createMockApi({
    customers: 5,
    usageDays: 3,
    baseUrl: 'https://api.mock.invalid',
    ...mockOptions,
  });
  const msp = new SecurityApiClient({ ...mock.clientOptions, ...clientOptions });
  const sent = (operation) => mock.requests.filter((request) => request.operation === operation);
  return { mock, msp, client: msp.forWorkspace('customer-1'), sent };
}

/** Listens on loopback until the test ends, and gives the URL. */
export async function listening(server) {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

export function json(response, body, status = 200, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/**
 * A client on real sockets. `answer(request, response, number)` plays the API and `token` the token endpoint.
 * Either may return a body to send as JSON.
 */
export async function onSockets(answer, { token, ...clientOptions } = {}) {
  const calls = [];
  const tokenCalls = [];
  const issue =
    token ??
    ((_request, _response, number) => ({ access_token: `token-${number}-a1b2c3`, expires_in: 86400 }));
  const server = createServer(async (request, response) => {
    let text = '';
    for await (const chunk of request) text += chunk;
    const { method, url, headers, socket } = request;
    const { pathname: path, searchParams: query } = new URL(url, 'http://localhost');
    const call = {
      method,
      url,
      path,
      query,
      headers,
      socket,
      body: text ? JSON.parse(text) : undefined,
      at: performance.now(),
    };
    const [log, handler] = path.endsWith('/oauth/token') ? [tokenCalls, issue] : [calls, answer];
    const body = await handler(call, response, log.push(call));
    if (body?.constructor === Object || Array.isArray(body)) json(response, body);
  });
  const baseUrl = await listening(server);
  const options = {
    baseUrl,
    clientId: 'client-id',
    clientSecret: CLIENT_SECRET,
    workspace: 'acme',
    ...clientOptions,
  };
  return { client: new SecurityApiClient(options), options, calls, tokenCalls };
}

/** The reason that a promise rejects with. */
export const failure = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`expected a rejection, got ${JSON.stringify(value)}`)),
    (error) => error,
  );

/** Generous, because the machine may be busy. */
export const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 5 });

export const times = (length, make) => Array.from({ length }, (_, index) => make(index));

export const USER = { id: 'u1', email: 'user1@acme.example' };
export const RESTART = { action: 'deviceState', value: 'restart' };
export const HOOK = {
  name: 'billing',
  url: 'https://hooks.example/in',
  secret: 'hook-secret-5a4b3c',
  applyToAllDescendants: true,
  triggers: ['protectedUsersAdded'],
};
export const NEW_WORKSPACE = {
  companyName: 'Acme Ltd',
  displayName: 'Acme',
  type: 'child',
  domain: 'acme.example',
  adminEmail: 'admin@acme.example',
};
