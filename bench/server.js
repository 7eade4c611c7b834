// The service for every client, in a process of its own. It speaks each SDK's own paging and retry dialect.
import { createServer } from 'node:http';

let world;
let stats;
let pages;
let window;

const idOf = (n) => n.toString(16).padStart(24, '0');
const userOf = (n) => ({
  id: idOf(n),
  email: `user${n}@customer.example`,
  name: `User number ${n}`,
  protectedUser: true,
});
const deviceOf = (n) => ({
  enrollmentCode: idOf(n),
  hostname: `device-${n}`,
  osType: 'WINDOWS',
  appVersion: '3.8.0',
});

function list({ pathname, searchParams: query }) {
  const size = Number(query.get('pageSize') ?? query.get('limit'));
  const after = query.get('starting_after') ?? query.get('after');
  const start = after ? Number.parseInt(after, 16) + 1 : Number(query.get('page')) * size;
  const length = Math.max(0, Math.min(size, world.records - start));
  const items = Array.from({ length }, (_, n) => (pathname === '/v1/devices' ? deviceOf : userOf)(start + n));
  return query.has('pageSize')
    ? { items, totalElements: world.records }
    : { object: 'list', data: items, has_more: start + size < world.records };
}

/** Counts a request in a fixed window of a second, and gives 0 or the seconds until there is room. */
function secondsToWait() {
  const now = performance.now();
  window ??= { end: now, used: 0 };
  if (now >= window.end) window = { end: now - ((now - window.end) % 1000) + 1000, used: 0 };
  return ++window.used > world.perSecond ? (window.end - now) / 1000 : 0;
}

function answer({ url }) {
  if (url === '/oauth/token') {
    stats.tokens++;
    return [200, '{"access_token":"bench-token","expires_in":86400}'];
  }
  stats.requests++;
  const seconds = world.perSecond ? secondsToWait() : 0;
  if (seconds > 0) {
    stats.refused++;
    const headers = {
      // Rounded down for us, which is harder, and up for the peers, which would not wait at all for a 0.
      'x-rate-limit-retry-after-seconds': Math.floor(seconds),
      'x-rate-limit-limit': world.perSecond,
      'retry-after': Math.ceil(seconds),
      'stripe-should-retry': 'true',
    };
    return [429, '{"error":{"message":"Too many requests"}}', headers];
  }
  const text =
    pages.get(url) ?? JSON.stringify(url.includes('?') ? list(new URL(url, 'http://localhost')) : userOf(1));
  if (pages.size < 1000) pages.set(url, text);
  return [200, text];
}

const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  request.resume();
  const [status, text, headers] = answer(request);
  const send = () => response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(text);
  if (world.latencyMs) setTimeout(send, world.latencyMs);
  else send();
});

// Each message sets a new world, and is answered with the last one's counts.
process.on('message', (next) => {
  process.send(stats ?? {});
  if (next.records !== world?.records || !pages) pages = new Map();
  world = next;
  window = undefined;
  stats = { requests: 0, refused: 0, tokens: 0 };
});
process.on('disconnect', () => process.exit());
server.listen(0, '127.0.0.1', () => process.send(server.address().port));
