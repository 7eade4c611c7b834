import { Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { allFlag, belowFlag, customerFlag, skipCustomerFlag } from '../../flags/shared.js';
import { aPastTime } from '../../flags/values.js';

export const command = () =>
  new Command('report')
    .description("show each customer's subscription, seats and open tickets, or write review pages")
    .addOption(customerFlag())
    .addOption(allFlag('every customer, which is the default'))
    .addOption(belowFlag())
    .addOption(skipCustomerFlag())
    .option('--html <path>', "write each customer's review page into this folder, or one to a .html file")
    .option('--provider <name>', "whose name the pages are under; the default is your workspace's")
    .option('--logo <file>', 'your logo for the pages: PNG, JPEG, GIF, WebP or SVG')
    .option('--since <time>', 'the pages cover the time since this date; the default is 90 days', aPastTime);

export const examples = [
  'report --sort trialEndDate',
  'report -e us.env -e de.env --output customers.csv',
  'report --html reviews --logo logo.png',
  'report --customer acme.example --html acme.html',
];

export type Flags = FlagsOf<typeof command>;
