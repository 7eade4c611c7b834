import { type InvoicedSeats, parseInvoicedSeats } from '../../../msp/index.js';
import { clip } from '../../../schema/validation.js';
import { withFileName } from '../../errors.js';
import type { Surroundings } from '../../session.js';
import { readingOptions } from '../roster/reading-options.js';
import type { Flags } from './flags.js';

/** Reads the file of `--reconcile`. */
export async function readInvoices(
  { files, messages }: Surroundings,
  file: string,
  flags: Flags,
): Promise<InvoicedSeats[]> {
  const { product: products, column: columns, decimalMark } = flags;
  const options = readingOptions(messages, file, flags, 'so those customers are unknown');
  const bytes = await files.readBytes(file);
  const invoiced = await withFileName(file, () =>
    parseInvoicedSeats(bytes, { products, columns, decimalMark, ...options }),
  );

  // A customer who is invoiced for as many backups as it has users must not pass for a success.
  const present = new Set(invoiced.flatMap(({ product }) => product?.toLowerCase() ?? []));
  if (present.size > 1 && !products) {
    const names = clip([...present].join(', '));
    const doubt = `${file} has ${present.size} products, and all are counted: ${names}. Name each one that is a seat with --product.`;
    if (flags.check) {
      messages.tell(doubt);
      messages.noteDrift();
    } else messages.fail(doubt);
  }
  return invoiced;
}
