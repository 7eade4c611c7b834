import { Argument, Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { withDeviceFilters, withScope, withTicketFilters, withUserFilters } from '../../flags/records.js';

const list = () =>
  new Command('list')
    .description('list the records of your own workspace, of --customer, or of --all')
    .addArgument(
      new Argument('<what>', 'the kind of record').choices([
        'users',
        'devices',
        'tickets',
        'admins',
        'webhooks',
      ]),
    );

export const command = () => withUserFilters(withDeviceFilters(withTicketFilters(withScope(list()))));

export const examples = [
  'list tickets --all --open --since 24h --sort creationTime',
  'list devices --all --os windows --output devices.csv',
  'list users --customer acme.example --unprotected --fields "email,name"',
];

export type Flags = FlagsOf<typeof command>;
