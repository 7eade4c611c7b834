import { monthPlus } from '../../../dates/months.js';
import { type UsageRow, usageReport } from '../../../msp/index.js';
import { explain } from '../../errors.js';
import type { Session } from '../../session.js';
import { isolateFailure } from '../../tenants.js';
import type { Flags } from './flags.js';

/** One tenant's rows. An id that another tenant has too is `TENANT/ID` in them. */
export interface TenantUsage {
  session: Session;
  rows: UsageRow[];
  /** Of the month of `--compare`. */
  earlier: UsageRow[];
  /** The service's id, for each in the rows. */
  ownIds: Map<string, string>;
}

/** Reads the tenants at once. Of several, one that fails is reported and left out. */
export async function readTenants(sessions: Session[], flags: Flags, tell: (note: string) => void) {
  const { timeZone, pick, seats, compare } = flags;
  const notes = new Set<string>();
  const read = new Map<Session, UsageRow[][]>();

  async function readMonths(session: Session): Promise<void> {
    let storeFault: unknown;
    const onStoreError = (error: unknown): unknown => (storeFault ??= error);
    const options = { ...session.job, timeZone, pick, seats, store: session.store, onStoreError };
    const report = await usageReport(session.client, { ...options, month: flags.month });
    const month = compare === true ? monthPlus(report.month, -1) : compare;
    const reports = month ? [report, await usageReport(session.client, { ...options, month })] : [report];
    if (flags.month === 'last') notes.add(`The month is ${report.month}.`);
    for (const { month, isOver } of reports)
      if (!isOver) notes.add(`${month} is not over, so its figures can still change.`);
    if (storeFault)
      session.messages.tell(
        `Warning: remembered names could not be read or saved, so archived customers may have none. The figures are not affected. ${explain(storeFault)}`,
      );
    const months = reports.map(({ rows }) => rows);
    read.set(session, months);
  }
  await Promise.all(sessions.map((session) => isolateFailure(session, () => readMonths(session))));
  for (const note of notes) tell(note);

  const ids = [...read.values()].map((months) => new Set(months.flat().map((row) => row.workspaceId)));
  return sessions.flatMap((session): TenantUsage[] => {
    const ownIds = new Map<string, string>();
    function withUniqueId(row: UsageRow): UsageRow {
      const id = row.workspaceId;
      const workspaceId = ids.filter((own) => own.has(id)).length > 1 ? `${session.tenant}/${id}` : id;
      ownIds.set(workspaceId, id);
      return { ...row, workspaceId };
    }
    const [rows, earlier = []] = read.get(session)?.map((month) => month.map(withUniqueId)) ?? [];
    return rows ? [{ session, rows, earlier, ownIds }] : [];
  });
}
