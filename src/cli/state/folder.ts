import { isAbsolute, resolve } from 'node:path';
import { ConfigurationError } from '../../index.js';
import { LIST_KEYS, type ListableStore } from '../../state/store.js';
import { fileStore } from '../../stores/index.js';
import type { Session, Surroundings } from '../session.js';
import { memoryStore } from './memory-store.js';
import { NoState } from './no-state.js';
import { wrapStore } from './wrap-store.js';

const NO_HOME = 'This user has no home folder to keep state in. Name a folder with --state-dir.';

/** A tenant's state on this machine's disk. */
export async function stateInFolder(
  stateDir: string | undefined,
  tenant: string,
  { purpose, messages }: Surroundings,
): Promise<Pick<Session, 'store' | 'stateLocation'>> {
  const root = stateDir ?? (await usualFolder());
  const folder = root && resolve(root, tenant);
  const store = folder
    ? wrapStore(fileStore(folder), (work) => work.catch((error) => throwAsNoState(error, folder)))
    : wrapStore(memoryStore(), () => Promise.reject(new NoState(NO_HOME)));
  if (purpose !== 'plan') return { store, stateLocation: folder };

  let hasWarned = false;
  const lenient = emptyIfUnreadable(store, ({ message }) => {
    if (!hasWarned)
      messages.tell(
        `Warning: the plan may list what earlier runs have done, and --apply would fail. ${message}`,
      );
    hasWarned = true;
  });
  return { store: lenient, stateLocation: folder };
}

/** A service's account may have no home. env-paths then throws as it loads, or gives a path in the current folder. */
async function usualFolder(): Promise<string | undefined> {
  const envPaths = await import('env-paths').catch(() => undefined);
  const folder = envPaths?.default('workspace-security', { suffix: '' }).data;
  return folder && isAbsolute(folder) ? folder : undefined;
}

/** Only a fault of the disk has a cause. A damaged entry has its own cure. */
function throwAsNoState(error: unknown, folder: string): never {
  if (!(error instanceof ConfigurationError && error.cause instanceof Error)) throw error;
  const [reason] = error.cause.message.split(',');
  throw new NoState(
    `Cannot keep state in ${folder} (${reason}). Give --state-dir a folder that this user owns, on a disk with free space.`,
  );
}

/** A plan changes nothing, and the run that applies it reads the state again. */
function emptyIfUnreadable(store: ListableStore, warn: (error: NoState) => void): ListableStore {
  function skip(error: unknown): undefined {
    if (!(error instanceof NoState)) throw error;
    warn(error);
  }
  return {
    ...store,
    get: (key) => store.get(key).catch(skip),
    async *[LIST_KEYS](prefix) {
      try {
        yield* store[LIST_KEYS](prefix);
      } catch (error) {
        skip(error);
      }
    },
  };
}
