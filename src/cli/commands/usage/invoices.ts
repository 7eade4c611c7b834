import { type InvoicedSeats, parseInvoicedSeats } from '../../../msp/index.js';
import { about } from '../../errors.js';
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
  const invoiced = await about(file, () =>
    parseInvoicedSeats(bytes, { products, columns, decimalMark, ...options }),
  );
  const { size } = new Set(invoiced.map(({ product }) => product));
  if (size > 1 && !products)
    messages.tell(`${file} has ${size} products, and all are counted. Choose with --product.`);
  return invoiced;
}
