import { Argument, Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { allFlag, customerFlag } from '../../flags/shared.js';

export const command = () =>
  new Command('list')
    .description('list the records of your own workspace, of --customer, or of --all')
    .addArgument(
      new Argument('<what>', 'the kind of record').choices(['users', 'devices', 'tickets', 'admins']),
    )
    .addOption(customerFlag())
    .addOption(allFlag());

export const examples = ['list devices --all --format csv', 'list users --customer acme.example'];

export type Flags = FlagsOf<typeof command>;
