import { within } from '../async/abort.js';
import { TimeoutError } from '../errors/classes.js';
import { clip } from '../schema/validation.js';
import { type Lease, waitForLease } from '../state/lease.js';
import { isStore, type Store } from '../state/store.js';
import { ifDamaged } from '../state/unreadable-entry.js';
import { secretId } from './signature.js';

/**
 * Where servers record the deliveries that they have handled. With `fileStore` or `redisStore`, two servers never
 * run one delivery at once. A Keyv instance or a `Map` fits too, without that guarantee, and a redelivery runs again
 * while Keyv hides a failing backend.
 */
export interface DeliveryStore {
  get(key: string): unknown;
  set(key: string, entry: { version: number }, ttlMs: number): unknown;
}

interface OnceOptions {
  secrets: string[];
  store?: DeliveryStore | undefined;
  timeoutMs: number;
  /** Hears of the faults that do not fail a delivery. */
  report: (error: unknown) => void;
}

const REMEMBERED_IN_MEMORY = 10_000;
const STORE_TTL_MS = 7 * 86_400_000;
const STORE_TIMEOUT_MS = 5000;

// Short, so that a copy which waits for a crashed server takes over before its own time is up.
const LEASE_MS = 10_000;

// Stored data: any entry under this key means "handled". Format 1 named no secret, so it counts for every handler.
const format1Key = (id: string): string => `workspace-security-sdk:webhook:${id}`;

/**
 * Stored data: a key for each secret. Two webhooks may get the same event, and only their secrets tell
 * them apart. During a rotation, a handler shares keys with those of the old secret and with those of the new.
 */
const keysFor = (kind: 'handled' | 'lease', secretIds: string[], id: string): string[] =>
  secretIds.map((each) => `workspace-security-sdk:webhook-${kind}:${each}:${id}`);

/** Runs the work for each delivery id until it succeeds once. Copies that arrive together share one run. */
export function oncePerId({ secrets, store: given, timeoutMs, report }: OnceOptions) {
  const store = given && withTimeouts(given as Store, Math.min(timeoutMs, STORE_TIMEOUT_MS));
  const running = new Map<string, Promise<void>>();
  const succeeded = new Set<string>();
  let secretIds: string[] = [];

  async function isHandled(id: string): Promise<boolean> {
    if (succeeded.has(id)) return true;
    if (!store) return false;
    const keys = [...keysFor('handled', secretIds, id), format1Key(id)];
    // A damaged entry counts too, since an entry is begun only after its work has succeeded.
    return (await Promise.all(keys.map((key) => store.get(key).catch(ifDamaged(true))))).some(Boolean);
  }

  async function remember(id: string): Promise<void> {
    succeeded.add(id);
    const [oldest] = succeeded;
    if (oldest !== undefined && succeeded.size > REMEMBERED_IN_MEMORY) succeeded.delete(oldest);
    if (!store) return;
    const keys = keysFor('handled', secretIds, id);
    // The work is done, and failing now would ask for it again.
    await Promise.all(keys.map((key) => store.set(key, { version: 2 }, STORE_TTL_MS).catch(report)));
  }

  async function runUnlessHandled(id: string, work: () => unknown): Promise<void> {
    if (await isHandled(id)) return;
    const run = Promise.resolve().then(work);
    const late = (): never => {
      // The work cannot be stopped. If it does succeed, a later copy need not run.
      run.then(() => remember(id), report);
      throw new TimeoutError(
        `Webhook delivery ${clip(id)}: your listener did not end within ${timeoutMs} ms, so a redelivery will run it again. Hand slow work to a queue, or raise timeoutMs.`,
      );
    };
    await within(timeoutMs, run, late, undefined);
    await remember(id);
  }

  /**
   * Waits while another server has the delivery. To refuse it would count towards turning the webhook off,
   * and to accept it would lose it if that server crashed.
   */
  async function runAlone(shared: Store, id: string, work: () => unknown): Promise<void> {
    const giveUpAt = performance.now() + timeoutMs;
    const leases: Lease[] = [];
    try {
      for (const key of keysFor('lease', secretIds, id)) {
        if (await isHandled(id)) return;
        const lease = await waitForLease(shared, key, LEASE_MS, { maxWaitMs: giveUpAt - performance.now() });
        if (!lease) {
          throw new TimeoutError(
            `Webhook delivery ${clip(id)}: another server was still running it after ${timeoutMs} ms. Hand slow work to a queue, or raise timeoutMs.`,
          );
        }
        leases.push(lease);
        lease.signal.addEventListener('abort', () => report(lease.signal.reason));
      }
      await runUnlessHandled(id, work);
    } finally {
      await Promise.all(leases.map((lease) => lease.release()));
    }
  }

  async function run(id: string, work: () => unknown): Promise<void> {
    // Sorted, so that servers take their leases in one order.
    if (secretIds.length === 0) secretIds = (await Promise.all([...new Set(secrets)].map(secretId))).sort();
    return store && isStore(given) ? runAlone(store, id, work) : runUnlessHandled(id, work);
  }

  return (id: string, work: () => unknown): Promise<void> => {
    const current = running.get(id) ?? run(id, work).finally(() => running.delete(id));
    running.set(id, current);
    return current;
  };
}

function withTimeouts(store: Store, ms: number): Store {
  function bounded<Value>(method: keyof Store, call: () => Promise<Value>): Promise<Value> {
    const late = (): never => {
      throw new TimeoutError(
        `The webhook store did not answer ${method} within ${ms} ms. Check that its backend is up.`,
      );
    };
    return within(ms, Promise.resolve().then(call), late, undefined);
  }
  return {
    get: (key) => bounded('get', () => store.get(key)),
    set: (...entry) => bounded('set', () => store.set(...entry)),
    delete: (key) => bounded('delete', () => store.delete(key)),
    setIfAbsent: (...entry) => bounded('setIfAbsent', () => store.setIfAbsent(...entry)),
  };
}
