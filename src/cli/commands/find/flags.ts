import { Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { allFlag, belowFlag, customerFlag, skipCustomerFlag } from '../../flags/shared.js';

export const command = () =>
  new Command('find')
    .description('search the users, admins and devices of all customers')
    .argument('<text>', 'part of an address, a name, a hostname or an enrollment code')
    .addOption(customerFlag())
    .addOption(allFlag('your workspace and all below it (the default)'))
    .addOption(belowFlag())
    .addOption(skipCustomerFlag());

export const examples = ['find laptop-0042', 'find "@acme.example" --output people.csv'];

export type Flags = FlagsOf<typeof command>;
