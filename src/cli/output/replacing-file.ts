import { createReadStream, type Stats } from 'node:fs';
import {
  access,
  constants,
  type FileHandle,
  open,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from 'node:fs/promises';
import { cannot } from '../file-errors.js';
import { type Destination, OutputFailed, outputFailure } from './destination.js';

/** A file that the shell opened for us, as with `3>> log`. */
const DESCRIPTOR = /^\/(dev|proc\/\w+)\/fd\/\d+$/;

const writerTo =
  (file: FileHandle): Destination['write'] =>
  (content) =>
    file.writeFile(content).catch((error) => Promise.reject(outputFailure(error)));

/** Writes beside the file, and replaces it only on success. After a failure, what there is stays in `NAME.partial`. */
export async function replacingFile(path: string): Promise<Destination> {
  const old = await stat(path).catch(() => undefined);
  // A device or a pipe, such as /dev/null, cannot be replaced.
  if (old && (!old.isFile() || DESCRIPTOR.test(path))) {
    const stream = await open(path, 'a').catch(cannot('write', path));
    return { write: writerTo(stream), close: async () => void (await stream.close()) };
  }

  const target = old ? await realpath(path) : path;
  const [draft, partial] = [`${target}.${process.pid}.tmp`, `${target}.partial`];
  const file = await open(draft, 'w', old && 0o600).catch(cannot('write', path));
  const canTakeItsPlace = !old || (await giveSameAccess(file, old));
  if (!canTakeItsPlace)
    await access(target, constants.W_OK).catch(async (error) => {
      await file.close();
      await rm(draft);
      cannot('write', path)(error);
    });
  let isEmpty = true;

  async function replace(): Promise<void> {
    if (canTakeItsPlace) return rename(draft, target);
    await writeFile(target, createReadStream(draft), { flush: true });
    await rm(draft);
  }

  return {
    write(content) {
      isEmpty = false;
      return writerTo(file)(content);
    },
    async close(succeeded) {
      await file.sync().finally(() => file.close());
      if (!succeeded && isEmpty) return void (await rm(draft));
      await (succeeded ? replace() : rename(draft, partial)).catch(({ code }) => {
        throw new OutputFailed(
          `Cannot replace ${path} (${code}). Close it in other programs. The results are in ${draft}.`,
        );
      });
      if (!succeeded)
        return `${path} was not ${old ? 'replaced' : 'written'}. The results of this run are in ${partial}.`;
      // That of an earlier failure is out of date. If Excel has it open, it may stay.
      return void (await rm(partial).catch(() => {}));
    },
  };
}

/**
 * Gives the draft the old file's owner, group and permissions. It is false if someone could still lose access: the
 * owner is another user, the file has a second name, or its permissions are those of Windows, which Node cannot copy.
 */
async function giveSameAccess(draft: FileHandle, old: Stats): Promise<boolean> {
  if (process.platform === 'win32') return false;
  try {
    await draft.chown(old.uid, old.gid);
    await draft.chmod(old.mode);
    return old.nlink === 1;
  } catch {
    return false;
  }
}
