// Other runs may append to the same file, and no lock is shared by all of them: they can be of other tenants or
// users. So each batch is one write in append mode, and what it depends on is checked just before, with no pause.
import fs from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { sleep } from '../../../async/abort.js';
import { cannot } from '../../file-errors.js';
import type { Format } from '../../flags/global.js';
import { type Destination, outputFailure } from '../../output/destination.js';
import { escapeLine } from '../../output/escape.js';
import { checkedHeader, isComplete } from './file-layout.js';

const CHUNK_BYTES = 16_384;
/** A line that another run is still writing grows within this time. One that does not was cut. */
const SETTLE_MS = 250;

/** The first bytes of a file that can be appended to. It makes none, since the run may yet be refused. */
export function startOfFile(path: string): Buffer {
  try {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw new Error('it is a folder, a pipe or a device. Name a file');
    fs.accessSync(old ? path : dirname(path), fs.constants.W_OK);
    if (!old) return Buffer.alloc(0);
    const fd = fs.openSync(path, 'r');
    const start = bytesAt(fd, 0, CHUNK_BYTES);
    fs.closeSync(fd);
    return start;
  } catch (error) {
    return cannot('write', path)(error as NodeJS.ErrnoException);
  }
}

/**
 * Appends to a file. A write resolves once it is on the disk, since the checkpoint moves next. If the format has a
 * header, that must be the first write: it is compared with the file's, and kept for when the file is empty.
 */
export function appendingFile(path: string, format: Format): Destination {
  const checked = (header: string): string => checkedHeader(path, startOfFile(path), header);
  let header = format === 'jsonl' ? checked('') : undefined;
  let note: string | undefined;

  /** Leaves the file ending in a complete line. The checkpoint never moved past one that was cut. */
  async function repairLastLine(fd: number, header: string): Promise<void> {
    for (let settledSize = -1; ; await sleep(SETTLE_MS, undefined)) {
      const { size } = fs.fstatSync(fd);
      const start = startOfLastLine(fd, size);
      if (start === size) return;
      if (size !== settledSize) settledSize = size;
      else if (isComplete(bytesAt(fd, start, size - start).toString(), header, format))
        return void fs.writeSync(fd, format === 'csv' ? '\r\n' : '\n');
      else {
        note = `${path} ended in a line that was cut short, which was removed.`;
        // By its path, since Windows cannot shorten a file that is open for appending.
        return fs.truncateSync(path, start);
      }
    }
  }

  // The file is opened for each batch, so that one that is rotated or deleted meanwhile is begun again.
  async function append(text: string, header: string): Promise<void> {
    const fd = fs.openSync(path, 'a+');
    try {
      await repairLastLine(fd, header);
      // At offset 0, not appended: two runs that both find the file empty then write the same bytes.
      if (fs.fstatSync(fd).size === 0) fs.writeFileSync(path, header, { flag: 'r+' });
      // A cut inside a cell of several lines would leave a quote open, which swallows the records after it.
      const bytes = Buffer.from(format === 'csv' ? text.replace(/"[^"]*"/g, escapeLine) : text);
      if (fs.writeSync(fd, bytes) < bytes.length) throw new Error(`${path} has no room for more`);
      await promisify(fs.fsync)(fd);
    } finally {
      fs.closeSync(fd);
    }
  }

  async function write(text: string): Promise<void> {
    if (header === undefined) header = checked(text);
    else await append(text, checked(header)).catch((error) => Promise.reject(outputFailure(error)));
  }
  // With nothing new, there is still a file, with its header.
  return { write, close: async (succeeded) => (succeeded ? write('').then(() => note) : note) };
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

function bytesAt(fd: number, offset: number, length: number): Buffer {
  const buffer = Buffer.alloc(length);
  return buffer.subarray(0, fs.readSync(fd, buffer, 0, length, offset));
}
