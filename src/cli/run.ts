import { CommanderError } from 'commander';
import { EXIT, type Host } from './host.js';
import { buildProgram } from './program.js';

/** Runs one command line, and gives its exit code. Until a command is chosen, it loads nothing but the parser. */
export async function run(args: string[], host: Host): Promise<number> {
  // A write reports its own failure. Without a listener, the stream's event would also end the process.
  for (const stream of [host.stdout, host.stderr]) stream.on('error', () => {});
  let exitCode: number = EXIT.ok;
  const program = buildProgram(host, async (subcommand, command) => {
    const { execute } = await import('./execute.js');
    exitCode = await execute(subcommand, command, host);
  });
  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
    throw error;
  }
}
