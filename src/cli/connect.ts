import { createHash } from 'node:crypto';
import type { SecureContext } from 'node:tls';
import { type ClientOptions, SecurityApiClient } from '../index.js';
import { redisLimiter, redisStore } from '../stores/index.js';
import { requireTenant } from './environment.js';
import type { GlobalFlags } from './flags/global.js';
import { trustedAuthorities } from './network/authorities.js';
import { listener } from './network/listener.js';
import { routeTo } from './network/route.js';
import { connectRedis, redisUrl, withPrefix } from './redis.js';
import type { Session, Surroundings } from './session.js';
import { stateInFolder } from './state/folder.js';
import { memoryStore } from './state/memory-store.js';
import { wrapStore } from './state/wrap-store.js';

export type Connection = Pick<Session, 'client' | 'store' | 'stateLocation'> & { close?(): unknown };

type State = Omit<Connection, 'client'> & Pick<ClientOptions, 'limiter'>;

/** The same in each run, so that a plan saved with `--mock` still applies. */
const MOCK_URL = 'https://api.mock.invalid';

/** The mock's data is new in each run, so state that outlived the run would describe changes that are gone. */
export async function connectToMock(
  options: ClientOptions,
  flags: GlobalFlags,
  { messages }: Surroundings,
): Promise<Connection> {
  const { createMockApi } = await import('../testing/index.js');
  const onEvent = listener(flags, messages);
  return {
    client: new SecurityApiClient({
      ...createMockApi({ baseUrl: MOCK_URL }).clientOptions,
      ...options,
      onEvent,
    }),
    store: memoryStore(),
    stateLocation: 'memory',
  };
}

export async function connectToTenant(
  options: ClientOptions,
  flags: GlobalFlags,
  surroundings: Surroundings,
  envFile: string | undefined,
): Promise<Connection> {
  const { env, messages } = surroundings;
  requireTenant(env, envFile);
  // This one checks the variables and gives the address, which the route and the state depend on.
  const plain = SecurityApiClient.fromEnv(options, env);
  const authorities = await trustedAuthorities(surroundings);
  const route = await routeTo(plain.baseUrl, env, authorities);
  const url = redisUrl(flags, env);
  const { limiter, close, ...state }: State = await (url
    ? stateInRedis(url, authorities, tenantKey(plain), surroundings)
    : stateInFolder(flags.stateDir, tenantKey(plain), surroundings));
  const onEvent = listener(flags, messages);
  return {
    ...state,
    client: SecurityApiClient.fromEnv({ ...options, fetch: route?.fetch, limiter, onEvent }, env),
    close: () => Promise.all([close?.(), route?.close()]),
  };
}

async function stateInRedis(
  url: string,
  authorities: SecureContext | undefined,
  tenant: string,
  { messages, purpose, signal }: Surroundings,
): Promise<State> {
  const waitFor = <Value>(work: Promise<Value>): Promise<Value> =>
    messages.during('Waiting for Redis to answer.', work);
  const { redis, warnings, close } = await waitFor(connectRedis(url, signal, authorities));
  if (purpose === 'record') for (const warning of warnings) messages.tell(`Warning: ${warning}`);
  const store = wrapStore(withPrefix(redisStore(redis), `workspace-security:${tenant}:`), waitFor);
  return {
    store,
    stateLocation: url.replace(/\?.*/, '').replace(/(?<=:\/\/).*@/, ''),
    limiter: redisLimiter(redis),
    close,
  };
}

// Stored data is found under this, so it must never change.
export const tenantKey = ({ baseUrl, workspace }: SecurityApiClient): string =>
  createHash('sha256').update(`${baseUrl} ${workspace}`).digest('hex').slice(0, 16);
