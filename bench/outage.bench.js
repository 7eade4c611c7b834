// What an outage costs a job, with the client's default options.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { SecurityApiClient } from '../dist/index.js';
import { mapWorkspaces } from '../dist/msp.js';
import { expectCount, show, target } from './harness.js';

const CUSTOMERS = 500;
const LATENCY_MS = 50;
const OUTAGE_MS = 30_000;
const CALM_REQUESTS = 100;

/** Reads one user of each customer, from a service that answers 503 while `isDown(isToken)`. */
async function runJob(isDown, options) {
  let tokenRequests = 0;
  const server = createServer((request, response) => {
    request.resume();
    const isToken = request.url === '/oauth/token';
    if (isToken) tokenRequests++;
    const body = isToken ? { access_token: 't', expires_in: 86400 } : { id: '1', email: 'a@b.example' };
    const [status, text] = isDown(isToken) ? [503, '{}'] : [200, JSON.stringify(body)];
    setTimeout(
      () => response.writeHead(status, { 'content-type': 'application/json' }).end(text),
      LATENCY_MS,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const client = new SecurityApiClient({ baseUrl, clientId: 'id', clientSecret: 'secret', workspace: 'msp' });
  const workspaces = Array.from({ length: CUSTOMERS }, (_, n) => `customer-${n}`);

  const start = performance.now();
  const result = await mapWorkspaces(client, (customer) => customer.users.get('1'), {
    workspaces,
    ...options,
  });
  const seconds = (performance.now() - start) / 1000;
  server.close();
  const counts = Object.fromEntries(
    ['succeeded', 'failed', 'notAttempted'].map((name) => [name, result[name].length]),
  );
  expectCount(counts.succeeded + counts.failed + counts.notAttempted, CUSTOMERS);
  return { ...counts, tokenRequests, seconds };
}

export async function outage() {
  let [requests, backAt] = [0, 0];
  const [service, token] = await Promise.all([
    runJob(() => {
      if (++requests === CALM_REQUESTS) backAt = performance.now() + OUTAGE_MS;
      return performance.now() < backAt;
    }),
    runJob((isToken) => isToken, { maxOutageMs: OUTAGE_MS }),
  ]);
  show(`An outage during a job over ${CUSTOMERS} customers`, {
    '30 s of 503': service,
    'token endpoint down, maxOutageMs 30 s': token,
  });
  target('not done after 30 s of 503 (at most 32)', CUSTOMERS - service.succeeded, (x) => x <= 32);
  target('failed with no token, the rest not attempted (at most 32)', token.failed, (x) => x <= 32);
}
