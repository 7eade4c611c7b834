import type { Host } from './host.js';
import { parse } from './program.js';

/** Runs one command line, and gives its exit code. Until a command is chosen, it loads nothing but the parser. */
export const run = (args: string[], host: Host): Promise<number> =>
  parse(args, host, async (subcommand, command) => {
    const { execute } = await import('./execute.js');
    return execute(subcommand, command, host);
  });
