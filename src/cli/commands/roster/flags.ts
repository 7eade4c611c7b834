import { Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { applyFlag, checkFlag, delimiterFlag, encodingFlag, saveFlag, yesFlag } from '../../flags/shared.js';
import { repeated, wholeNumber } from '../../flags/values.js';

const titleOrNumber = (text: string): string | number => (/^\d+$/.test(text) ? Number(text) : text);

export const command = () =>
  new Command('roster')
    .description('bring protected users in line with a roster, or a folder of them')
    .argument('<path>', "a CSV file, or a folder of files that have a customer's name, domain or id")
    .option('--customer <customer>', 'whose file it is: an id, a domain or a name')
    .addOption(applyFlag())
    .addOption(yesFlag())
    .addOption(checkFlag())
    .addOption(saveFlag())
    .option('--unprotect-missing', 'unprotect users who are not in the roster')
    .option(
      '--max-unprotect-percent <n>',
      'refuse to unprotect more of a customer (default: 20)',
      wholeNumber,
    )
    .option('--always-allow-unprotect <n>', 'let so many go whatever their share', wholeNumber)
    .option('--include-inactive', 'also protect leavers, and disabled, shared and guest accounts')
    .option('--skip-invalid', 'go on past rows with no good address, and unprotect nobody')
    .option('--email-column <column>', 'its title, or its number from 1', titleOrNumber)
    .option('--status-column <column>', 'its title, or its number from 1', titleOrNumber)
    .option('--count-status <value>', 'people with this status are active; may be repeated', repeated)
    .option('--skip-status <value>', 'people with this status are not; may be repeated', repeated)
    .option('--header-line <n>', 'its number from 1, or 0 for none', wholeNumber)
    .addOption(encodingFlag())
    .addOption(delimiterFlag());

export const examples = [
  'roster staff.csv --customer acme.example',
  'roster rosters --unprotect-missing --apply',
];

export type Flags = FlagsOf<typeof command>;
