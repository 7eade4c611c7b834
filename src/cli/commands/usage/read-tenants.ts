import { monthPlus } from '../../../dates/months.js';
import { type UsageReport, type UsageRow, usageReport } from '../../../msp/index.js';
import { explain } from '../../errors.js';
import type { Session } from '../../session.js';
import { isolateFailure } from '../../tenants.js';
import type { Flags } from './flags.js';

/** What was read of one tenant. */
export interface TenantUsage {
  session: Session;
  report: UsageReport;
  /** The month of `--compare`. */
  earlier: UsageReport | undefined;
  /** A customer's id within the run: `TENANT/ID` if another tenant has the same one. */
  uniqueId(workspaceId: string): string;
}

export const rowsOfBothMonths = ({
  report,
  earlier,
}: Pick<TenantUsage, 'report' | 'earlier'>): UsageRow[] => [...(earlier?.rows ?? []), ...report.rows];

/** Reads the tenants at once. Of several, one that fails is reported and left out. */
export async function readTenants(sessions: Session[], flags: Flags): Promise<TenantUsage[]> {
  const read = await Promise.all(
    sessions.map(async (session) => {
      let usage: Omit<TenantUsage, 'uniqueId'> | undefined;
      await isolateFailure(session, async () => {
        const readMonth = monthReader(session, flags);
        const report = await readMonth(flags.month);
        const earlierMonth = flags.compare === true ? monthPlus(report.month, -1) : flags.compare;
        usage = { session, report, earlier: earlierMonth ? await readMonth(earlierMonth) : undefined };
      });
      return usage ?? [];
    }),
  );
  const tenants = read.flat();
  const ids = tenants.map((tenant) => new Set(rowsOfBothMonths(tenant).map((row) => row.workspaceId)));
  return tenants.map((tenant) => ({
    ...tenant,
    uniqueId: (id) => (ids.filter((own) => own.has(id)).length > 1 ? `${tenant.session.tenant}/${id}` : id),
  }));
}

/** The state holds only names, so a report can do without it. */
function monthReader(
  session: Session,
  { timeZone, pick, seats }: Flags,
): (month: string) => Promise<UsageReport> {
  let hasWarned = false;
  function onStoreError(error: unknown): void {
    if (hasWarned) return;
    hasWarned = true;
    session.messages.tell(
      `Warning: remembered names could not be read or saved, so archived customers may have none. The figures are not affected. ${explain(error)}`,
    );
  }

  const options = { ...session.job, timeZone, pick, seats, store: session.store, onStoreError };
  return (month) => usageReport(session.client, { ...options, month });
}
