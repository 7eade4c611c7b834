import { type Command, InvalidArgumentError, Option, type OptionValues } from 'commander';
import { MONTH_NAME } from '../../../dates/months.js';
import { delimiterFlag, encodingFlag, sheetFlag } from '../../flags/shared.js';
import { collecting, repeated } from '../../flags/values.js';

export function aMonth(text: string): string {
  if (!MONTH_NAME.test(text)) throw new InvalidArgumentError('Give a month such as 2026-11.');
  return text;
}

function aColumn(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, field, title = ''] = /^(\w+)=(.*)$/.exec(text) ?? [];
  if (!field) throw new InvalidArgumentError('Give a field, then = and the title, as in seats=Menge.');
  if ((earlier[field] ?? title) !== title) throw new InvalidArgumentError(`Give one title for ${field}.`);
  return { ...earlier, [field]: title };
}

const dateOrderFlag = () =>
  new Option('--date-order <order>', 'whether 01/02/2026 has the day or the month first');
const decimalMarkFlag = () =>
  new Option('--decimal-mark <mark>', 'the decimal mark of quantities such as 1.234');

/** Adds the flags that need `--reconcile`. */
export const withInvoiceFlags = <Flags extends OptionValues>(command: Command<[], Flags>) =>
  command
    .optionsGroup('With --reconcile:')
    .option('--check', 'exit with 3 if anything differs')
    .option('--only-differences', 'leave out the rows that are ok')
    .option('--product <name>', "count only this product's lines; may be repeated", repeated)
    .option('--invoice-month <month>', 'count the lines with an invoice date in this month', aMonth)
    .addOption(dateOrderFlag().choices(['dmy', 'mdy']))
    .option(
      '--column <field=title>',
      "your file's title for workspaceId, domain, name, seats, product, status, type, number, date, start, end or period, such as seats=Menge, or product= for none; may be repeated",
      collecting(aColumn),
    )
    .option('--count-status <value>', 'count lines with this status or type; may be repeated', repeated)
    .option('--skip-status <value>', 'leave out lines with this status or type; may be repeated', repeated)
    .addOption(decimalMarkFlag().choices(['.', ',']))
    .addOption(sheetFlag())
    .addOption(encodingFlag())
    .addOption(delimiterFlag());
