import { onTestFinished, vi } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { exportNew } from 'workspace-security-sdk/msp';
import { pageOf } from '../../support/fake-list.js';
import { times } from '../../support/setup.js';

/** A store that keeps JSON, as real ones do, and lets a test look inside. */
export function memoryStore() {
  const entries = new Map();
  return {
    entries,
    get: async (key) => (entries.has(key) ? JSON.parse(entries.get(key)) : undefined),
    set: async (key, value) => void entries.set(key, JSON.stringify(value)),
    delete: async (key) => void entries.delete(key),
    setIfAbsent: async (key, value) => !entries.has(key) && Boolean(entries.set(key, JSON.stringify(value))),
  };
}

export const entry = (n) => ({ time: n, subType: 'userProtected' });
export const entries = (count, from = 0) => times(count, (n) => entry(from + n));
export const ticket = (n) => ({ id: `t${n}`, ticketDetails: { processed: false } });
export const crash = () => Promise.reject(new Error('crash'));

export const keyOf = (list, kind = 'checkpoint') =>
  `workspace-security-sdk:export:["default","https://log.invalid","acme","${list}","${kind}"]`;

/** Stops the clock, and gives a function that moves it by some hours. */
export function simulatedClock() {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  return (hours) => vi.setSystemTime(Date.now() + hours * 3_600_000);
}

/**
 * One workspace with one log, and a destination for it. `log` is oldest first, whatever the service's `order`.
 * `serve` may replace the honest page.
 */
export function logService({
  order = 'oldest',
  log = [],
  serve = pageOf,
  baseUrl = 'https://log.invalid',
} = {}) {
  const service = { log, requests: 0, store: memoryStore(), written: [], beforeRead: () => {}, run };
  async function fetch(url) {
    const { pathname, searchParams: query } = new URL(url);
    if (pathname.includes('workspaces')) return Response.json({ id: 'acme', displayName: 'Acme' });
    service.requests++;
    service.beforeRead();
    const records = order === 'oldest' ? log : log.toReversed();
    const reply = serve(records, Number(query.get('page')), Number(query.get('pageSize')));
    return reply instanceof Response ? reply : Response.json(reply);
  }
  const client = new SecurityApiClient({ baseUrl, accessToken: 'a-token', workspace: 'acme', fetch });

  /** One run's result, with what it wrote and the requests that it took. */
  async function run({ afterWrite, ...options } = {}) {
    const [writtenBefore, requestsBefore] = [service.written.length, service.requests];
    const { ok, results } = await exportNew(client, {
      list: 'auditLogs',
      store: service.store,
      workspaces: ['acme'],
      write(batch) {
        service.written.push(...batch);
        return afterWrite?.(batch);
      },
      ...options,
    });
    const written = service.written.slice(writtenBefore);
    const records = written.map(({ record }) => record);
    return { ok, ...results[0], written, records, requests: service.requests - requestsBefore };
  }
  return service;
}

/** Options for a run that dies after its `nth` batch: the batch is written, and the checkpoint is saved no more. */
export function dyingAfter(nth, store) {
  let batches = 0;
  const set = (...entry) => (batches >= nth ? crash() : store.set(...entry));
  return { store: { ...store, set }, afterWrite: () => ++batches === nth && crash() };
}

/** What a destination holds that drops repeated keys. */
export const kept = (written) => [...new Map(written.map(({ key, record }) => [key, record])).values()];

/** Records as one text in a fixed order, which compares quickly. */
export const asBag = (records) =>
  records
    .map((record) => JSON.stringify(record))
    .sort()
    .join('\n');
