import { Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { allFlag, belowFlag, customerFlag } from '../../flags/shared.js';

export const command = () =>
  new Command('report')
    .description("show each customer's seats, devices, open tickets and admins")
    .addOption(customerFlag())
    .addOption(allFlag('every customer, which is the default'))
    .addOption(belowFlag())
    .option('--html <file>', 'also write a review page for one --customer');

export const examples = [
  'report --sort -openTickets',
  'report -e us.env -e de.env --output customers.csv',
  'report --customer acme.example --html acme.html',
];

export type Flags = FlagsOf<typeof command>;
