import * as z from 'zod';
import { sleep, within } from '../async/abort.js';
import { HeaderValue } from '../schema/validation.js';
import { isStore } from '../state/store.js';
import { ifDamaged } from '../state/unreadable-entry.js';
import type { Credentials, Token } from './token-request.js';

/** Where processes share a token. A store from `/stores`, a Keyv instance or a `Map` fits. Entries hold the token in clear text. */
export interface TokenStore {
  get(key: string): unknown;
  set(key: string, entry: { version: number; accessToken: string; renewAt: number }, ttlMs: number): unknown;
  delete(key: string): unknown;
}

// Stored data: a change to this shape or to the key needs a new version, and must still read this one.
const Entry = z.object({ version: z.literal(1), accessToken: HeaderValue, renewAt: z.number() });

const STORE_TIMEOUT_MS = 1000;
// How long one process may keep the others from fetching a token, and how often they look for its result.
const TURN_MS = 10_000;
const POLL_MS = 50;

/** One client's entry in a caller's store. A store that fails, hangs or holds rubbish reads as empty. */
export class StoredToken {
  readonly #store: TokenStore;
  readonly #key: string;

  constructor(store: TokenStore, baseUrl: string, { audience, clientId }: Credentials) {
    this.#store = store;
    this.#key = `workspace-security-sdk:token:${JSON.stringify([baseUrl, audience, clientId])}`;
  }

  /** The stored token, or else a new one, which is then stored. */
  async readOrFetch(
    isUsable: (token: Token) => boolean,
    fetch: () => Promise<Token>,
    signal: AbortSignal,
  ): Promise<{ token: Token; source: 'service' | 'store' }> {
    const giveUpAt = performance.now() + TURN_MS;
    let turn: Turn = 'theirs';
    let stored = await this.#read(signal);
    try {
      while (!(stored && isUsable(stored)) && turn === 'theirs' && performance.now() < giveUpAt) {
        turn = await this.#askForTurn(signal);
        if (turn === 'theirs') await sleep(POLL_MS, signal);
        // Also when the turn is ours, since its last holder may just have stored a token.
        if (turn !== 'nobody') stored = await this.#read(signal);
      }
      if (stored && isUsable(stored)) return { token: stored, source: 'store' };
      if (stored) await tolerate(() => this.#store.delete(this.#key), signal);
      // A turn that has lasted this long may never expire, so it is ours to end.
      if (turn === 'theirs') turn = 'ours';

      const token = await fetch();
      const { accessToken, renewAt } = token;
      const ttlMs = Math.max(1, Math.ceil(renewAt - Date.now()));
      // Awaited, because a serverless function may be frozen as soon as its call returns.
      await tolerate(() => this.#store.set(this.#key, { version: 1, accessToken, renewAt }, ttlMs), signal);
      return { token, source: 'service' };
    } finally {
      if (turn === 'ours') await tolerate(() => this.#store.delete(this.#turnKey));
    }
  }

  async #read(signal: AbortSignal): Promise<Token | undefined> {
    const entry = Entry.safeParse(await tolerate(() => this.#store.get(this.#key), signal)).data;
    return entry && entry.renewAt > Date.now() ? entry : undefined;
  }

  /** Processes that start together take turns, where the store can arrange that. */
  async #askForTurn(signal: AbortSignal): Promise<Turn> {
    const store = this.#store;
    if (!isStore(store)) return 'nobody';
    // A damaged entry is taken over, and so is deleted when the turn ends.
    const take = (): Promise<boolean> =>
      store.setIfAbsent(this.#turnKey, { version: 1 }, TURN_MS).catch(ifDamaged(true));
    const isOurs = await tolerate(take, signal);
    if (isOurs === undefined) return 'nobody';
    return isOurs ? 'ours' : 'theirs';
  }

  get #turnKey(): string {
    return `${this.#key}:turn`;
  }
}

type Turn = 'ours' | 'theirs' | 'nobody';

function tolerate(action: () => unknown, signal?: AbortSignal): Promise<unknown> {
  const nothing = (): undefined => undefined;
  return within(STORE_TIMEOUT_MS, Promise.resolve().then(action).catch(nothing), nothing, signal);
}
