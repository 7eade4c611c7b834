import { Argument, Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { allFlag, customerFlag } from '../../flags/shared.js';

export const command = () =>
  new Command('export')
    .description('print what is new since the last export')
    .addArgument(new Argument('<what>', 'the kind of record').choices(['audit-logs', 'tickets']))
    .addOption(customerFlag())
    .addOption(allFlag('your workspace and all below it (the default)'))
    .option('--job <name>', 'each name keeps its own checkpoint, and a new name starts over', 'default')
    .option('--full', 'print every record, new or not');

export const examples = ['export audit-logs --format jsonl', 'export tickets --job psa --format csv'];

export type Flags = FlagsOf<typeof command>;
