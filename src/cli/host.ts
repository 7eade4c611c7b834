import type { Readable, Writable } from 'node:stream';

export type Env = Readonly<Record<string, string | undefined>>;

export type MaybeTerminal<Stream> = Stream & { isTTY?: boolean };

/** What the command uses of its process. */
export interface Host {
  env: Env;
  stdin: MaybeTerminal<Readable>;
  stdout: MaybeTerminal<Writable>;
  stderr: MaybeTerminal<Writable>;
  /** Aborts on Ctrl-C. */
  signal: AbortSignal;
}

/** 130 is what shells give for a program that Ctrl-C ended. */
export const EXIT = { ok: 0, failure: 1, badInput: 2, drift: 3, stopped: 130 } as const;
