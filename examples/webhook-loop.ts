// The whole webhook loop, offline: a receiver, its webhook, a change in a customer, and the event.
// It always uses the mock, because the real service cannot reach a loopback address.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { SecurityApiClient } from 'workspace-security-sdk';
import { ensureWebhook } from 'workspace-security-sdk/msp';
import { createMockApi } from 'workspace-security-sdk/testing';
import { createWebhookHandler, toNodeHandler } from 'workspace-security-sdk/webhooks';

const mock = createMockApi({ usersPerCustomer: 3 });
const msp = new SecurityApiClient(mock.clientOptions);
const secret = crypto.randomUUID();

const handler = createWebhookHandler({
  secret,
  on: {
    'protected-users-added': async ({ type, workspaceId }) => {
      if (!workspaceId) return;
      // The body is not signed, so the event says only where to look.
      const users = await msp.forWorkspace(workspaceId).users.list().count();
      console.log(`${type} in ${workspaceId}, which now has ${users} users`);
    },
  },
});
const receiver = createServer(toNodeHandler(handler)).listen(0, '127.0.0.1');
await once(receiver, 'listening');

const { action } = await ensureWebhook(msp, {
  name: 'new users',
  url: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`,
  secret,
  applyToAllDescendants: true,
  triggers: ['protectedUsersAdded'],
});
console.log(`webhook ${action}`);

await msp.forWorkspace('customer-1').users.add([{ email: 'new@customer-1.example' }]);
await mock.flushDeliveries();
receiver.close();
