import { type Command, InvalidArgumentError, Option, type OptionValues } from 'commander';
import { MONTH_NAME } from '../../../dates/months.js';
import { delimiterFlag, encodingFlag, sheetFlag } from '../../flags/shared.js';
import { collecting, repeated } from '../../flags/values.js';

export function aMonth(text: string): string {
  if (!MONTH_NAME.test(text)) throw new InvalidArgumentError('Give a month such as 2026-11.');
  return text;
}

const FIELDS = [
  'workspaceId',
  'domain',
  'name',
  'seats',
  'product',
  'status',
  'type',
  'number',
  'date',
  'start',
  'end',
  'period',
] as const;
type Titles = Partial<Record<(typeof FIELDS)[number], string>>;

function aColumn(text: string, earlier: Titles = {}): Titles {
  const [, name, title = ''] = /^(\w+)=(.*)$/.exec(text) ?? [];
  const field = FIELDS.find((each) => each === name);
  if (!field) throw new InvalidArgumentError(`Give one of ${FIELDS.join(', ')}, then = and the title.`);
  if ((earlier[field] ?? title) !== title) throw new InvalidArgumentError(`Give one title for ${field}.`);
  return { ...earlier, [field]: title };
}

/** These say how the file of `--reconcile` is read. */
export const INVOICE_FLAGS = [
  'product',
  'column',
  'countStatus',
  'skipStatus',
  'invoiceMonth',
  'dateOrder',
  'decimalMark',
  'sheet',
  'encoding',
  'delimiter',
];

export const withInvoiceFlags = <Flags extends OptionValues>(command: Command<[], Flags>) =>
  command
    .option('--product <name>', "count only this product's lines; may be repeated", repeated)
    .option('--invoice-month <month>', 'count the lines with an invoice date in this month', aMonth)
    .addOption(
      new Option('--date-order <order>', 'whether 01/02/2026 has the day or the month first').choices([
        'dmy',
        'mdy',
      ]),
    )
    .option(
      '--column <field=title>',
      `your file's title for one of ${FIELDS.join(', ')}, such as seats=Menge, or product= for none; may be repeated`,
      collecting(aColumn),
    )
    .option('--count-status <value>', 'count lines with this status or type; may be repeated', repeated)
    .option('--skip-status <value>', 'leave out lines with this status or type; may be repeated', repeated)
    .addOption(
      new Option('--decimal-mark <mark>', 'the decimal mark of quantities such as 1.234').choices(['.', ',']),
    )
    .addOption(sheetFlag())
    .addOption(encodingFlag())
    .addOption(delimiterFlag());
