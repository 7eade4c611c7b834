import { type InvoicedSeats, parseInvoicedSeats } from '../../../msp/index.js';
import { about } from '../../errors.js';
import type { Surroundings } from '../../session.js';
import type { Flags } from './flags.js';

/** Reads the file of `--reconcile`. */
export async function readInvoices(
  { files, messages }: Surroundings,
  file: string,
  flags: Flags,
): Promise<InvoicedSeats[]> {
  const { product: products, column: columns, decimalMark, encoding, delimiter } = flags;
  const bytes = await files.readBytes(file);
  const invoiced = await about(file, () =>
    parseInvoicedSeats(bytes, { products, columns, decimalMark, encoding, delimiter }),
  );
  const { size } = new Set(invoiced.map(({ product }) => product));
  if (size > 1 && !products)
    messages.tell(`${file} has ${size} products, and all are counted. Choose with --product.`);
  return invoiced;
}
