import { Command, Option } from 'commander';
import { VERSION } from '../platform/version.js';
import { apply } from './commands/apply.js';
import { baseline } from './commands/baseline.js';
import { check } from './commands/check.js';
import { customers } from './commands/customers.js';
import { devices } from './commands/devices.js';
import { exportCommand } from './commands/export.js';
import { list } from './commands/list.js';
import { roster } from './commands/roster.js';
import { usage } from './commands/usage.js';
import { aRate, refuseMissingValues, type Subcommand } from './flags.js';
import type { Messages } from './output/messages.js';
import { FORMATS } from './output/results.js';
import { REDIS_VARIABLE } from './redis.js';
import type { Host } from './run.js';

const NAME = 'workspace-security';
const SUBCOMMANDS: Subcommand[] = [
  customers,
  list,
  usage,
  roster,
  baseline,
  apply,
  devices,
  exportCommand,
  check,
];

const ABOUT = `
Credentials come from SECURITY_API_REGION, SECURITY_API_CLIENT_ID,
SECURITY_API_CLIENT_SECRET and SECURITY_API_WORKSPACE.

Exit codes: 0 success, 1 some failure, 2 a wrong call or bad input,
3 drift under --check, 130 stopped by Ctrl-C.`;

const examplesText = (lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  ${NAME} ${line}`).join('\n')}`;

/** The parser's message on one line, without what may be a secret that was given as an argument. */
const wrongCall = (text: string): string =>
  text
    .trim()
    .replace(/^error: /, '')
    .replace(/^(unknown option '(?:--[\w-]*|-.)).*'/s, "$1'")
    .replace(/\.?\n\((.*)\)$/, '. $1')
    .replace(/(?<![.?])$/, '.');

/** The parser. It throws in place of exiting, and calls `execute` for the command that was named. */
export function buildProgram(
  { stdout, stderr }: Host,
  messages: Messages,
  execute: (subcommand: Subcommand, command: Command) => Promise<void>,
): Command {
  const program = new Command(NAME)
    .description('Jobs across the customers of an MSP. A job only shows its plan until you apply it.')
    .addOption(new Option('--format <format>', 'how results are printed').choices(FORMATS).default('table'))
    .option('-e, --env-file <file>', 'read the SECURITY_API_* variables from this file alone')
    .addOption(new Option('--state-dir <folder>', 'where jobs keep their state').conflicts('redis'))
    .option('--redis <url>', `share state and the rate limit; also ${REDIS_VARIABLE}`)
    .option('--rate-limit <rate>', 'send no more than this, such as 10/s or 600/min', aRate)
    .option('--mock', 'use made-up customers in place of a tenant')
    .version(VERSION)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      outputError: (text) => messages.tell(`${wrongCall(text)} See --help.`),
    })
    .hook('preAction', (_, command) => refuseMissingValues(command));

  for (const subcommand of SUBCOMMANDS) {
    const command = subcommand.define(program).addHelpText('after', examplesText(subcommand.examples));
    command.action(() => execute(subcommand, command));
  }
  const firstExamples = SUBCOMMANDS.flatMap(({ examples }) => examples.slice(0, 1));
  return program.addHelpText('after', `${examplesText(firstExamples)}\n${ABOUT}`);
}
