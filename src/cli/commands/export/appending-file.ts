// Other runs may append to the same file, and no lock is shared by all of them: they can be of other tenants or
// users. So each batch is one write in append mode, and what it depends on is checked just before, with no pause.
import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  fsync,
  openSync,
  readSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { sleep } from '../../../async/abort.js';
import { BadInput } from '../../errors.js';
import { cannot } from '../../file-errors.js';
import { type Destination, outputFailure } from '../../output/destination.js';
import { checkOpening, type FileLayout } from './file-layout.js';

const CHUNK_BYTES = 16_384;
/** A line that another run is still writing grows within this time. One that does not was cut. */
const SETTLE_MS = 250;

/** The first bytes of a file that can be appended to. It makes none, since the run may yet be refused. */
export function startOfFile(path: string): Buffer {
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile())
      throw new BadInput(`${path} is a folder, a pipe or a device. Name a file, or leave out --output.`);
    accessSync(old ? path : dirname(path), constants.W_OK);
    if (!old) return Buffer.alloc(0);
    const fd = openSync(path, 'a+');
    const start = bytesAt(fd, 0, CHUNK_BYTES);
    closeSync(fd);
    return start;
  } catch (error) {
    if (error instanceof BadInput) throw error;
    return cannot('write', path)(error as NodeJS.ErrnoException);
  }
}

/** Appends to a file. A write resolves once it is on the disk, since the checkpoint moves next. */
export function appendingFile(path: string, layout: FileLayout): Destination {
  let wasCut = false;

  // The file is opened for each batch, so that one that is rotated or deleted meanwhile is begun again.
  async function append(text: string): Promise<void> {
    const fd = openSync(path, 'a+');
    try {
      checkOpening(path, bytesAt(fd, 0, CHUNK_BYTES), layout);
      if (await repairLastLine(fd, path, layout)) wasCut = true;
      // At offset 0, not appended: two runs that both find the file empty then write the same bytes.
      if (sizeOf(fd) === 0) writeFileSync(path, layout.header, { flag: 'r+' });
      const bytes = Buffer.from(layout.asLines(text));
      if (writeSync(fd, bytes) < bytes.length) throw new Error(`${path} has no room for more`);
      await promisify(fsync)(fd);
    } finally {
      closeSync(fd);
    }
  }
  const write = (text: string): Promise<void> =>
    append(text).catch((error) => Promise.reject(outputFailure(error)));

  return {
    hasHeader: true,
    write,
    async close() {
      // With nothing new, there is still a file, with its header.
      await write('');
      return wasCut ? `${path} ended in a line that was cut short, which was removed.` : undefined;
    },
  };
}

/** Leaves the file ending in a complete line. Says whether one was removed: its checkpoint never moved past it. */
async function repairLastLine(fd: number, path: string, layout: FileLayout): Promise<boolean> {
  for (let settledSize = -1; ; await sleep(SETTLE_MS, undefined)) {
    const size = sizeOf(fd);
    const start = startOfLastLine(fd, size);
    if (start === size) return false;
    if (size !== settledSize) {
      settledSize = size;
      continue;
    }
    const isComplete = layout.isComplete(bytesAt(fd, start, size - start).toString());
    if (isComplete) writeSync(fd, layout.lineEnd);
    // By its path, since Windows cannot shorten a file that is open for appending.
    else truncateSync(path, start);
    return !isComplete;
  }
}

/** The offset after the last line break. */
function startOfLastLine(fd: number, size: number): number {
  for (let end = size; end > 0; end -= CHUNK_BYTES) {
    const from = Math.max(0, end - CHUNK_BYTES);
    const at = bytesAt(fd, from, end - from).lastIndexOf('\n');
    if (at >= 0) return from + at + 1;
  }
  return 0;
}

const sizeOf = (fd: number): number => fstatSync(fd).size;

function bytesAt(fd: number, offset: number, length: number): Buffer {
  const buffer = Buffer.alloc(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, offset));
}
