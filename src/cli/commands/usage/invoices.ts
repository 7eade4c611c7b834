import { type FileReading, type InvoicedSeats, parseInvoicedSeats } from '../../../msp/index.js';
import { clip } from '../../../schema/validation.js';
import { withFileName } from '../../errors.js';
import type { Surroundings } from '../../session.js';
import type { Flags } from './flags.js';

/** Reads the file of `--reconcile`, and prints how it was read. */
export async function readInvoices(
  { files, messages }: Surroundings,
  file: string,
  flags: Flags,
): Promise<InvoicedSeats[]> {
  function onRead(reading: FileReading): void {
    messages.tell(`${file}: ${reading}`);
    const values = reading.unknownValues.map(
      ({ column, value, count }) => `"${clip(value, 80)}" under "${clip(column, 40)}" (${count})`,
    );
    if (values.length > 0)
      messages.tell(
        `${file}: warning: these values are not known, so those customers are unknown: ${values.join(', ')}. Settle each with --count-status VALUE or --skip-status VALUE.`,
      );
  }

  const { product: products, column: columns, countStatus: countStatuses, skipStatus: skipStatuses } = flags;
  const { dateOrder, decimalMark, encoding, delimiter } = flags;
  const options = {
    products,
    columns,
    countStatuses,
    skipStatuses,
    dateOrder,
    decimalMark,
    encoding,
    delimiter,
  };
  const table = await files.readTable(file, flags);
  return withFileName(file, () => parseInvoicedSeats(table, { ...options, onRead }));
}
