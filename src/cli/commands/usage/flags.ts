import { Command, InvalidArgumentError, Option } from 'commander';
import type { FlagsOf } from '../../flags/global.js';
import { withInvoiceFlags } from './invoice-flags.js';

function aMonth(text: string): string {
  if (!/^2\d{3}-(0[1-9]|1[0-2])$/.test(text)) throw new InvalidArgumentError('Give a month such as 2026-11.');
  return text;
}

export const command = () =>
  withInvoiceFlags(
    new Command('usage')
      .description("report each customer's seats in a month")
      .requiredOption('--month <month>', 'such as 2026-11', aMonth)
      .option('--time-zone <zone>', 'where the month begins and ends', 'UTC')
      .addOption(
        new Option('--pick <snapshot>', 'which day counts')
          .choices(['last', 'peak', 'lastPaid', 'peakPaid'])
          .default('last' as const),
      )
      .option('--compare [month]', 'show what changed since the month before, or since the one given', aMonth)
      .addOption(
        new Option('--reconcile <file>', 'compare the seats with invoices in CSV').conflicts('compare'),
      )
      .optionsGroup('With --reconcile:')
      .option('--check', 'exit with 3 if anything differs')
      .addOption(
        new Option('--seats <kind>', 'what is invoiced').choices(['protectedUsers', 'protectedDevices']),
      ),
  );

export const examples = [
  'usage --month 2026-11 --pick peakPaid --format csv',
  'usage --month 2026-11 --compare',
  'usage --month 2026-11 --pick peakPaid --reconcile invoices.csv --check',
];

export type Flags = FlagsOf<typeof command>;
