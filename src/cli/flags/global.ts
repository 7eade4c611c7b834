import { Command, type CommandUnknownOpts, InvalidArgumentError, Option } from 'commander';
import { aRate, nameList, repeated } from './values.js';

export const NAME = 'workspace-security';
export const REDIS_VARIABLE = 'WORKSPACE_SECURITY_REDIS_URL';

const FORMATS = ['table', 'csv', 'json', 'jsonl', 'xlsx'] as const;
export type Format = (typeof FORMATS)[number];

function aDelimiter(text: string): ',' | ';' | '\t' {
  if (text === ',' || text === ';') return text;
  if (text === 'tab' || text === '\t') return '\t';
  throw new InvalidArgumentError('Give ",", ";" or tab.');
}

/** The flags that every command takes. */
export const rootCommand = () =>
  new Command(NAME)
    .option(
      '-e, --env-file <file>',
      'read credentials from this file; may be repeated, if the command only reads',
      repeated,
    )
    .option('--mock', 'use made-up customers in place of a tenant')
    .addOption(
      new Option('--format <format>', 'the default is table, or the ending of --output').choices(FORMATS),
    )
    .option('--output <file>', 'write the results to this file, such as report.xlsx')
    .option('--fields <a,b>', 'print only these fields; may be repeated', nameList)
    .option('--sort <field>', 'sort by this field, or by -field from the highest down')
    .option('--csv-delimiter <character>', 'of the results: ",", ";" or tab', aDelimiter)
    .addOption(new Option('--state-dir <folder>', 'where jobs keep their state').conflicts('redis'))
    .option('--redis <url>', `share state and the rate limit; also ${REDIS_VARIABLE}`)
    .option('--rate-limit <rate>', 'send no more than this, such as 10/s or 600/min', aRate)
    .option('--verbose', 'print a line for each request, on standard error');

export type Declared = () => CommandUnknownOpts;
type OwnFlags<Declare extends Declared> = ReturnType<ReturnType<Declare>['opts']>;

export type GlobalFlags = OwnFlags<typeof rootCommand> & {
  /** Without it, the client is read-only. */
  apply?: boolean;
  yes?: true;
};

/** The flags that a command declares, with the global ones. */
export type FlagsOf<Declare extends Declared> = OwnFlags<Declare> & OwnFlags<typeof rootCommand>;

export type ArgumentsOf<Declare extends Declared> = ReturnType<Declare>['processedArgs'];
