import { type Command, InvalidArgumentError, Option, type OptionValues } from 'commander';
import { delimiterFlag, encodingFlag } from '../../flags/shared.js';
import { collecting, repeated } from '../../flags/values.js';

const FIELDS = ['workspaceId', 'domain', 'name', 'seats', 'product', 'status', 'type'] as const;
type Titles = Partial<Record<(typeof FIELDS)[number], string>>;

function aColumn(text: string, earlier: Titles = {}): Titles {
  const [, name, title] = /^(\w+)=(.*)$/.exec(text) ?? [];
  const field = FIELDS.find((each) => each === name);
  // Only a status or a type can be said to have no column.
  if (!field || !(title || field === 'status' || field === 'type'))
    throw new InvalidArgumentError(`Give one of ${FIELDS.join(', ')}, then = and the title.`);
  if ((earlier[field] ?? title) !== title) throw new InvalidArgumentError(`Give one title for ${field}.`);
  return { ...earlier, [field]: title };
}

/** These say how the file of `--reconcile` is read. */
export const INVOICE_FLAGS = [
  'product',
  'column',
  'countStatus',
  'skipStatus',
  'decimalMark',
  'encoding',
  'delimiter',
];

export const withInvoiceFlags = <Flags extends OptionValues>(command: Command<[], Flags>) =>
  command
    .option('--product <name>', "count only this product's lines; may be repeated", repeated)
    .option(
      '--column <field=title>',
      `your file's title for one of ${FIELDS.join(', ')}, such as seats=Menge; may be repeated`,
      collecting(aColumn),
    )
    .option('--count-status <value>', 'count lines with this status or type; may be repeated', repeated)
    .option('--skip-status <value>', 'leave out lines with this status or type; may be repeated', repeated)
    .addOption(
      new Option('--decimal-mark <mark>', 'the decimal mark of quantities such as 1.234').choices(['.', ',']),
    )
    .addOption(encodingFlag())
    .addOption(delimiterFlag());
