import { Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { withActionFlags, withScope, withTicketFilters } from '../../flags/records.js';
import { nameList } from '../../flags/values.js';

const tickets = () =>
  new Command('tickets')
    .description('close tickets, or do another action on them, at most once on each')
    .argument('<action>', "close, or the service's name of another action")
    .argument('[id...]', 'only these tickets', nameList);

export const command = () => withActionFlags(withTicketFilters(withScope(tickets())));

export const examples = [
  'tickets close --customer acme.example --type emailPhishing',
  'tickets close --from handled.csv --apply',
];

export type Flags = FlagsOf<typeof command>;
