import { describe, expect, test } from 'vitest';
import * as sdk from 'workspace-security-sdk';
import { failure, json, onSockets, RESTART, USER } from '../support/setup.js';

test('new fields, new enum values and null optionals come back whole', async () => {
  const workspace = { id: 'acme', type: 'franchise', displayName: null, brandNew: { deep: [1] } };
  const { client } = await onSockets(({ path }) =>
    path.endsWith('search') ? { items: [workspace], totalElements: 1 } : workspace,
  );
  expect([await client.workspaces.get(), await client.workspaces.search().first()]).toStrictEqual([
    workspace,
    workspace,
  ]);
});

test('a character that is split between chunks stays whole', async () => {
  const bytes = Buffer.from(JSON.stringify({ ...USER, name: '😀' }));
  const { client } = await onSockets((_, response) => {
    response.write(bytes.subarray(0, -4));
    setTimeout(() => response.end(bytes.subarray(-4)), 20);
  });
  expect((await client.users.get('u1')).name).toBe('😀');
});

describe('a known field of the wrong type', () => {
  const wrong = { ...USER, protectedUser: 'yes' };
  const issues = [{ path: ['protectedUser'], message: expect.stringMatching(/boolean.*string/) }];

  test('after a write is an error that says the write was applied', async () => {
    const { client, calls } = await onSockets(() => wrong);
    const error = await failure(client.users.update({ email: USER.email, protectedUser: true }));
    expect(error).toBeInstanceOf(sdk.ResponseValidationError);
    expect(error).toMatchObject({ outcome: 'applied', status: 200, body: wrong, issues });
    expect(calls).toHaveLength(1);
  });

  test('is an event under warn, unless there is nothing to return', async () => {
    const events = [];
    const answer = ({ path }) =>
      ({ '/v1/users/u1': wrong, '/v1/users': { items: [wrong], totalElements: 1 } })[path] ?? {};
    const { client } = await onSockets(answer, {
      responseValidation: 'warn',
      onEvent: (event) => events.push(event),
    });
    expect([await client.users.get('u1'), await client.users.list().toArray()]).toEqual([wrong, [wrong]]);
    expect(events.find(({ type }) => type === 'schema_mismatch')).toMatchObject({
      operation: 'users.get',
      issues,
    });
    expect(await failure(client.devices.list().toArray())).toMatchObject({ code: 'response_validation' });
  });
});

test.each(['', '100 CONTINUE', '"400 BAD_REQUEST"', 'null'])(
  'the body %j is a success when the status is',
  async (text) => {
    const { client } = await onSockets((_, response) => response.end(text));
    expect(await client.subscriptions.start()).toBeUndefined();
    expect(await client.tickets.performAction('t1', { eventAction: 'markAsProcessed' })).toEqual({});
    expect(await failure(client.users.get('u1'))).toMatchObject({ code: 'response_validation', status: 200 });
  },
);

test.each([
  [400, 'BadRequestError', 'bad_request'],
  [401, 'AuthenticationError', 'authentication'],
  [403, 'PermissionDeniedError', 'permission_denied'],
  [404, 'NotFoundError', 'not_found'],
  [409, 'ApiError', 'api_error'],
  [429, 'RateLimitError', 'rate_limit'],
  [500, 'ServerError', 'server_error'],
])('%i is a %s', async (status, name, code) => {
  const problem = { status, title: 'Nope', errors: ['first', { field: 'second' }], traceId: 'trace-1' };
  const { client } = await onSockets((_, response) => json(response, problem, status), {
    maxRetries: 0,
    maxRateLimitWaitMs: 0,
  });
  const error = await failure(client.users.get('u1'));
  for (const type of [Reflect.get(sdk, name), sdk.ApiError, sdk.SecurityApiError, Error])
    expect(error).toBeInstanceOf(type);
  expect(error).not.toBeInstanceOf(sdk.TimeoutError);
  expect([[], [code], ['timeout']].map((codes) => sdk.isSecurityApiError(error, ...codes))).toEqual([
    true,
    true,
    false,
  ]);
  expect(JSON.parse(JSON.stringify(error))).toMatchObject({
    name,
    code,
    status,
    problem,
    traceId: 'trace-1',
    operation: 'users.get',
    workspace: 'acme',
  });
});

test("a problem's detail is in the message", async () => {
  const { client } = await onSockets((_, response) =>
    json(response, { title: 'Bad Request', detail: 'No seats left' }, 400),
  );
  expect((await failure(client.users.get('u1'))).message).toMatch(/400.*Bad Request.*No seats left/);
});

test("a user's subclass of an error does not claim its parent's instances", () => {
  class Mine extends sdk.TimeoutError {}
  expect([
    new Mine('') instanceof Mine,
    new Mine('') instanceof sdk.TimeoutError,
    new sdk.TimeoutError('') instanceof Mine,
  ]).toEqual([true, true, false]);
});

test('an HTML error page becomes one short line', async () => {
  const page = `<html>\n<h1>Bad Gateway</h1>\n${'<p>filler</p>'.repeat(50_000)}</html>`;
  const { client } = await onSockets((_, response) => response.writeHead(502).end(page));
  const { message, outcome } = await failure(client.devices.performAction('d1', RESTART));
  expect(message).toMatch(/^devices.performAction.*acme.*502.*Bad Gateway filler.{0,400}$/);
  expect(outcome).toBe('unknown');
});

test.each([
  [{ 'x-service-trace-id': 'first', 'x-coro-trace-id': 'second' }, 'first'],
  [{ 'x-coro-trace-id': 'second' }, 'second'],
  [{}, 'third'],
])('the trace id of %j is the %s choice', async (headers, traceId) => {
  const { client } = await onSockets((_, response) => json(response, { traceId: 'third' }, 400, headers));
  expect(await failure(client.users.get('u1'))).toMatchObject({
    traceId,
    message: expect.stringContaining(traceId),
  });
});

test('onResponse gives the status, headers and trace id of a success', async () => {
  const { client } = await onSockets((_, response) =>
    json(response, 'OK', 202, { 'x-service-trace-id': 't1', 'x-extra': 'e' }),
  );
  const seen = [];
  await client.subscriptions.start({
    onResponse: ({ status, headers, traceId }) => seen.push(status, headers.get('x-extra'), traceId),
  });
  expect(seen).toEqual([202, 'e', 't1']);
});

test('events tell the story of a call, and a listener that fails breaks nothing', async () => {
  const events = [];
  const onEvent = (event) => {
    if (events.push(event) % 2) throw new Error('at once');
    return Promise.reject(new Error('later'));
  };
  const answer = (_, response, n) =>
    json(response, USER, [503, 429, 200][n - 1], { 'x-service-trace-id': `t${n}`, 'retry-after': '0.05' });
  const { client } = await onSockets(answer, { onEvent });
  expect(await client.users.get('u1')).toEqual(USER);
  const call = { operation: 'users.get', workspace: 'acme' };
  const ms = expect.any(Number);
  expect(events).toMatchObject([
    { type: 'request', operation: 'auth.token' },
    { type: 'response', operation: 'auth.token', status: 200 },
    { type: 'call_end', operation: 'auth.token', attempts: 1 },
    { type: 'token_refresh', source: 'service', renewInMs: ms },
    { type: 'request', ...call, attempt: 1, method: 'GET', path: '/v1/users/u1', queuedMs: ms },
    { type: 'response', ...call, attempt: 1, status: 503, durationMs: ms, traceId: 't1' },
    { type: 'retry', ...call, attempt: 1, reason: 'server_error', waitMs: ms, traceId: 't1' },
    { type: 'request', attempt: 2 },
    { type: 'response', status: 429 },
    { type: 'rate_limit_pause', ...call, waitMs: 50, traceId: 't2' },
    { type: 'retry', reason: 'rate_limit', waitMs: 50 },
    { type: 'request', attempt: 3 },
    { type: 'response', status: 200, traceId: 't3' },
    { type: 'call_end', ...call, attempts: 3, code: undefined, durationMs: ms, traceId: 't3' },
  ]);
});
