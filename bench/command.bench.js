// The built command, timed from outside: from the start of its process to the end.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expectCount, here, interleave, show, target } from './harness.js';

const COMMAND = here('../dist/cli.js');

/** It throws unless the process exits with 0. */
async function timeNode(args, env = {}) {
  const start = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, args, { env });
  return { start, ms: performance.now() - start, stdout };
}

export async function commandStart() {
  const contenders = {
    'bare Node': ['-e', '0'],
    '--version': [COMMAND, '--version'],
    '--help': [COMMAND, '--help'],
    'completion script': [COMMAND, 'completion', 'powershell'],
    'a Tab press': [COMMAND, 'complete', '--', 'list', '--fo'],
  };
  const results = await interleave(41, contenders, async (args) => ({ ms: (await timeNode(args)).ms }));
  show('Starting the command', results);
  const { 'bare Node': bare, ...ours } = results;
  for (const [name, { ms }] of Object.entries(ours))
    target(`${name}: times bare Node (at most 3)`, ms / bare.ms, (x) => x <= 3);
}

const CUSTOMERS = 400;
const LATENCY_MS = 50;
const CONCURRENCY = 16;

const page = (length, recordOf) => ({
  items: Array.from({ length }, (_, n) => recordOf(n)),
  totalElements: length,
});
const workspaceOf = (id, type) => ({ id, type, domain: `${id}.example`, companyName: id });

const daysAgo = (days) => Date.now() - days * 86_400_000;

// Every list fits on one page.
const ROUTES = {
  '/oauth/token': () => ({ access_token: 'bench-token', expires_in: 86400 }),
  '/v1/workspaces': (id) => workspaceOf(id, id === 'root' ? 'channel' : 'child'),
  '/v1/workspaces/search': () => page(CUSTOMERS, (n) => workspaceOf(`customer-${n}`, 'child')),
  '/v1/users': (id) =>
    page(30, (n) => ({ id: `${id}-user-${n}`, email: `user${n}@${id}.example`, protectedUser: n > 2 })),
  '/v1/portal-users': (id) => page(2, (n) => ({ id: `${id}-admin-${n}`, email: `admin${n}@${id}.example` })),
  '/v1/devices': (id) =>
    page(20, (n) => ({
      enrollmentCode: `${id}-${n}`,
      hostname: `${id}-laptop-${n}`,
      osType: 'WINDOWS',
      appVersion: n > 3 ? '3.10.0' : '3.8.0',
    })),
  '/v1/subscriptions': () => ({ bundles: ['coroComplete'] }),
  '/v1/usage': (workspaceId) =>
    page(7, (n) => ({ workspaceId, time: daysAgo(n), subscriptionType: 'subscription' })),
  '/v1/tickets': (id) =>
    page(40, (n) => ({
      id: `${id}-${n}`,
      ticketType: `type${n % 4}`,
      ticketDetails: { creationTime: daysAgo(2 * n + 1), processed: n > 3, processedTime: daysAgo(2 * n) },
    })),
};

/** Serves a tenant while `use(env, requests)` runs. */
async function withTenant(use) {
  const requests = [];
  const server = createServer((request, response) => {
    request.resume();
    const { workspace = '' } = request.headers;
    requests.push({ workspace, at: performance.now() });
    const text = JSON.stringify(ROUTES[request.url.split('?')[0]](workspace));
    setTimeout(() => response.writeHead(200, { 'content-type': 'application/json' }).end(text), LATENCY_MS);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const env = {
    SECURITY_API_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    SECURITY_API_CLIENT_ID: 'bench',
    SECURITY_API_CLIENT_SECRET: 'bench-secret',
    SECURITY_API_WORKSPACE: 'root',
  };

  return use(env, requests).finally(() => server.close());
}

export const find = () =>
  withTenant(async (env, requests) => {
    const results = await interleave(5, { find: 'customer-399-laptop-7' }, async (text) => {
      requests.length = 0;
      const { start, ms, stdout } = await timeNode([COMMAND, 'find', text, '--format', 'json'], env);
      expectCount(JSON.parse(stdout).length, 1);
      const toCustomers = requests.filter(({ workspace }) => workspace.startsWith('customer-')).length;
      return { ms, startUpMs: requests[0].at - start, requests: requests.length, toCustomers };
    });
    show(`find over ${CUSTOMERS} customers, at ${LATENCY_MS} ms a reply`, results);
    const { ms, startUpMs, toCustomers } = results.find;
    target('requests for each customer (at most 3)', toCustomers / CUSTOMERS, (x) => x <= 3);
    // The token comes first, then the list of customers, and then three lists of each.
    const leastMs = (2 + (3 * CUSTOMERS) / CONCURRENCY) * LATENCY_MS;
    target(
      'from the first request: times the least time (at most 1.2)',
      (ms - startUpMs) / leastMs,
      (x) => x <= 1.2,
    );
    target('with start-up: times the least time (at most 1.2)', ms / leastMs, (x) => x <= 1.2);
  });

export const reviewPages = () =>
  withTenant(async (env, requests) => {
    const results = await interleave(3, { 'report --html': tmpdir() }, async (parent) => {
      requests.length = 0;
      const folder = mkdtempSync(join(parent, 'reviews-'));
      const { ms } = await timeNode([COMMAND, 'report', '--html', folder], env);
      expectCount(readdirSync(folder).length, CUSTOMERS);
      rmSync(folder, { recursive: true });
      return { ms, requests: requests.length };
    });
    show(`Review pages for ${CUSTOMERS} customers, at ${LATENCY_MS} ms a reply`, results);
    const { ms, requests: count } = results['report --html'];
    target(
      'with start-up: times requests × latency ÷ concurrency (at most 1.3)',
      ms / ((count * LATENCY_MS) / CONCURRENCY),
      (x) => x <= 1.3,
    );
  });
