import { setupServer } from 'msw/node';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { createMockApi } from 'workspace-security-sdk/testing';
import { operations } from '../support/operations.js';
import { failure, HOOK, USER } from '../support/setup.js';

/** Clients on the global fetch, which MSW takes over after they were built. */
function onMsw(mockOptions = {}) {
  const sizes = { customers: 1, usersPerCustomer: 3, usageDays: 3, now: '2026-11-15' };
  // Nothing listens there, so only MSW can answer.
  const mock = createMockApi({ ...sizes, baseUrl: 'http://127.0.0.1:9/api', ...mockOptions });
  const msp = new SecurityApiClient({ ...mock.clientOptions, fetch: undefined, responseValidation: 'throw' });
  const server = setupServer(...mock.handlers);
  server.listen({ onUnhandledRequest: 'error' });
  onTestFinished(() => server.close());
  const served = () => mock.requests.map(({ operation, status }) => `${operation} ${status}`);
  return { mock, msp, client: msp.forWorkspace('customer-1'), served };
}

/** A mock that holds the records which the table's calls name, and the client that may make this call. */
async function preparedFor(name) {
  const { mock, msp, client, served } = onMsw();
  await client.webhooks.create(HOOK);
  if (name === 'workspaces.archive') await client.subscriptions.stop();
  const { users, admins, devices, tickets, webhooks } = mock.workspace('customer-1');
  Object.assign(users[0], USER);
  admins[0].id = 'p1';
  Object.assign(devices[0], { enrollmentCode: 'd1', osType: 'WINDOWS' });
  Object.assign(tickets[0], { id: 't1', offers: ['allow'] });
  webhooks[0].id = 'h1';
  return { served, client: ['workspaces.create', 'workspaces.search'].includes(name) ? msp : client };
}

describe("through MSW's setupServer", () => {
  test.each(operations())(
    '$name succeeds, and its reply passes validation',
    async ({ name, call, result }) => {
      const { client, served } = await preparedFor(name);
      const value = await call(client);
      expect(value === undefined).toBe(result === undefined);
      expect(served().at(-1)).toMatch(new RegExp(`^${name} 2\\d\\d$`));
    },
  );

  test('a reply that breaks its schema is refused', async () => {
    const { mock, client } = onMsw();
    mock.inject({ operation: 'users.get', status: 200, body: { id: 1 } });
    expect(await failure(client.users.get('u1'))).toMatchObject({ code: 'response_validation' });
  });

  test('a list is read over all its pages', async () => {
    const { mock, client, served } = onMsw({ usersPerCustomer: 25 });
    const users = await client.users.list({ pageSize: 10 }).toArray();
    const idsOf = (records) => records.map(({ id }) => id).sort();
    expect(users).toHaveLength(25);
    expect(idsOf(users)).toEqual(idsOf(mock.workspace('customer-1').users));
    expect(served().filter((line) => line === 'users.list 200').length).toBeGreaterThan(1);
  });

  test('a write that meets a 429 is sent again, and applied once', async () => {
    const { mock, client, served } = onMsw();
    mock.inject({ operation: 'users.add', status: 429, headers: { 'Retry-After': '0' } });
    await client.users.add([{ email: 'new@acme.example' }]);
    expect(served()).toEqual(['auth.token 200', 'users.add 429', 'users.add 200']);
    expect(mock.workspace('customer-1').users).toHaveLength(4);
  });

  test('a refused token is replaced', async () => {
    const { mock, client, served } = onMsw();
    await client.workspaces.get();
    mock.revokeTokens();
    expect((await client.workspaces.get()).id).toBe('customer-1');
    expect(served().slice(2)).toEqual(['workspaces.get 401', 'auth.token 200', 'workspaces.get 200']);
  });
});
