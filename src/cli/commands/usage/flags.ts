import { Command, InvalidArgumentError, Option } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { belowFlag, customerFlag } from '../../flags/shared.js';
import { repeated } from '../../flags/values.js';
import { withInvoiceFlags } from './invoice-flags.js';

function aMonth(text: string): string {
  if (!/^2\d{3}-(0[1-9]|1[0-2])$/.test(text)) throw new InvalidArgumentError('Give a month such as 2026-11.');
  return text;
}

const aMonthOrLast = (text: string): string => (text === 'last' ? text : aMonth(text));

export const command = () =>
  withInvoiceFlags(
    new Command('usage')
      .description("report each customer's seats in a month")
      .requiredOption('--month <month>', 'such as 2026-11, or last', aMonthOrLast)
      .option('--time-zone <zone>', 'where the month begins and ends, such as Europe/Berlin', 'UTC')
      .addOption(
        new Option(
          '--pick <day>',
          "bill the month's last day or its peak; lastPaid and peakPaid skip trial and stopped days",
        )
          .choices(['last', 'peak', 'lastPaid', 'peakPaid'])
          .default('last' as const),
      )
      .addOption(
        new Option(
          '--seats <kind>',
          'what you bill, and so what the peak counts (default: protectedUsers)',
        ).choices(['protectedUsers', 'protectedDevices']),
      )
      .addOption(customerFlag())
      .addOption(belowFlag())
      .option('--skip-customer <customer>', 'leave out one that you never bill; may be repeated', repeated)
      .option('--compare [month]', 'show what changed since the month before, or since the one given', aMonth)
      .addOption(
        new Option('--reconcile <file>', 'compare the seats with invoices in CSV').conflicts('compare'),
      )
      .optionsGroup('With --reconcile:')
      .option('--check', 'exit with 3 if anything differs')
      .option('--only-differences', 'leave out the rows that are ok'),
  );

export const examples = [
  'usage --month last --pick peakPaid --output usage.csv',
  'usage --month last --compare',
  'usage --month 2026-11 --pick peakPaid --reconcile invoices.csv --only-differences --check',
];

export type Flags = FlagsOf<typeof command>;
