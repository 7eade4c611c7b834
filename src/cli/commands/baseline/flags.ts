import { Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { applyFlag, checkFlag, delimiterFlag, encodingFlag, saveFlag, yesFlag } from '../../flags/shared.js';

export const command = () =>
  new Command('baseline')
    .description('create customers, and bring their settings in line with a file')
    .argument('<file>', 'JSON, or a CSV with one customer on each line')
    .addOption(applyFlag())
    .addOption(yesFlag())
    .addOption(checkFlag())
    .addOption(saveFlag())
    .addOption(encodingFlag())
    .addOption(delimiterFlag());

export const examples = ['baseline customers.csv --save plan.json', 'baseline baseline.json --check'];

export type Flags = FlagsOf<typeof command>;
