import type { Writable } from 'node:stream';
import { type Command, CommanderError } from 'commander';
import { onAbort } from '../async/abort.js';
import type { Env } from './environment.js';
import { isBadInput } from './errors.js';
import type { GlobalFlags, Subcommand } from './flags.js';
import { EXIT, Messages } from './output/messages.js';
import { OutputClosed, Results } from './output/results.js';
import { buildProgram } from './program.js';
import { withSession } from './session.js';

/** What the command uses of its process. */
export interface Host {
  env: Env;
  stdout: Writable;
  stderr: Writable;
  /** Aborts on Ctrl-C. */
  signal: AbortSignal;
}

/** Runs one command line, and gives its exit code. It never rejects. */
export async function run(args: string[], host: Host): Promise<number> {
  // A write reports its own failure. Without a listener, the stream's event would also end the process.
  for (const stream of [host.stdout, host.stderr]) stream.on('error', () => {});
  const messages = new Messages(host.stderr, host.signal);
  const program = buildProgram(host, messages, (subcommand, command) =>
    execute(subcommand, command, host, messages),
  );
  const unsubscribe = onAbort(host.signal, () =>
    messages.tell('Stopping. Press Ctrl-C again to quit at once.'),
  );
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
    if (!(error instanceof OutputClosed)) messages.fail(error);
    if (isBadInput(error)) return EXIT.badInput;
  } finally {
    unsubscribe();
    messages.clearProgress();
  }
  if (!host.signal.aborted) return messages.exitCode;
  messages.tell('Stopped. Run the same command again to resume.');
  return EXIT.stopped;
}

async function execute(subcommand: Subcommand, command: Command, host: Host, messages: Messages) {
  const flags = command.optsWithGlobals<GlobalFlags>();
  const results = new Results(host.stdout, flags.format, messages);
  try {
    await withSession(flags, { env: host.env, signal: host.signal, messages, results }, (session) =>
      subcommand.run(session, flags, ...command.processedArgs),
    );
  } catch (error) {
    if (error instanceof OutputClosed || (isBadInput(error) && !results.hasBegun)) throw error;
    // The JSON array is closed after a failure too. If that fails as well, the first cause is the one to tell.
    await results.end().catch(() => {});
    throw error;
  }
  await results.end();
}
