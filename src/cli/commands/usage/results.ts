import { compareUsage, type InvoicedSeats, reconcileUsage } from '../../../msp/index.js';
import type { Messages } from '../../output/messages.js';
import { changeCells } from './changes-table.js';
import type { Flags } from './flags.js';
import type { TenantUsage } from './read-tenants.js';

/** One row of the output. */
export interface Result {
  record: { status: string; name: string | null; workspaceId: string | null };
  /** Its customer's unique id. An invoice line may have no customer. */
  id: string | null;
  tenant: string | undefined;
  /** Why what was asked for is not known. */
  doubt: string | null;
}

export const reported = ({ report, session, uniqueId }: TenantUsage): Result[] =>
  report.rows.map((record) => ({
    record,
    id: uniqueId(record.workspaceId),
    tenant: session.tenant,
    doubt: record.error,
  }));

export const compared = ({ report, earlier, session, uniqueId }: TenantUsage, asTable: boolean): Result[] =>
  compareUsage(earlier ?? [], report).map((change) => ({
    record: asTable ? { ...change, ...changeCells(change) } : change,
    id: uniqueId(change.workspaceId),
    tenant: session.tenant,
    doubt: change.status === 'unknown' ? change.note : null,
  }));

/** Over all tenants and all their customers, so that no line is matched while a namesake is out of sight. */
export function reconciled(
  tenants: TenantUsage[],
  invoiced: InvoicedSeats[],
  { seats, invoiceMonth, reconcile }: Flags,
  messages: Messages,
): Result[] {
  const owned = tenants.flatMap(({ report, session, uniqueId }) =>
    report.rows.map((row) => ({ row, id: uniqueId(row.workspaceId), tenant: session.tenant })),
  );
  const owners = new Map(owned.map((owner) => [owner.id, owner]));

  const stated = new Set(invoiced.map(({ workspaceId }) => workspaceId?.trim()));
  const shared = owned.find(({ row, id }) => id !== row.workspaceId && stated.has(row.workspaceId));
  if (shared)
    messages.fail(
      `Several tenants have the id ${shared.row.workspaceId}. In the invoices, write such an id as ${shared.id}.`,
    );

  const rows = owned.map(({ row, id }) => ({ ...row, workspaceId: id }));
  const records = reconcileUsage(rows, invoiced, { seats, invoiceMonth });
  messages.tell(`${reconcile}: ${records.note}`);
  if (records.some(({ status, lines, products }) => status === 'ambiguous' && lines[1] && !products[0]))
    messages.tell(
      'Name the column that tells products apart with --column product=TITLE. If all lines are seats, pass --column product= to add them up.',
    );
  return records.map((record) => {
    const { status, note, workspaceId: id } = record;
    const owner = owners.get(id ?? '');
    return {
      record: { ...record, workspaceId: owner?.row.workspaceId ?? id },
      id,
      tenant: owner?.tenant,
      doubt: status === 'unknown' || status === 'ambiguous' ? note : null,
    };
  });
}
