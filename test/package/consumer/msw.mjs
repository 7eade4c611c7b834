// Serves the mock through whichever msw is installed, from both builds.
import assert from 'node:assert';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';

// It refuses whatever msw lets through.
const bystander = createServer((_, response) => response.writeHead(418).end()).listen(0, '127.0.0.1');
await once(bystander.unref(), 'listening');
const baseUrl = `http://127.0.0.1:${bystander.address().port}`;

for (const load of [(name) => import(name), createRequire(import.meta.url)]) {
  const { setupServer } = await load('msw/node');
  const { SecurityApiClient } = await load('workspace-security-sdk');
  const { createMockApi } = await load('workspace-security-sdk/testing');

  const mock = createMockApi({ customers: 1, usersPerCustomer: 0, baseUrl });
  const server = setupServer(...mock.handlers);
  server.listen();
  const { users } = new SecurityApiClient({ ...mock.clientOptions, fetch: undefined }).forWorkspace(
    'customer-1',
  );
  const added = await users.add([{ email: 'new@acme.example' }]);
  assert.equal((await users.get(added.users[0].id)).email, 'new@acme.example');
  await assert.rejects(users.get('nobody'), { code: 'not_found' });
  server.close();
}
