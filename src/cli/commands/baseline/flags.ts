import { Command, Option } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import {
  applyFlag,
  checkFlag,
  customerFlag,
  delimiterFlag,
  encodingFlag,
  saveFlag,
  yesFlag,
} from '../../flags/shared.js';

export const retryUncertainFlag = () =>
  new Option('--retry-uncertain', 'send again what may not have arrived; check the console first');

export const command = () =>
  new Command('baseline')
    .description('create customers, and bring their settings in line with a file')
    .argument('<files...>', 'JSON, a CSV with one customer on each line, or both')
    .addOption(customerFlag('only this one, as a pilot: an id, a domain or a name'))
    .addOption(applyFlag('make the changes, which can bill and grant admin rights'))
    .addOption(yesFlag())
    .addOption(checkFlag())
    .addOption(saveFlag())
    .addOption(retryUncertainFlag())
    .option('--invite-inherited-admins', 'also invite admins who have their rights from a channel above')
    .addOption(encodingFlag())
    .addOption(delimiterFlag());

export const examples = [
  'baseline customers.csv --save plan.json',
  'baseline baseline.json customers.csv --customer acme.example --apply',
  'baseline baseline.json --check',
];

export type Flags = FlagsOf<typeof command>;
