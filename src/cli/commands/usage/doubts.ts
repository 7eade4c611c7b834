import { labelOf } from '../../../names/customer-index.js';
import type { Messages } from '../../output/messages.js';
import type { IsChosen } from './choose-rows.js';
import { rowsOfBothMonths, type TenantUsage } from './read-tenants.js';
import type { Result } from './results.js';

const MAX_NAMED = 5;

const label = ({ workspaceId, name }: Result['record']): string =>
  workspaceId ? labelOf({ id: workspaceId, displayName: name }) : `the invoice line of ${name}`;

/** Fails the run for each chosen customer that could not be read, and for every other result that is in doubt. */
export function reportDoubts(
  tenants: TenantUsage[],
  isChosen: IsChosen,
  results: Result[],
  messages: Messages,
): void {
  const failed = new Set<string | null>();
  for (const tenant of tenants)
    for (const row of rowsOfBothMonths(tenant)) {
      const id = tenant.uniqueId(row.workspaceId);
      if (row.status !== 'failed' || !isChosen(id)) continue;
      tenant.session.messages.fail(row.error, label(row));
      failed.add(id);
    }

  const doubtful = results.filter(({ id, doubt }) => doubt && !failed.has(id));
  for (const { record, doubt } of doubtful.slice(0, MAX_NAMED)) messages.fail(doubt, label(record));
  if (doubtful.length > MAX_NAMED) messages.tell(`${doubtful.length - MAX_NAMED} more rows are not certain.`);
  if (doubtful.length > 0) messages.tell('Leave out a customer that you never bill with --skip-customer.');
}
