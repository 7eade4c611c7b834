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
        'audit-logs',
      ]),
    );

export const command = () =>
  withUserFilters(withDeviceFilters(withTicketFilters(withScope(list())))).option(
    '--time-field <field>',
    "the audit record's field that --since and --until go by",
  );

export const examples = [
  'list tickets --all --open --since 24h --sort creationTime',
  'list devices --all --os windows --output devices.csv',
  'list audit-logs --all --since 2026-11-03 --until 2026-11-03',
  'list users --customer acme.example --unprotected --fields "email,name"',
];

export type Flags = FlagsOf<typeof command>;
