import { Argument, Command } from 'commander';
import { withActionFlags } from '../../flags/actions.js';
import type { FlagsOf } from '../../flags/global.js';
import { withScope, withUserFilters } from '../../flags/records.js';
import { nameList } from '../../flags/values.js';

const users = () =>
  new Command('users')
    .description('add, protect, unprotect or remove users; protected users may be billed')
    .addArgument(new Argument('<action>', 'what to do').choices(['add', 'protect', 'unprotect', 'remove']))
    .argument('[email...]', 'their addresses', nameList);

export const command = () => withActionFlags(withUserFilters(withScope(users())));

export const examples = [
  'users unprotect leaver@acme.example --all',
  'users add joiner@acme.example --customer acme.example --apply',
];

export type Flags = FlagsOf<typeof command>;
