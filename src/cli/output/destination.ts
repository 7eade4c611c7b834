import type { Writable } from 'node:stream';
import { onAbort } from '../../async/abort.js';
import type { MaybeTerminal } from '../host.js';

/** After Ctrl-C, a write has this long to finish, so that a reader who keeps up gets the results. */
const GRACE_MS = 2000;

/** Where results go. */
export interface Destination {
  isTerminal?: boolean;
  /** It is being appended to, and has its header already. */
  hasHeader?: boolean;
  /** Resolves when the system has taken it, so a slow reader slows the job. It rejects with `OutputFailed`. */
  write(content: string | Uint8Array): Promise<void>;
  /** Called once, at the end. It may give a line for the user. */
  close(succeeded: boolean): Promise<string | undefined>;
}

/** Nothing more can be written, so the command ends. */
export class OutputFailed extends Error {}

/** The reader has gone, as `head` does. That is no failure by itself. */
export class OutputClosed extends OutputFailed {}

/** The reader is still there, and takes nothing. */
export class OutputStalled extends OutputFailed {}

export function outputFailure({ code = '', message }: NodeJS.ErrnoException): OutputFailed {
  // Windows reports a closed pipe as EOF, and a closed socket, as over SSH, gives a reset.
  if (['EPIPE', 'EOF', 'ECONNRESET'].includes(code)) return new OutputClosed();
  return new OutputFailed(
    `Cannot write the results (${message}). Check the disk or the file that they go to.`,
  );
}

export const toStream = (stream: MaybeTerminal<Writable>, signal: AbortSignal): Destination => ({
  isTerminal: stream.isTTY,
  write: (content) =>
    new Promise((resolve, reject) => {
      let grace: NodeJS.Timeout | undefined;
      const giveUpSoon = (): void => {
        grace = setTimeout(() => reject(signal.reason), GRACE_MS);
      };
      const unsubscribe = onAbort(signal, giveUpSoon);
      if (signal.aborted) giveUpSoon();
      stream.write(content, (error) => {
        unsubscribe();
        clearTimeout(grace);
        if (error) reject(outputFailure(error));
        else resolve();
      });
    }),
  close: async () => undefined,
});

export const nowhere: Destination = { write: async () => {}, close: async () => undefined };
