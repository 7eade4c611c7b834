import { Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { applyFlag, yesFlag } from '../../flags/shared.js';

export const command = () =>
  new Command('offboard')
    .description("save a customer's records, stop its subscription and archive it")
    .requiredOption('--customer <customer>', 'an id, a domain or a name')
    .option('--keep <folder>', 'where the records are saved; needed with --apply')
    .option('--confirm <domain>', "the customer's domain; needed with --apply")
    .addOption(applyFlag('offboard the customer, which the API cannot undo'))
    .addOption(yesFlag());

export const examples = [
  'offboard --customer acme.example',
  'offboard --customer acme.example --keep former-customers --confirm acme.example --apply',
];

export type Flags = FlagsOf<typeof command>;
