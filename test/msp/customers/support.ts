import { onTestFinished, vi } from 'vitest';
import { applyCustomerPlan } from 'workspace-security-sdk/msp';
import { LIST_KEYS } from '../../../src/state/store.js';
import { onMock } from '../../support/setup.js';

export const ACME = { domain: 'acme.example', companyName: 'Acme Ltd', adminEmail: 'it@acme.example' };
export const OPS = 'ops@msp.example';
/** An admin of the mock's root, unlike `OPS`. */
export const OWN_ADMIN = 'admin@msp.example';

/** `customer-7` is on trial, `customer-9` is frozen, `customer-4` has limits, and `customer-5` is under `channel-1`. */
export function tenant(mockOptions = {}, clientOptions = {}) {
  const small = { customers: 9, usersPerCustomer: 2, devicesPerCustomer: 1, ticketsPerCustomer: 0 };
  const world = onMock({ ...small, ...mockOptions }, { retryDelayMs: 1, ...clientOptions });
  const { mock } = world;
  return {
    ...world,
    writes: () =>
      mock.requests.filter(
        ({ method, operation }) => method !== 'GET' && !/token|bundleInfo/.test(operation),
      ),
    withDomain: (domain) => [...mock.workspaces.values()].filter((each) => each.domain === domain),
  };
}

/** A store in memory. Its `passMinutes` moves the clock for everything. */
export function clockedStore() {
  const entries = new Map();
  const read = (key) =>
    entries.get(key)?.until > Date.now() ? JSON.parse(entries.get(key).json) : undefined;
  const write = (key, value, ttlMs = Infinity) =>
    entries.set(key, { json: JSON.stringify(value), until: Date.now() + ttlMs });
  return {
    get: async (key) => read(key),
    set: async (key, value, ttlMs) => void write(key, value, ttlMs),
    delete: async (key) => void entries.delete(key),
    setIfAbsent: async (key, value, ttlMs) => read(key) === undefined && Boolean(write(key, value, ttlMs)),
    [LIST_KEYS]: (prefix) => [...entries.keys()].filter((key) => key.startsWith(prefix) && read(key)),
    passMinutes: (minutes) => setClock(Date.now() + minutes * 60_000),
  };
}

export function setClock(time) {
  vi.useFakeTimers({ toFake: ['Date'], now: time });
  onTestFinished(() => vi.useRealTimers());
}

/** An apply with a store of its own, unless it is given one. */
export const apply = (client, plan, options) =>
  applyCustomerPlan(client, plan, { store: clockedStore(), ...options });

export const statuses = ({ results }) => results.map(({ change, status }) => `${change.action} ${status}`);
export const notes = (list) => list.map(({ domain, message }) => `${domain}: ${message}`);
