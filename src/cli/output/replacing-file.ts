import { open, realpath, rename, rm, stat } from 'node:fs/promises';
import { cannot } from '../file-errors.js';
import { type Destination, OutputFailed, outputFailure } from './destination.js';

/** Writes beside the file, and replaces it only on success. After a failure, what there is stays in `NAME.partial`. */
export async function replacingFile(path: string): Promise<Destination> {
  const old = await stat(path).catch(() => undefined);
  // A device or a pipe, such as /dev/null, cannot be replaced.
  const isDirect = old !== undefined && !old.isFile();
  const target = old?.isFile() ? await realpath(path) : path;
  const draft = isDirect ? path : `${target}.${process.pid}.tmp`;
  const file = await open(draft, 'w', old?.mode).catch(cannot('write', path));
  let isEmpty = true;

  return {
    async write(text) {
      isEmpty = false;
      await file.writeFile(text).catch((error) => Promise.reject(outputFailure(error)));
    },
    async close(succeeded) {
      try {
        if (!isDirect) await file.sync();
      } finally {
        await file.close();
      }
      if (isDirect) return undefined;
      if (!succeeded && isEmpty) return void (await rm(draft));
      const partial = `${target}.partial`;
      await rename(draft, succeeded ? target : partial).catch(({ code }) => {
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
