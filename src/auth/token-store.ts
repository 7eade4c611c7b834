import { sleep, within } from '../async/abort.js';
import { isStore } from '../state/store.js';
import { ifDamaged } from '../state/unreadable-entry.js';
import { tokenCipher } from './token-cipher.js';
import type { Credentials, Renew, Token } from './token-request.js';

/**
 * Where processes share a token. A store from `/stores`, a Keyv instance or a `Map` fits. An entry is JSON, and is
 * encrypted under a key that is derived from the client's secret.
 */
export interface TokenStore {
  get(key: string): unknown;
  set(key: string, entry: { version: number }, ttlMs: number): unknown;
  delete(key: string): unknown;
}

const STORE_TIMEOUT_MS = 1000;
// How long one process may keep the others from fetching a token, and how often they look for its result.
const TURN_MS = 10_000;
const POLL_MS = 50;

type Turn = 'ours' | 'theirs' | 'nobody';

/** Gives the stored token, or else fetches one and stores it. A store that fails, hangs or holds rubbish reads as empty. */
export function throughStore(
  store: TokenStore,
  baseUrl: string,
  credentials: Credentials,
  fetch: Renew,
): Renew {
  const { audience, clientId, clientSecret } = credentials;
  const clientKey = `workspace-security-sdk:token:${JSON.stringify([baseUrl, audience, clientId])}`;

  return async (signal, refused) => {
    const cipher = await tokenCipher(clientSecret, clientKey);
    // Each secret has its own entry, so that two do not evict each other during a rotation.
    const key = `${clientKey}:${cipher.secretId}`;
    const turnKey = `${key}:turn`;
    const read = async (): Promise<Token | undefined> => {
      const token = await tolerate(async () => cipher.decrypt(await store.get(key)), signal);
      return token && token.renewAt > Date.now() && token.accessToken !== refused ? token : undefined;
    };

    const giveUpAt = performance.now() + TURN_MS;
    let turn: Turn = 'theirs';
    let stored = await read();
    try {
      while (!stored && turn === 'theirs' && performance.now() < giveUpAt) {
        turn = await askForTurn(store, turnKey, signal);
        if (turn === 'theirs') await sleep(POLL_MS, signal);
        // Also when the turn is ours, since its last holder may just have stored a token.
        if (turn !== 'nobody') stored = await read();
      }
      if (stored) return stored;
      // A turn that has lasted this long may never expire, so it is ours to end.
      if (turn === 'theirs') turn = 'ours';

      const token = await fetch(signal);
      const entry = await cipher.encrypt(token);
      const ttlMs = Math.max(1, Math.ceil(token.renewAt - Date.now()));
      // Awaited, because a serverless function may be frozen as soon as its call returns.
      await Promise.all([
        tolerate(() => store.set(key, entry, ttlMs), signal),
        // Format 1 lies under this key, and holds a token in clear. It is never read.
        tolerate(() => store.delete(clientKey), signal),
      ]);
      return token;
    } finally {
      if (turn === 'ours') await tolerate(() => store.delete(turnKey));
    }
  };
}

/** Processes that start together take turns, where the store can arrange that. */
async function askForTurn(store: TokenStore, turnKey: string, signal: AbortSignal): Promise<Turn> {
  if (!isStore(store)) return 'nobody';
  // A damaged entry is taken over, and so is deleted when the turn ends.
  const take = (): Promise<boolean> =>
    store.setIfAbsent(turnKey, { version: 1 }, TURN_MS).catch(ifDamaged(true));
  const isOurs = await tolerate(take, signal);
  if (isOurs === undefined) return 'nobody';
  return isOurs ? 'ours' : 'theirs';
}

function tolerate<Value>(
  action: () => Value | Promise<Value>,
  signal?: AbortSignal,
): Promise<Value | undefined> {
  const nothing = (): undefined => undefined;
  return within(STORE_TIMEOUT_MS, Promise.resolve().then(action).catch(nothing), nothing, signal);
}
