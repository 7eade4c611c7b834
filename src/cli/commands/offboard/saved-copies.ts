import { mkdir, mkdtemp, open, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../errors/message-of.js';
import { type SecurityApiClient, Workspace } from '../../../index.js';
import type { CustomerRecords } from '../../../msp/index.js';
import { cannot } from '../../file-errors.js';

const LIST_FILES = {
  users: 'users.json',
  devices: 'devices.json',
  tickets: 'tickets.json',
  auditLogs: 'audit-logs.json',
  usage: 'usage.json',
} as const;

export const LISTS = Object.keys(LIST_FILES) as (keyof typeof LIST_FILES)[];

/** Written last, so a folder that has it is complete. */
const MANIFEST_FILE = 'offboarding.json';

// Stored data. A rerun finds an archived customer here, since the service no longer lists it.
const Manifest = z.object({
  version: z.literal(1),
  baseUrl: z.string(),
  mspWorkspaceId: z.string(),
  savedAt: z.string(),
  workspace: Workspace,
});
type Manifest = z.infer<typeof Manifest>;

/** One run's copy of one customer's records, in a folder of its own inside `--keep`. */
export interface SavedCopy extends Manifest {
  folder: string;
}

/** This tenant's complete copies, oldest first. */
export async function findCopies(keep: string, msp: SecurityApiClient): Promise<SavedCopy[]> {
  const names = await readdir(keep).catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' ? [] : cannot('read', keep)(error),
  );
  const copies: SavedCopy[] = [];
  for (const name of names) {
    const folder = join(keep, name);
    // The folder may hold anything else too.
    const manifest = await readFile(join(folder, MANIFEST_FILE), 'utf8')
      .then((text) => Manifest.parse(JSON.parse(text)))
      .catch(() => undefined);
    if (manifest?.baseUrl === msp.baseUrl && manifest.mspWorkspaceId === msp.workspace)
      copies.push({ ...manifest, folder });
  }
  return copies.sort((a, b) => a.savedAt.localeCompare(b.savedAt));
}

/** Saves into a new folder, so that no earlier copy is replaced, and gives its path once it is on disk. */
export async function saveCopy(
  keep: string,
  msp: SecurityApiClient,
  records: CustomerRecords,
): Promise<string> {
  const { workspace } = records;
  const savedAt = new Date().toISOString();
  const manifest: Manifest = {
    version: 1,
    baseUrl: msp.baseUrl,
    mspWorkspaceId: msp.workspace ?? '',
    savedAt,
    workspace,
  };
  // The date comes first, because Windows reserves names such as con.example.
  const name = `${savedAt.slice(0, 10)}-${(workspace.domain || workspace.id).replace(/[^\w.-]+/g, '_').slice(0, 60)}-`;

  const firstMade = await mkdir(keep, { recursive: true }).catch(cannot('write', keep));
  const folder = await mkdtemp(join(keep, name)).catch(cannot('write', keep));
  try {
    for (const list of LISTS) await writeToDisk(join(folder, LIST_FILES[list]), jsonArray(records[list]));
    await writeToDisk(join(folder, MANIFEST_FILE), [`${JSON.stringify(manifest, null, 2)}\n`]);
    await syncFolders(resolve(folder), dirname(resolve(firstMade ?? folder)));
    return folder;
  } catch (error) {
    await rm(folder, { recursive: true, force: true }).catch(() => {});
    throw new Error(
      `Cannot save the records in ${keep}: ${messageOf(error)}. Name another folder in --keep.`,
    );
  }
}

const RECORDS_PER_WRITE = 1000;

/** One record a line, in parts, since a long audit log may not fit in one string. */
function* jsonArray(records: object[]): Generator<string> {
  yield '[';
  for (let at = 0; at < records.length; at += RECORDS_PER_WRITE) {
    const lines = records.slice(at, at + RECORDS_PER_WRITE).map((record) => JSON.stringify(record));
    yield `${at === 0 ? '' : ','}\n${lines.join(',\n')}`;
  }
  yield '\n]\n';
}

const writeToDisk = (path: string, parts: Iterable<string>): Promise<void> =>
  writeFile(path, parts, { flush: true });

/** A new name survives a power cut only once its folder is synced. Windows and some network drives cannot do that. */
async function syncFolders(folder: string, last: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  try {
    await handle.sync();
  } catch (error) {
    if (!/^(EINVAL|ENOTSUP)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
  } finally {
    await handle.close();
  }
  if (folder !== last) await syncFolders(dirname(folder), last);
}
