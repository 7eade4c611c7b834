import { Command, Option } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import {
  applyFlag,
  checkFlag,
  delimiterFlag,
  encodingFlag,
  saveFlag,
  sheetFlag,
  skipCustomerFlag,
  yesFlag,
} from '../../flags/shared.js';
import { repeated, wholeNumber } from '../../flags/values.js';

const titleOrNumber = (text: string): string | number => (/^\d+$/.test(text) ? Number(text) : text);

export const command = () =>
  new Command('roster')
    .description('protect the people in a staff list, and unprotect leavers; protected users may be billed')
    .argument(
      '<path>',
      "a CSV file or a workbook, or a folder of them, each named after a customer's name, domain or id",
    )
    .option('--customer <customer>', 'whose file it is: an id, a domain or a name')
    .addOption(skipCustomerFlag().conflicts('customer'))
    .addOption(applyFlag())
    .addOption(yesFlag())
    .addOption(checkFlag())
    .addOption(saveFlag())
    .option('--unprotect-missing', 'unprotect users who are not in the roster, which closes their tickets')
    .option(
      '--max-unprotect-percent <n>',
      "refuse to unprotect a larger share of a customer's users (default: 20)",
      wholeNumber,
    )
    .option('--always-allow-unprotect <n>', 'allow this many leavers, whatever their share', wholeNumber)
    .option('--include-inactive', 'also protect leavers, and disabled, shared and guest accounts')
    .option('--skip-invalid', 'skip rows with no valid address; if there are any, unprotect nobody')
    .option(
      '--email-column <column>',
      'the column of addresses: its title, or its number from 1',
      titleOrNumber,
    )
    .option(
      '--status-column <column>',
      'the column that says who is active: its title or number',
      titleOrNumber,
    )
    .option('--count-status <value>', 'people with this status are active; may be repeated', repeated)
    .option('--skip-status <value>', 'people with this status are left out; may be repeated', repeated)
    .option('--header-line <n>', 'the line of the column titles, from 1, or 0 for none', wholeNumber)
    .addOption(
      new Option('--date-order <order>', 'whether a leaving date has the day or the month first').choices([
        'dmy',
        'mdy',
      ] as const),
    )
    .addOption(sheetFlag())
    .addOption(encodingFlag())
    .addOption(delimiterFlag());

export const examples = [
  'roster staff.csv --customer acme.example',
  'roster rosters --unprotect-missing --apply',
];

export type Flags = FlagsOf<typeof command>;
