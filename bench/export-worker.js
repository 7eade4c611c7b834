// Exports logs that are made up on request, so that the heap holds only what the export keeps.
import { SecurityApiClient } from '../dist/index.js';
import { exportNew } from '../dist/msp.js';

const [customers, records, hours] = process.argv.slice(2, 5).map(Number);
const order = process.argv[5];
const ARRIVALS_AN_HOUR = 30;
const log = { oldest: 0, length: records };
let requests = 0;

async function fetch(url) {
  const { pathname, searchParams: query } = new URL(url);
  requests++;
  if (!query.has('page')) return Response.json({ id: 'root', displayName: 'Root' });
  const isLog = pathname.includes('audit-logs');
  const total = isLog ? log.length : customers;
  const size = Number(query.get('pageSize'));
  const start = Number(query.get('page')) * size;
  const timeAt = (offset) => log.oldest + (order === 'oldest' ? offset : total - 1 - offset);
  const items = Array.from({ length: Math.max(0, Math.min(size, total - start)) }, (_, n) =>
    isLog
      ? { time: timeAt(start + n), subType: 'userProtected' }
      : { id: `w${start + n}`, type: 'child', displayName: `Customer ${start + n}` },
  );
  return Response.json({ items, totalElements: total });
}

// As text, since a real store pays for each byte that is saved.
const entries = new Map();
const store = {
  get: async (key) => (entries.has(key) ? JSON.parse(entries.get(key)) : undefined),
  set: async (key, value) => void entries.set(key, JSON.stringify(value)),
  delete: async (key) => void entries.delete(key),
  setIfAbsent: async (key, value) => !entries.has(key) && Boolean(entries.set(key, JSON.stringify(value))),
};
const client = new SecurityApiClient({
  baseUrl: 'https://bench.invalid',
  accessToken: 'bench-token',
  workspace: 'root',
  fetch,
});

async function run(write = () => {}) {
  const start = performance.now();
  const workspaces = customers ? undefined : ['root'];
  const { exported } = await exportNew(client, { list: 'auditLogs', store, workspaces, write });
  return { exported, ms: performance.now() - start };
}

function heapMB() {
  globalThis.gc();
  return process.memoryUsage().heapUsed / 1e6;
}

/** A first export, and one with nothing new. */
async function firstAndIdle() {
  const expected = (customers + 1) * records;
  const before = heapMB();
  let [written, heldMB] = [0, 0];
  const first = await run((batch) => {
    written += batch.length;
    if (written === expected) heldMB = heapMB() - before;
  });
  const idle = await run();
  const wrong = first.exported + idle.exported - expected;
  return { wrong, ms: first.ms, heldMB, idleMs: idle.ms, peakMB: process.resourceUsage().maxRSS / 1e3 };
}

/** Hourly runs on a simulated clock, while records arrive, and expire each night. */
async function hourly() {
  let now = Date.now();
  Date.now = () => now;
  await run();
  let [wrong, mostRequests, mostBytes] = [0, 0, 0];
  requests = 0;
  for (let hour = 1; hour <= hours; hour++) {
    now += 3_600_000;
    log.length += ARRIVALS_AN_HOUR;
    if (hour % 24 === 3) [log.oldest, log.length] = [log.oldest + log.length - records, records];
    wrong += Math.abs((await run()).exported - ARRIVALS_AN_HOUR);
    mostBytes = Math.max(mostBytes, [...entries.values()].join('').length / log.length);
    if (hour % 24 === 0) [mostRequests, requests] = [Math.max(mostRequests, requests / 24), 0];
  }
  return { wrong, requestsARun: mostRequests, bytesARecord: mostBytes };
}

console.log(JSON.stringify(await (hours ? hourly() : firstAndIdle())));
