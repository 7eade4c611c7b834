import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { within } from '../async/abort.js';
import { readCapped } from '../platform/read-capped.js';
import { fileText } from '../table/file-text.js';
import { MAX_FILE_BYTES } from '../table/limits.js';
import { readWorkbook } from '../table/read-workbook.js';
import { startsAsWorkbook, type Workbook } from '../table/source.js';
import { BadInput, flagFor, withFileName } from './errors.js';
import { cannot } from './file-errors.js';
import type { Host } from './host.js';
import { type Destination, nowhere, toStream } from './output/destination.js';
import type { Messages } from './output/messages.js';
import { replacingFile } from './output/replacing-file.js';
import { identityOf, STANDARD_ERROR, STANDARD_STREAM } from './paths.js';

// Long enough for a list of every customer's records, piped in under a rate limit.
const READ_MINUTES = 30;

/** Every flag that names a file to write. */
const WRITING_FLAGS = ['output', 'save', 'html', 'writeEnv'] as const;
type WritingFlags = Partial<Record<(typeof WRITING_FLAGS)[number], string>>;

/** The user's files. `-` is standard input or output, and no run overwrites a file that it reads. */
export class Files {
  readonly #host: Host;
  readonly #messages: Messages;
  /** The flag that will write each file, by the file's identity. */
  readonly #written = new Map<string, string>();
  #hasReadStandardInput = false;

  private constructor(host: Host, messages: Messages) {
    this.#host = host;
    this.#messages = messages;
  }

  static async named(flags: WritingFlags, host: Host, messages: Messages): Promise<Files> {
    const files = new Files(host, messages);
    for (const name of WRITING_FLAGS) {
      const path = flags[name];
      if (!path) continue;
      const identity = await identityOf(path);
      const other = files.#written.get(identity);
      if (other) throw new BadInput(`${other} and ${flagFor(name)} both write ${path}. Name two files.`);
      files.#written.set(identity, flagFor(name));
    }
    return files;
  }

  /** Where the results go. They give way to another file on standard output, such as a plan. */
  async openResults(path: string): Promise<Destination> {
    const isTaken = (this.#written.get(STANDARD_STREAM) ?? '--output') !== '--output';
    return isTaken && path === STANDARD_STREAM ? nowhere : this.#openToWrite(path);
  }

  async isFolder(path: string): Promise<boolean> {
    return path !== STANDARD_STREAM && (await stat(path).catch(cannot('read', path))).isDirectory();
  }

  async readBytes(path: string): Promise<Uint8Array> {
    const reading = readCapped(await this.#openToRead(path), MAX_FILE_BYTES).catch(cannot('read', path));
    const name = path === STANDARD_STREAM ? 'standard input' : path;
    const late = (): never => {
      throw new BadInput(
        `Cannot read ${name}: it did not end in ${READ_MINUTES} minutes. Check what writes it.`,
      );
    };
    const { bytes, tooLarge } = await this.#messages.during(
      `Waiting for the end of ${name}.`,
      within(READ_MINUTES * 60_000, reading, late, this.#host.signal),
    );
    if (tooLarge) throw new BadInput(`${name} is larger than 50 MB. Check that it is the right file.`);
    return bytes;
  }

  /** What the parsers of tables take: a workbook, or else the file's bytes. */
  async readTable(path: string, { sheet }: { sheet?: string | undefined }): Promise<Uint8Array | Workbook> {
    const bytes = await this.readBytes(path);
    return startsAsWorkbook(bytes) ? withFileName(path, () => readWorkbook(bytes, { sheet })) : bytes;
  }

  async readText(path: string): Promise<string> {
    const bytes = await this.readBytes(path);
    return withFileName(path, () =>
      fileText({ operation: 'readText', name: 'the file', hasNoOptions: true }, bytes),
    );
  }

  /** Replaces a file in one step. Its flag must be one of `WRITING_FLAGS`. */
  async write(path: string, text: string): Promise<void> {
    const file = await this.#openToWrite(path);
    await file.write(text).catch(async (error: unknown) => {
      await file.close(false);
      throw error;
    });
    await file.close(true);
  }

  async #openToWrite(path: string): Promise<Destination> {
    const { stdout, stderr, signal } = this.#host;
    const identity = await identityOf(path);
    if (identity === STANDARD_STREAM) return toStream(stdout, signal);
    return identity === STANDARD_ERROR ? toStream(stderr, signal) : replacingFile(path);
  }

  async #openToRead(path: string): Promise<AsyncIterable<Uint8Array>> {
    if (path !== STANDARD_STREAM) {
      const flag = this.#written.get(await identityOf(path));
      if (flag) throw new BadInput(`${flag} would overwrite ${path}. Name another file.`);
      return createReadStream(path);
    }
    if (this.#hasReadStandardInput)
      throw new BadInput('Standard input can stand for only one file. Name the other.');
    if (this.#host.stdin.isTTY)
      throw new BadInput('- stands for standard input, but nothing is piped in. Name a file.');
    this.#hasReadStandardInput = true;
    return this.#host.stdin;
  }
}
