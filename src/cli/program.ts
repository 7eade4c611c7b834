import { CommanderError, type CommandUnknownOpts } from 'commander';
import { VERSION } from '../platform/version.js';
import { addCompletion } from './commands/completion/add-completion.js';
import { SUBCOMMANDS } from './commands/index.js';
import { NAME, rootCommand } from './flags/global.js';
import { refuseDoubtfulValues } from './flags/refusals.js';
import { EXIT, type Host } from './host.js';
import { messageLine } from './output/escape.js';
import type { Subcommand } from './subcommand.js';

const ABOUT = `
Each command has its own --help, with examples. To try one with no tenant, add --mock.

Credentials come from SECURITY_API_REGION, SECURITY_API_CLIENT_ID,
SECURITY_API_CLIENT_SECRET and SECURITY_API_WORKSPACE.

Exit codes: 0 all that was asked for is known to hold, 1 something is not,
2 a wrong call or bad input, 3 a difference under --check, 130 stopped by Ctrl-C.`;

const examplesText = (lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  ${NAME} ${line}`).join('\n')}`;

/** The parser's message on one line, without what may be a secret that was given as an argument. */
const wrongCall = (text: string): string =>
  text
    .trim()
    .replace(/^error: /, '')
    .replace(/^(unknown option '(?:--[\w-]*|-.)).*'/s, "$1'")
    .replace(/^command-argument value ('.*') is invalid for argument '(\w+)'/s, '$1 is not known as <$2>')
    .replace(
      /^too many arguments.*/s,
      '$& A value goes after its flag, and in double quotes if it has a space.',
    )
    .replace(/\.?\n\((.*)\)$/, '. $1')
    .replace(/(?<![.?])$/, '.');

type Streams = Pick<Host, 'stdout' | 'stderr'>;
type Execute<Result> = (subcommand: Subcommand, command: CommandUnknownOpts) => Promise<Result>;

/** Answers help, completion and a wrong call itself, and calls `execute` for anything else. It gives the exit code. */
export async function parse(args: string[], streams: Streams, execute: Execute<number>): Promise<number> {
  // A write reports its own failure. Without a listener, the stream's event would also end the process.
  for (const stream of [streams.stdout, streams.stderr]) stream.on('error', () => {});
  let exitCode: number = EXIT.ok;
  const program = buildProgram(streams, async (subcommand, command) => {
    exitCode = await execute(subcommand, command);
  });
  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
    throw error;
  }
}

/** The parser. It throws in place of exiting. */
function buildProgram({ stdout, stderr }: Streams, execute: Execute<void>): CommandUnknownOpts {
  const program = rootCommand()
    .description('Jobs across the customers of an MSP. A job only shows its plan until you add --apply.')
    .version(VERSION)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      outputError: (text) => stderr.write(messageLine(`${wrongCall(text)} See --help.`)),
    })
    .addHelpText('after', ABOUT);
  refuseDoubtfulValues(program);

  for (const [heading, subcommands] of Object.entries(SUBCOMMANDS)) {
    program.commandsGroup(heading);
    for (const subcommand of subcommands) {
      const command = subcommand.command().copyInheritedSettings(program);
      command.addHelpText('after', examplesText(subcommand.examples));
      command.action(() => execute(subcommand, command));
      refuseDoubtfulValues(command);
      program.addCommand(command);
    }
  }
  addCompletion(program, stdout);
  return program.helpCommand(true);
}
