import * as z from 'zod';
import { sleep, within } from '../async/abort.js';
import { clip } from '../schema/validation.js';
import type { Store } from './store.js';
import { ifDamaged } from './unreadable-entry.js';

/** The right to do a piece of work alone. It renews itself until it is released, and expires after a crash. */
export interface Lease {
  /** Aborts once the lease may have been lost: stop the work, since another holder may start. */
  readonly signal: AbortSignal;
  /** Ask just before a write: a process that was frozen can run on before `signal` has heard of it. */
  isHeld(): boolean;
  /** Never rejects or hangs. If the store fails, the lease is left to expire. */
  release(): Promise<void>;
}

/** A lease's lifetime as an option: long enough to renew, and at most an hour. */
export const LeaseMs = z.number().check(z.gte(100), z.lte(3_600_000));

// Stored data. Any entry under the key keeps others out, whatever its version.
const Entry = z.object({ version: z.literal(1), holder: z.string() });

// Two renewals in a row may fail, and the third still comes in time.
const RENEW_AFTER = 1 / 5;
// A store cannot compare and write in one step, so the last fifth is left for a write to arrive in.
const TRUST_FOR = 4 / 5;

const POLL_MS = 100;

interface WaitOptions {
  signal?: AbortSignal | undefined;
  /** The default is just long enough for the lease of a dead holder to expire. */
  maxWaitMs?: number | undefined;
  /** Called once, if another holds the lease. */
  onWait?: (() => void) | undefined;
}

/**
 * Takes the lease on `key` as soon as it is released or expires. Gives `undefined` if another still holds it
 * after `maxWaitMs`. Rejects on an abort, or if the store does.
 */
export async function waitForLease(
  store: Store,
  key: string,
  ttlMs: number,
  { signal, maxWaitMs = ttlMs * (1 + RENEW_AFTER), onWait }: WaitOptions = {},
): Promise<Lease | undefined> {
  signal?.throwIfAborted();
  let lease = await acquireLease(store, key, ttlMs);
  if (lease) return lease;
  onWait?.();
  const deadline = performance.now() + maxWaitMs;
  while (!lease && performance.now() < deadline) {
    await sleep(Math.min(POLL_MS, deadline - performance.now() + 1), signal);
    lease = await acquireLease(store, key, ttlMs);
  }
  return lease;
}

const SHORT_LEASE_MS = 5000;
const MAX_TURN_WAIT_MS = 60_000;

/** Lets one process at a time work out a value and save it. A process that has lost its turn saves nothing. */
export async function withLease<Value>(
  store: Store,
  key: string,
  prepare: () => Promise<Value>,
  save: (value: Value) => Promise<void>,
): Promise<void> {
  const lease = await waitForLease(store, key, SHORT_LEASE_MS, { maxWaitMs: MAX_TURN_WAIT_MS });
  if (!lease)
    throw new Error(`Another process has held ${clip(key)} for a minute. Run again when it has ended.`);
  try {
    const value = await prepare();
    if (!lease.isHeld()) throw lease.signal.reason;
    await save(value);
  } finally {
    await lease.release();
  }
}

/** A damaged lease would never expire, so it is replaced by one that does. */
async function expireIfDamaged(store: Store, key: string, ttlMs: number): Promise<void> {
  const isDamaged = await store.get(key).then(() => false, ifDamaged(true));
  // Not deleted: of two processes that saw the damage, the slower would delete the other's new lease.
  if (isDamaged) await store.set(key, { version: 1, holder: 'unknown' }, ttlMs);
}

/**
 * Takes the lease on `key`, or gives `undefined` if another holds it. Rejects if the store does. `ttlMs` is
 * how long a crash keeps others out.
 */
export async function acquireLease(store: Store, key: string, ttlMs: number): Promise<Lease | undefined> {
  const entry = { version: 1, holder: crypto.randomUUID() };
  const askedAt = Date.now();
  if (!(await store.setIfAbsent(key, entry, ttlMs).catch(ifDamaged(false)))) {
    await expireIfDamaged(store, key, ttlMs);
    return undefined;
  }

  const lost = new AbortController();
  let trustedUntil = 0;
  let expiry: ReturnType<typeof setTimeout> | undefined;
  let renewal: Promise<void> | undefined;
  let released: Promise<void> | undefined;

  function stopTimers(): void {
    clearInterval(renewals);
    clearTimeout(expiry);
  }

  function lose(): void {
    stopTimers();
    if (released) return;
    lost.abort(
      new Error(
        `The lease ${clip(key)} could not be renewed, so another process may have taken over. Check that the store is up and has not lost its data, since a rerun repeats what it has lost.`,
      ),
    );
  }

  function trustFrom(time: number): void {
    trustedUntil = time + ttlMs * TRUST_FOR;
    clearTimeout(expiry);
    expiry = inBackground(setTimeout(lose, Math.max(0, trustedUntil - Date.now())));
  }

  const isTrusted = (): boolean => !lost.signal.aborted && Date.now() < trustedUntil;
  const isOurs = async (): Promise<boolean> =>
    Entry.safeParse(await store.get(key)).data?.holder === entry.holder && isTrusted();

  async function renew(): Promise<void> {
    if (!(await isOurs())) return lose();
    const sentAt = Date.now();
    await store.set(key, entry, ttlMs);
    if (isTrusted() && !released) trustFrom(sentAt);
  }

  async function giveUp(): Promise<void> {
    stopTimers();
    // A renewal that landed after the delete would bring the lease back.
    await renewal;
    if (isTrusted() && (await isOurs())) await store.delete(key);
  }

  const renewals = inBackground(
    setInterval(() => {
      renewal ??= renew()
        .catch(ignore)
        .finally(() => {
          renewal = undefined;
        });
    }, ttlMs * RENEW_AFTER),
  );
  trustFrom(askedAt);

  return {
    signal: lost.signal,
    isHeld() {
      if (!isTrusted()) lose();
      return !released && !lost.signal.aborted;
    },
    release() {
      released ??= within(ttlMs * RENEW_AFTER, giveUp().catch(ignore), ignore, undefined);
      return released;
    },
  };
}

function ignore(): void {}

/** Keeps a timer from holding the process open. Outside Node, a timer is a plain number. */
function inBackground(timer: ReturnType<typeof setTimeout>): ReturnType<typeof setTimeout> {
  timer.unref?.();
  return timer;
}
