import type { Writable } from 'node:stream';
import type { MaybeTerminal } from '../host.js';

/** Where results go. */
export interface Destination {
  isTerminal?: boolean;
  /** It is being appended to, and has its header already. */
  hasHeader?: boolean;
  /** Resolves when the system has taken the text, so a slow reader slows the job. It rejects with `OutputFailed`. */
  write(text: string): Promise<void>;
  /** Called once, at the end. It may give a line for the user. */
  close(succeeded: boolean): Promise<string | undefined>;
}

/** Nothing more can be written, so the command ends. */
export class OutputFailed extends Error {}

/** The reader has gone, as `head` does. That is no failure by itself. */
export class OutputClosed extends OutputFailed {}

export function outputFailure({ code = '', message }: NodeJS.ErrnoException): OutputFailed {
  // Windows reports a closed pipe as EOF, and a closed socket, as over SSH, gives a reset.
  if (['EPIPE', 'EOF', 'ECONNRESET'].includes(code)) return new OutputClosed();
  return new OutputFailed(
    `Cannot write the results (${message}). Check the disk or the file that they go to.`,
  );
}

export const toStream = (stream: MaybeTerminal<Writable>): Destination => ({
  isTerminal: stream.isTTY,
  write: (text) =>
    new Promise((resolve, reject) =>
      stream.write(text, (error) => (error ? reject(outputFailure(error)) : resolve())),
    ),
  close: async () => undefined,
});

export const nowhere: Destination = { write: async () => {}, close: async () => undefined };
