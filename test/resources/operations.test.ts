import { describe, expect, test } from 'vitest';
import { REGIONS, SecurityApiClient } from 'workspace-security-sdk';
import { COMPOSED, methodsOf, OPERATIONS, operations } from '../support/operations.js';
import { CLIENT_SECRET, failure, json, onMock, onSockets, USER } from '../support/setup.js';

describe.each(operations())('$name', ({ name, call, wire, body, status, reply, result, safety }) => {
  const answer = (_request, response) => json(response, reply, status);

  test(`sends ${wire} and returns its result`, async () => {
    const { client, calls } = await onSockets(answer);
    expect(await call(client)).toEqual(result);
    expect(calls.map(({ method, url }) => `${method} ${url}`)).toEqual([wire]);
    expect(calls[0].body).toEqual(body);
    expect(calls[0].headers).toMatchObject({ authorization: 'Bearer token-1-a1b2c3', workspace: 'acme' });
    expect(calls[0].headers['content-type']).toBe(body && 'application/json');
  });

  test(
    name === 'subscriptions.bundleInfo' ? 'needs no workspace' : 'is refused without a workspace',
    async () => {
      const { client, calls, tokenCalls } = await onSockets(answer, { workspace: undefined });
      if (name === 'subscriptions.bundleInfo') {
        await call(client);
        expect(calls[0].headers).not.toHaveProperty('workspace');
      } else {
        const error = await failure(
          name === 'workspaces.archive' ? client.workspaces.archive({ confirm: 'a' }) : call(client),
        );
        expect(error).toMatchObject({
          code: 'configuration',
          message: expect.stringContaining('forWorkspace(id)'),
        });
        expect([...calls, ...tokenCalls]).toEqual([]);
      }
    },
  );

  test(safety === 'read' ? 'passes readOnly' : 'is refused by readOnly', async () => {
    const { client, calls } = await onSockets(answer, { readOnly: true });
    if (safety === 'read') expect(await call(client)).toEqual(result);
    else
      expect(await failure(call(client))).toMatchObject({
        code: 'read_only',
        operation: name,
        outcome: 'not_applied',
      });
    expect(calls).toHaveLength(safety === 'read' ? 1 : 0);
  });
});

test('the table covers every method', () => {
  const { client } = onMock();
  expect(methodsOf(client).sort()).toEqual([...Object.keys(OPERATIONS), ...COMPOSED].sort());
});

test('the token request is JSON, outside /v1, with no Workspace header', async () => {
  const { client, options, tokenCalls } = await onSockets(() => USER);
  await client.users.get('u1');
  const [{ method, url, headers, body }] = tokenCalls;
  expect([method, url, headers['content-type']]).toEqual(['POST', '/oauth/token', 'application/json']);
  expect([headers.workspace, headers.authorization]).toEqual([undefined, undefined]);
  expect(body).toEqual({
    client_id: 'client-id',
    client_secret: CLIENT_SECRET,
    audience: options.baseUrl,
    grant_type: 'client_credentials',
  });
});

test.each([
  ['us', 'https://api.secure.coro.net'],
  ['ca', 'https://api.secure-ca.coro.net'],
  ['de', 'https://api.secure-eu.coro.net'],
])('region %s is %s, which is also the audience', async (region, host) => {
  const { mock, sent } = onMock();
  const urls = [];
  const fetch = (url, init) => urls.push(url) && mock.fetch(url, init);
  await new SecurityApiClient({ ...mock.clientOptions, baseUrl: undefined, region, fetch }).workspaces.get();
  expect(urls).toEqual([`${host}/oauth/token`, `${host}/v1/workspaces`]);
  expect([REGIONS[region], sent('auth.token')[0].body.audience]).toEqual([host, host]);
});
