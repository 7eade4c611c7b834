import { type Command, InvalidArgumentError, Option, type OptionValues } from 'commander';
import { delimiterFlag, encodingFlag } from '../../flags/shared.js';
import { repeated } from '../../flags/values.js';

type Titles = Partial<Record<'workspaceId' | 'domain' | 'name' | 'seats' | 'product', string>>;

function aColumn(text: string, earlier: Titles = {}): Titles {
  const [, field, title] = /^(workspaceId|domain|name|seats|product)=(.+)$/.exec(text) ?? [];
  if (!field)
    throw new InvalidArgumentError('Give workspaceId, domain, name, seats or product, then = and the title.');
  if ((earlier[field as keyof Titles] ?? title) !== title)
    throw new InvalidArgumentError(`Give one title for ${field}.`);
  return { ...earlier, [field]: title };
}

/** These say how the file of `--reconcile` is read. */
export const INVOICE_FLAGS = ['product', 'column', 'decimalMark', 'encoding', 'delimiter'];

export const withInvoiceFlags = <Flags extends OptionValues>(command: Command<[], Flags>) =>
  command
    .option('--product <name>', "count only this product's lines; may be repeated", repeated)
    .option('--column <field=title>', 'your own title, such as seats=Menge; may be repeated', aColumn)
    .addOption(new Option('--decimal-mark <mark>', 'of the quantities').choices(['.', ',']))
    .addOption(encodingFlag())
    .addOption(delimiterFlag());
