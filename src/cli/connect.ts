import { createHash } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type ClientOptions, SecurityApiClient } from '../index.js';
import { fileStore, redisLimiter, redisStore } from '../stores/index.js';
import { requireTenant } from './environment.js';
import { BadInput } from './errors.js';
import type { GlobalFlags } from './flags/global.js';
import { connectRedis, redisUrl, withPrefix } from './redis.js';
import type { Session, Surroundings } from './session.js';

export type Connection = Pick<Session, 'client' | 'store' | 'stateLocation'> & { close?(): unknown };

/** The mock's data is new in each run, so state that outlived the run would describe changes that are gone. */
export async function connectToMock(options: ClientOptions): Promise<Connection> {
  const { createMockApi } = await import('../testing/index.js');
  const folder = await mkdtemp(join(tmpdir(), 'workspace-security-mock-'));
  return {
    client: new SecurityApiClient({ ...createMockApi().clientOptions, ...options }),
    store: () => fileStore(folder),
    stateLocation: folder,
    close: () => rm(folder, { recursive: true, force: true }),
  };
}

export async function connectToTenant(
  options: ClientOptions,
  flags: GlobalFlags,
  { env }: Surroundings,
  envFile: string | undefined,
): Promise<Connection> {
  requireTenant(env, envFile);
  const client = SecurityApiClient.fromEnv(options, env);
  const tenant = tenantKey(client);
  const url = redisUrl(flags, env);
  if (!url) {
    const root = flags.stateDir ?? (await usualStateFolder());
    const folder = root && resolve(root, tenant);
    return { client, store: () => fileStore(folder ?? noStateFolder()), stateLocation: folder };
  }
  const { redis, close } = await connectRedis(url);
  return {
    client: SecurityApiClient.fromEnv({ ...options, limiter: redisLimiter(redis) }, env),
    store: () => withPrefix(redisStore(redis), `workspace-security:${tenant}:`),
    stateLocation: url.replace(/\?.*/, '').replace(/(?<=:\/\/).*@/, ''),
    close,
  };
}

/** env-paths throws as it loads if the user has no home folder, as a service's account may not. */
const usualStateFolder = (): Promise<string | undefined> =>
  import('env-paths').then(
    ({ default: envPaths }) => envPaths('workspace-security', { suffix: '' }).data,
    () => undefined,
  );

function noStateFolder(): never {
  throw new BadInput('This user has no home folder to keep state in. Name a folder with --state-dir.');
}

// Stored data is found under this, so it must never change.
export const tenantKey = ({ baseUrl, workspace }: SecurityApiClient): string =>
  createHash('sha256').update(`${baseUrl} ${workspace}`).digest('hex').slice(0, 16);
