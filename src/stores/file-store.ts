import { sleep } from '../async/abort.js';
import { backoffMs } from '../async/backoff.js';
import { ConfigurationError, SecurityApiError } from '../errors/classes.js';
import { checkSetting } from '../schema/check.js';
import { clip, hasMethods, Text } from '../schema/validation.js';
import { LIST_KEYS, type ListableStore, type Store } from '../state/store.js';
import { ifDamaged } from '../state/unreadable-entry.js';
import { checkKey, checkLifetime, type Entry, formatEntry } from './entry.js';
import { codeOf, EntryFiles } from './entry-files.js';
import { nextTurn, sweep, WRITES_BETWEEN_SWEEPS } from './sweep.js';

const NAME = 'fileStore';

// A rival writer has removed this one's draft or committed its own, or a folder is not there yet.
const OVERTAKEN = ['ENOENT', 'ENOTEMPTY'];
// Windows refuses to touch a file while another process, such as a virus scanner, has it open.
const BUSY_ON_WINDOWS = ['EPERM', 'EACCES', 'EBUSY'];

// About four seconds in all.
const MAX_RETRIES = 100;
const FIRST_PAUSE_MS = 1;
const MAX_PAUSE_MS = 50;

const always = (): boolean => true;

/**
 * A store in a folder of a local disk, for any number of processes on one machine. The first write makes the folder.
 * A write that has resolved survives a kill. If the entry has no lifetime, as a job's record has none, it is flushed
 * to the disk, and survives a power cut too. On a full disk, a write rejects and the old value stays.
 *
 * Expired entries and the leftovers of killed processes are removed in the background, and other files are left
 * alone. Its methods reject with `ConfigurationError` if the folder cannot be used, and the `cause` has the system's
 * `code`, such as `ENOSPC`.
 */
export function fileStore(folder: string): Store {
  if (!hasMethods(globalThis.process, 'getBuiltinModule')) {
    throw new ConfigurationError(
      `${NAME} needs Node 22.3 or later, or Node 20 from 20.16. Upgrade Node, or use redisStore.`,
    );
  }
  const files = new EntryFiles(checkSetting(NAME, Text, folder, 'the folder'));
  const passingFaults = process.platform === 'win32' ? [...OVERTAKEN, ...BUSY_ON_WINDOWS] : OVERTAKEN;
  let writes = 0;

  const withEntry = async <Value>(key: string, action: (id: string) => Value): Promise<Value> =>
    withFile(files.idOf(checkKey(NAME, key)), action);

  async function withFile<Value>(id: string, action: (id: string) => Value): Promise<Value> {
    await nextTurn();
    for (let retries = 0; ; retries++) {
      try {
        if (retries > 0) files.makeFolders();
        return action(id);
      } catch (error) {
        const mayPass = passingFaults.includes(codeOf(error) ?? '');
        if (!mayPass || retries === MAX_RETRIES) throw explain(error, files.folder);
        if (retries > 0) await sleep(backoffMs(retries, FIRST_PAUSE_MS, MAX_PAUSE_MS), undefined);
      }
    }
  }

  /** After the clock was set back, an entry would outlive its lifetime by as much. So its lifetime starts again. */
  function read(id: string): Entry | undefined {
    const entry = files.read(id);
    if (!entry?.ttlMs || !entry.expiresAt) return entry;
    const expiresAt = Date.now() + entry.ttlMs;
    if (entry.expiresAt > expiresAt) {
      const isUnchanged = (): boolean => files.read(id)?.expiresAt === entry.expiresAt;
      files.write(id, formatEntry(NAME, { ...entry, expiresAt }), isUnchanged);
    }
    return entry;
  }

  async function write(
    key: string,
    value: unknown,
    ttlMs: number | undefined,
    onlyIfAbsent: boolean,
  ): Promise<boolean> {
    const lifetime = checkLifetime(NAME, ttlMs);
    const text = formatEntry(NAME, {
      key,
      expiresAt: lifetime && Date.now() + lifetime,
      ttlMs: lifetime,
      value,
    });
    const flush = lifetime === undefined;
    const written = await withEntry(key, (id) =>
      // Checked first as well, so that a caller who cannot win does not cancel another's draft.
      onlyIfAbsent
        ? !read(id) && files.write(id, text, () => !files.read(id), flush)
        : files.write(id, text, always, flush),
    );
    // A folder that cannot be swept fails the next write too, where the caller hears of it.
    if (written && writes++ % WRITES_BETWEEN_SWEEPS === 0) sweep(files).catch(() => {});
    return written;
  }

  const store: ListableStore = {
    get: (key) => withEntry(key, (id) => read(id)?.value),
    async set(key, value, ttlMs) {
      await write(key, value, ttlMs, false);
    },
    delete: (key) => withEntry(key, (id) => files.delete(id)),
    setIfAbsent: (key, value, ttlMs) => write(key, value, ttlMs, true),
    async *[LIST_KEYS](prefix) {
      try {
        for (const id of files.shards().flatMap((shard) => files.idsIn(shard))) {
          const entry = await withFile(id, read).catch(ifDamaged(undefined));
          if (entry?.key?.startsWith(prefix)) yield entry.key;
        }
      } catch (error) {
        throw explain(error, files.folder);
      }
    },
  };
  return store;
}

function explain(error: unknown, folder: string): Error {
  if (error instanceof SecurityApiError) return error;
  // Node's message goes on to name the system call and the file, which the cause keeps.
  const [reason = ''] = (error as Error).message.split(',');
  return new ConfigurationError(
    `${NAME}: cannot use ${clip(folder)} (${clip(reason)}). Give a folder that this user owns, on a disk with free space.`,
    { cause: error },
  );
}
