import { type InvoicedSeats, parseInvoicedSeats, reconcileUsage } from '../../../msp/index.js';
import { clip } from '../../../schema/validation.js';
import { withFileName } from '../../errors.js';
import type { Files } from '../../files.js';
import type { Messages } from '../../output/messages.js';
import type { Flags } from './flags.js';
import type { TenantUsage } from './read-tenants.js';

/** Reads the file of `--reconcile`, and prints how it was read. */
export async function readInvoices(files: Files, file: string, flags: Flags, messages: Messages) {
  const { product: products, column: columns, countStatus: countStatuses, skipStatus: skipStatuses } = flags;
  const { dateOrder, decimalMark, encoding, delimiter } = flags;
  const table = await files.readTable(file, flags);
  return withFileName(file, () =>
    parseInvoicedSeats(table, {
      ...{ products, columns, countStatuses, skipStatuses, dateOrder, decimalMark, encoding, delimiter },
      onRead(reading) {
        messages.tell(`${file}: ${reading}`);
        const values = reading.unknownValues.map(
          ({ column, value, count }) => `"${clip(value, 80)}" under "${clip(column, 40)}" (${count})`,
        );
        if (values.length > 0)
          messages.tell(
            `${file}: warning: these values are not known, so those customers are unknown: ${values.join(', ')}. Settle each with --count-status VALUE or --skip-status VALUE.`,
          );
      },
    }),
  );
}

/** Over all tenants and all their customers, so that no line is matched while a namesake is out of sight. */
export function reconciled(
  tenants: TenantUsage[],
  invoiced: InvoicedSeats[],
  flags: Flags,
  messages: Messages,
) {
  const stated = new Set(invoiced.map(({ workspaceId }) => workspaceId?.trim()));
  const shared = tenants
    .flatMap(({ ownIds }) => [...ownIds])
    .find(([id, own]) => id !== own && stated.has(own));
  if (shared)
    messages.fail(
      `Several tenants have the id ${shared[1]}. In the invoices, write such an id as ${shared[0]}.`,
    );

  const rows = tenants.flatMap((tenant) => tenant.rows);
  const records = reconcileUsage(rows, invoiced, { seats: flags.seats, invoiceMonth: flags.invoiceMonth });
  messages.tell(`${flags.reconcile}: ${records.note}`);
  if (records.some(({ status, lines, products }) => status === 'ambiguous' && lines[1] && !products[0]))
    messages.tell(
      'Name the column that tells products apart with --column product=TITLE. If all lines are seats, pass --column product= to add them up.',
    );
  return records;
}
