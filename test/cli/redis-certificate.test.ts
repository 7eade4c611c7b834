import { createServer } from 'node:tls';
import { expect, test } from 'vitest';
import { listening } from '../support/setup.js';
import { CERTIFICATE, ROOT } from './company-network.js';
import { command, envText, tenant } from './support.js';

test.each([
  ['without', 0, () => ({})],
  ['with', 1, (file) => ({ NODE_EXTRA_CA_CERTS: file('root.pem', ROOT.pem) })],
  // As Explorer copies a path. On Linux, the backslashes are part of the file's name.
  [
    'with a quoted Windows path to',
    1,
    (file) => ({ NODE_EXTRA_CA_CERTS: `"${file('certs\\new\\root.pem', ROOT.pem)}"` }),
  ],
])("%s the company's certificate in the env file, Redis gets %i connections", async (_, count, variables) => {
  const { env, file } = await tenant({ customers: 0 });
  let greeted = 0;
  const server = createServer(CERTIFICATE, (socket) =>
    socket
      .on('error', () => {})
      .once('data', () => {
        greeted = 1;
        socket.destroy();
      }),
  );
  server.closeAllConnections = () => {};
  const { port } = new URL(await listening(server));
  const envFile = file('us.env', envText({ ...env, ...variables(file) }));
  await command(['customers', '-e', envFile, '--redis', `rediss://localhost:${port}`]);
  expect(greeted).toBe(count);
});
