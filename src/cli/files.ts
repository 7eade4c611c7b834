import { readFile, stat, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { decodeText, MAX_FILE_BYTES, plainText } from '../platform/decode-text.js';
import { BadInput } from './errors.js';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path',
  EISDIR: 'it is a folder. Name a file',
  EACCES: 'access is denied. Check its permissions',
  EBUSY: 'another program has it open. Close it there',
};

/** For `catch`: turns the system's error into one that names the file and the cure. */
export const cannot =
  (verb: 'read' | 'write', path: string) =>
  ({ code = '', message }: NodeJS.ErrnoException): never => {
    throw new BadInput(`Cannot ${verb} ${path}: ${REASONS[code] ?? message}.`);
  };

export const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(cannot('read', path))).isDirectory();

export async function readBytes(path: string): Promise<Uint8Array> {
  const { size } = await stat(path).catch(cannot('read', path));
  if (size > MAX_FILE_BYTES)
    throw new BadInput(`${path} is larger than 50 MB. Check that it is the right file.`);
  return readFile(path).catch(cannot('read', path));
}

export async function readText(path: string): Promise<string> {
  const text = decodeText(await readBytes(path));
  if (text === undefined || text.includes('\0')) throw new BadInput(`${path} is not text. Save it as UTF-8.`);
  return plainText(text);
}

/** `source` is the file that the plan was made from. */
export async function savePlan(path: string, plan: object, source: string): Promise<void> {
  if (resolve(path) === resolve(source))
    throw new BadInput(`--save would overwrite ${source}. Name another file.`);
  await writeFile(path, `${JSON.stringify(plan, null, 2)}\n`).catch(cannot('write', path));
}
