import { expect, onTestFinished, test } from 'vitest';
import { createMockApi } from 'workspace-security-sdk/testing';
import { envFor, runNode } from '../support/run-script.js';

test('the process exits by itself after reads ahead, a backoff and a 429 pause were left', async () => {
  const mock = createMockApi({ customers: 1, usersPerCustomer: 200 });
  mock.inject({ operation: 'users.list', when: ({ query }) => query.page > 1, network: 'hang', times: 99 });
  mock.inject({ operation: 'devices.list', status: 503, headers: { 'Retry-After': '60' } });
  mock.inject({ operation: 'tickets.list', status: 429, headers: { 'Retry-After': '200' } });
  const server = await mock.listen();
  onTestFinished(server.close);
  const result = await runNode(
    ['test/support/last-call.ts'],
    envFor({ ...server.clientOptions, workspace: 'customer-1' }),
  );
  expect(result).toEqual({ code: 0, stdout: 'aborted\naborted\n', stderr: '' });
});
