import { type Command, Option, type OptionValues } from 'commander';
import { applyFlag, sheetFlag, yesFlag } from './shared.js';

/** The flags of `devices`, `tickets` and `users`. */
export const withActionFlags = <Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
) =>
  command
    .addOption(
      new Option('--from <file>', 'act on the records that list or jobs show wrote to this file').conflicts([
        'customer',
        'all',
        'below',
      ]),
    )
    .addOption(sheetFlag())
    .addOption(
      new Option(
        '--resume',
        'continue the last unfinished job of this action; with none, act on all',
      ).conflicts(['again', 'job']),
    )
    .addOption(new Option('--again', 'act also on what an unfinished job has done').conflicts('job'))
    .option('--job <name>', 'a job with a name acts on each record once, however often it is run')
    .option('--retry-uncertain', 'send again where the first may have arrived, which can act twice')
    .addOption(applyFlag('do it'))
    .addOption(yesFlag());

export interface ActionFlags {
  from?: string;
  sheet?: string;
  resume?: true;
  again?: true;
  job?: string;
  retryUncertain?: true;
  apply?: boolean;
}
