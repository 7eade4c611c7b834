import { Command, Option } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import {
  applyFlag,
  checkFlag,
  customerFlag,
  delimiterFlag,
  encodingFlag,
  saveFlag,
  sheetFlag,
  skipCustomerFlag,
  yesFlag,
} from '../../flags/shared.js';
import { repeated } from '../../flags/values.js';

export const retryUncertainFlag = () =>
  new Option('--retry-uncertain', 'send again what may not have arrived; check the console first');

export const command = () =>
  new Command('baseline')
    .description('create customers, and bring their settings in line with a file')
    .argument('<files...>', 'JSON, a CSV or workbook with one customer on each line, or both')
    .addOption(customerFlag('only this one, as a pilot: an id, a domain or a name'))
    .addOption(skipCustomerFlag())
    .addOption(applyFlag('make the changes, which can bill and grant admin rights'))
    .addOption(yesFlag())
    .addOption(checkFlag())
    .addOption(saveFlag())
    .addOption(
      new Option(
        '--other-bundles <choice>',
        "keep or remove a customer's bundles that are not stated",
      ).choices(['keep', 'remove'] as const),
    )
    .addOption(
      new Option('--recreate <domain>', 'create a customer who was archived; may be repeated').argParser<
        string[]
      >(repeated),
    )
    .addOption(retryUncertainFlag())
    .option('--invite-inherited-admins', 'also invite admins who have their rights from a channel above')
    .addOption(sheetFlag())
    .addOption(encodingFlag())
    .addOption(delimiterFlag());

export const examples = [
  'baseline customers.csv --save plan.json',
  'baseline baseline.json customers.csv --customer acme.example --apply',
  'baseline downgrades.csv --other-bundles remove --apply',
  'baseline baseline.json --check',
];

export type Flags = FlagsOf<typeof command>;
