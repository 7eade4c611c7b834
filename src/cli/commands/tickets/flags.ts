import { Argument, Command } from 'commander';
import { withActionFlags } from '../../flags/actions.js';
import type { FlagsOf } from '../../flags/global.js';
import { withScope, withTicketFilters } from '../../flags/records.js';
import { nameList } from '../../flags/values.js';

const tickets = () =>
  new Command('tickets')
    .description('close tickets, or do another action on them, at most once on each')
    .addArgument(
      new Argument('<action>', 'what to do; act sends --input').choices([
        'close',
        'markAsProcessed',
        'addToDataGovernancePermissions',
        'act',
      ]),
    )
    .argument('[id...]', 'only these tickets', nameList)
    .option('--input <file>', 'for act: the body in JSON, with eventAction and any metadata');

export const command = () => withActionFlags(withTicketFilters(withScope(tickets())));

export const examples = [
  'tickets close --customer acme.example --type emailPhishing',
  'tickets close --from handled.csv --apply',
  'tickets act --from chosen.csv --input action.json',
];

export type Flags = FlagsOf<typeof command>;
