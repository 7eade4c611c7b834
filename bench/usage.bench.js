// Whether a month's billing for ten times the customers takes ten times as long.
import { compareUsage, parseInvoicedSeats, reconcileUsage, toCsv, usageReport } from '../dist/msp.js';
import { newClient } from './clients.js';
import { expectCount, interleave, show, target } from './harness.js';

const DAYS = 30;
const CUSTOMERS_PER_CHANNEL = 10;

/** Answers in process, from pages made once, so that only the client's time is measured. */
function tenant(count) {
  const channels = Array.from({ length: count / CUSTOMERS_PER_CHANNEL }, (_, n) => ({
    id: `channel-${n}`,
    type: 'channel',
  }));
  const customers = Array.from({ length: count }, (_, n) => ({
    id: `customer-${n}`,
    type: 'child',
    displayName: `Customer ${n}`,
    parentWorkspaceId: channels[n % channels.length].id,
  }));
  const platforms = { windowsCount: 9, macOsCount: 2, androidCount: 1, iosCount: 3 };
  const usage = Array.from({ length: DAYS }, (_, day) =>
    customers.map(({ id, parentWorkspaceId }) => ({
      workspaceId: id,
      parentWorkspaceId,
      time: Date.UTC(2026, 10, day + 1),
      subscriptionType: 'subscription',
      bundles: ['coroComplete'],
      users: { protectedUsers: day + 1 },
      devices: { protectedDevicesStats: platforms },
      moduleStatistics: { deviceModules: { endpointSecurity: platforms, edr: platforms } },
    })),
  ).flat();

  function page({ pathname, searchParams: query }, workspace) {
    if (pathname === '/oauth/token') return { access_token: 't' };
    const below =
      workspace === 'root' ? channels : customers.filter((each) => each.parentWorkspaceId === workspace);
    const all = pathname === '/v1/usage' ? usage : below;
    const size = Number(query.get('pageSize'));
    const from = Number(query.get('page')) * size;
    return { items: all.slice(from, from + size), totalElements: all.length };
  }

  const pages = new Map();
  async function fetch(url, { headers }) {
    const workspace = new Headers(headers).get('workspace');
    const key = `${workspace} ${url}`;
    if (!pages.has(key)) pages.set(key, JSON.stringify(page(new URL(url), workspace)));
    return new Response(pages.get(key), { headers: { 'content-type': 'application/json' } });
  }
  const invoices = Buffer.from(
    toCsv(customers.map(({ displayName }) => ({ Customer: displayName, Qty: DAYS, Date: '11/30/2026' }))),
  );
  return { count, fetch, invoices };
}

async function monthEnd({ count, fetch, invoices }) {
  const start = performance.now();
  const { rows } = await usageReport(newClient({ fetch }), { month: '2026-11', pick: 'peakPaid' });
  const reported = performance.now();
  expectCount(compareUsage(rows, rows).length, 0);
  const reconciled = reconcileUsage(rows, parseInvoicedSeats(invoices));
  expectCount(reconciled.filter(({ status, used }) => status === 'ok' && used === DAYS).length, count);
  toCsv(rows);
  return { reportMs: reported - start, restMs: performance.now() - reported };
}

export async function usage() {
  const tenants = { 400: tenant(400), '4,000': tenant(4000) };
  for (const each of Object.values(tenants)) await monthEnd(each);
  const results = await interleave(5, tenants, monthEnd);
  show("Customers' month of daily snapshots: the report, then compare, reconcile and CSV", results);
  for (const [name, key] of [
    ['the report', 'reportMs'],
    ['the rest', 'restMs'],
  ]) {
    const growth = results['4,000'][key] / results[400][key];
    target(`${name}: times as long for ten times the customers (at most 13)`, growth, (x) => x <= 13);
  }
}
