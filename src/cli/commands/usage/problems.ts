import type { PaidUsageRow } from '../../../msp/index.js';
import { DAY_MS } from '../../../platform/time.js';
import type { Messages } from '../../output/messages.js';
import { labelOf } from '../../scope.js';
import type { IsChosen } from './choose-rows.js';
import type { Flags } from './flags.js';
import type { TenantUsage } from './read-tenants.js';
import type { Result } from './results.js';

const MAX_NAMED = 5;

const label = ({ workspaceId, name }: Result['record']): string =>
  workspaceId ? labelOf({ id: workspaceId, displayName: name }) : `the invoice line of ${name}`;

/** A customer that was created in the month's last 24 hours so far has had no time for a snapshot, which is no failure. */
const isFromLastDay = (
  { status, creationTime, createdAfterMonth }: PaidUsageRow,
  monthEnd: number,
): boolean =>
  status === 'no_data' && !createdAfterMonth && (creationTime ?? 0) > Math.min(monthEnd, Date.now()) - DAY_MS;

/** Reports each chosen customer that could not be read, and then all whose figures are not known. */
export function reportProblems(
  tenants: TenantUsage[],
  isChosen: IsChosen,
  results: Result[],
  { check, compare, reconcile }: Flags,
  messages: Messages,
): void {
  const explained = new Set<string | null>();
  for (const { session, report, earlier, uniqueId } of tenants)
    for (const { rows, end } of earlier ? [report, earlier] : [report])
      for (const row of rows) {
        const id = uniqueId(row.workspaceId);
        if (!isChosen(id)) continue;
        if (row.status === 'failed') session.messages.fail(row.error, label(row));
        if (row.status === 'failed' || isFromLastDay(row, end)) explained.add(id);
      }

  // Seats that were invoiced must be checked, however new the customer is.
  const isExplained = ({ id, record }: Result): boolean =>
    explained.has(id) && (!reconcile || record.status === 'not_invoiced');
  // Under --check they count as differences.
  const unknown = check ? [] : results.filter((result) => result.isUnknown && !isExplained(result));
  if (unknown.length === 0) return;
  const named = unknown.slice(0, MAX_NAMED).map(({ record }) => label(record));
  const who =
    named.join(', ') + (unknown.length > MAX_NAMED ? ` and ${unknown.length - MAX_NAMED} more` : '');
  messages.fail(
    compare || reconcile
      ? `The comparison is not certain for ${who}. The column note says why.`
      : `The service reported no seats for ${who}. Check --month, and look them up in the console before you bill. Leave out any that you never bill with --skip-customer.`,
  );
}
