import { Command, Option } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { belowFlag, customerFlag, skipCustomerFlag } from '../../flags/shared.js';
import { aMonth, withInvoiceFlags } from './invoice-flags.js';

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
          'bill the last paid day or the paid peak; last and peak also look at trial and stopped days',
        )
          .choices(['last', 'peak', 'lastPaid', 'peakPaid'])
          .default('lastPaid' as const),
      )
      .addOption(
        new Option(
          '--seats <kind>',
          'what you bill, and so what the peak counts (default: protectedUsers)',
        ).choices(['protectedUsers', 'protectedDevices']),
      )
      .addOption(customerFlag())
      .addOption(belowFlag())
      .addOption(skipCustomerFlag())
      .option('--compare [month]', 'show what changed since the month before, or since the one given', aMonth)
      .addOption(
        new Option('--reconcile <file>', 'compare the seats with invoices, in CSV or a workbook').conflicts(
          'compare',
        ),
      ),
  );

export const examples = [
  'usage --month last --output usage.csv',
  'usage --month last --compare',
  'usage --month 2026-11 --reconcile invoices.csv --only-differences --check',
];

export type Flags = FlagsOf<typeof command>;
