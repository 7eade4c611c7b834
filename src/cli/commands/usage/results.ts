import { compareUsage, type InvoicedSeats, reconcileUsage } from '../../../msp/index.js';
import type { Messages } from '../../output/messages.js';
import type { Flags } from './flags.js';
import type { TenantUsage } from './read-tenants.js';

/** One row of the output. */
export interface Result {
  record: { status: string; name: string | null; workspaceId: string | null };
  /** Its customer's unique id. An invoice line may have no customer. */
  id: string | null;
  tenant: string | undefined;
  /** What was asked for is not known. */
  isUnknown: boolean;
}

export const reported = (
  { report, session, uniqueId }: TenantUsage,
  { seats = 'protectedUsers' }: Flags,
): Result[] =>
  report.rows.map((record) => ({
    record,
    id: uniqueId(record.workspaceId),
    tenant: session.tenant,
    isUnknown: record[seats] === null && record.status !== 'not_paid' && !record.createdAfterMonth,
  }));

export const compared = ({ report, earlier, session, uniqueId }: TenantUsage): Result[] =>
  compareUsage(earlier?.rows ?? [], report.rows).map((record) => ({
    record,
    id: uniqueId(record.workspaceId),
    tenant: session.tenant,
    isUnknown: record.status === 'unknown',
  }));

/** Over all tenants and all their customers, so that no line is matched while a namesake is out of sight. */
export function reconciled(
  tenants: TenantUsage[],
  invoiced: InvoicedSeats[],
  { seats }: Flags,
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
  return reconcileUsage(rows, invoiced, { seats }).map((record) => {
    const { status, used, workspaceId: id } = record;
    const owner = owners.get(id ?? '');
    return {
      record: { ...record, workspaceId: owner?.row.workspaceId ?? id },
      id,
      tenant: owner?.tenant,
      isUnknown: status === 'unknown' || status === 'ambiguous' || (owner !== undefined && used === null),
    };
  });
}
