import { Argument, Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { allFlag, belowFlag, customerFlag, skipCustomerFlag } from '../../flags/shared.js';

export const command = () =>
  new Command('export')
    .description('print what is new since the last export, or append it to --output')
    .addArgument(new Argument('<what>', 'the kind of record').choices(['audit-logs', 'tickets']))
    .addOption(customerFlag())
    .addOption(allFlag('your workspace and all below it (the default)'))
    .addOption(belowFlag())
    .addOption(skipCustomerFlag())
    .option('--job <name>', 'a name for each further destination, so that each gets every record')
    .option('--full', 'export every record again')
    .option(
      '--preview',
      'show what is new, and do not move the checkpoint; printing to a terminal implies it',
    );

export const examples = [
  'export audit-logs --output audit.jsonl',
  'export tickets --job psa --output tickets.csv',
  'export audit-logs --preview',
];

export type Flags = FlagsOf<typeof command>;
