import { Argument, Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { allFlag, belowFlag, customerFlag } from '../../flags/shared.js';

export const command = () =>
  new Command('export')
    .description('print what is new since the last export, or append it to --output')
    .addArgument(new Argument('<what>', 'the kind of record').choices(['audit-logs', 'tickets']))
    .addOption(customerFlag())
    .addOption(allFlag('your workspace and all below it (the default)'))
    .addOption(belowFlag())
    .option('--job <name>', 'one name for each destination; each has its own checkpoint', 'default')
    .option('--full', 'export every record, new or not; schedule it too, for late and changed records')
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
