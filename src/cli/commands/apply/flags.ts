import { Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { applyFlag, yesFlag } from '../../flags/shared.js';

export const command = () =>
  new Command('apply')
    .description('make the changes of a plan that roster or baseline saved')
    .argument('<plan>', 'the file from --save')
    .option('--baseline <file>', 'the file that the plan was made from, if it sets a webhook')
    .addOption(yesFlag())
    // The command's name says it already.
    .addOption(applyFlag().default(true).hideHelp());

export const examples = ['apply plan.json', 'apply plan.json --baseline baseline.json'];

export type Flags = FlagsOf<typeof command>;
