import { Command, Option } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import {
  applyFlag,
  delimiterFlag,
  encodingFlag,
  sheetFlag,
  skipCustomerFlag,
  yesFlag,
} from '../../flags/shared.js';
import { repeated } from '../../flags/values.js';
import { retryUncertainFlag } from '../baseline/flags.js';

export const command = () =>
  new Command('apply')
    .description('make the changes of a plan that roster or baseline saved')
    .argument('<plan>', 'the file from --save')
    .addOption(
      new Option('--dry-run', 'show what is still to do, and change nothing').implies({ apply: false }),
    )
    .addOption(
      new Option(
        '--baseline <file>',
        'a file that the plan was made from, needed if it sets a webhook; may be repeated',
      ).argParser<string[]>(repeated),
    )
    .addOption(retryUncertainFlag())
    .addOption(skipCustomerFlag())
    .addOption(yesFlag())
    .addOption(sheetFlag())
    .addOption(encodingFlag())
    .addOption(delimiterFlag())
    // On by default, since it is what makes the client writable. Hidden, since the command's name says it.
    .addOption(applyFlag().default(true).hideHelp());

export const examples = [
  'apply plan.json --dry-run',
  'apply plan.json --baseline baseline.json --baseline customers.csv',
];

export type Flags = FlagsOf<typeof command>;
