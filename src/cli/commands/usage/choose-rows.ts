import type { UsageRow } from '../../../msp/index.js';
import { CustomerIndex } from '../../../names/customer-index.js';
import { findCustomers } from '../../find-customers.js';
import type { Messages } from '../../output/messages.js';
import { WorkspaceIndex } from '../../workspace-index.js';
import type { Flags } from './flags.js';
import type { TenantUsage } from './read-tenants.js';

/**
 * Gives a test for what `--customer`, `--below` and `--skip-customer` choose. It looks in the rows, since an archived
 * customer is in no channel's list and must still be billed.
 */
export async function chooseRows(tenants: TenantUsage[], flags: Flags, messages: Messages) {
  const { customer, below, skipCustomer } = flags;
  const every = tenants.flatMap(({ earlier, rows }) => [...earlier, ...rows]);
  const skipped = idsOf(skipCustomer ? rowsNamed(every, skipCustomer, messages) : []);
  const rows = below ? await rowsBelow(tenants, below, { needsAll: !customer }) : every;
  const chosen = (customer || below) && idsOf(customer ? rowsNamed(rows, customer, messages) : rows);
  return ({ workspaceId: id }: { workspaceId: string | null }) =>
    !skipped.has(id) && (!chosen || chosen.has(id));
}

const idsOf = (rows: UsageRow[]): Set<string | null> => new Set(rows.map((row) => row.workspaceId));

function rowsNamed(rows: UsageRow[], names: string[], messages: Messages): UsageRow[] {
  const isChannel = (row: UsageRow): boolean => row.workspaceType === 'channel';
  const customers = rows.filter((row) => !isChannel(row));
  const index = new CustomerIndex(
    (row) => ({ ...row, id: row.workspaceId, displayName: row.name }),
    customers,
  );
  // A channel's row stands for customers who may be missing, and one of them could be a namesake.
  const hasOnlyIds = names.every((value) => value.split(/[,\s]+/).every((id) => index.withId(id)));
  const gaps = hasOnlyIds ? [] : rows.filter(isChannel);
  for (const { error, name, workspaceId } of gaps) messages.fail(error, name ?? workspaceId);
  return findCustomers(index, names, messages);
}

async function rowsBelow(tenants: TenantUsage[], text: string, { needsAll }: { needsAll: boolean }) {
  const trees = await Promise.all(
    tenants.map(async (tenant) => ({ ...tenant, index: await WorkspaceIndex.read(tenant.session) })),
  );
  const fitting = trees.filter(({ index }) => index.matching(text).length > 0);
  const found: UsageRow[] = [];
  // If no tenant has the channel, the first reports the miss.
  for (const { session, earlier, rows, ownIds, index } of fitting.length > 0 ? fitting : trees) {
    const channel = index.find(text);
    const below = await WorkspaceIndex.below(session, channel);
    if (needsAll) below.reportUnsearched(session);
    const isInside = (id?: string | null): boolean => id === channel.id || Boolean(id && below.withId(id));
    for (const row of [...earlier, ...rows])
      if (isInside(ownIds.get(row.workspaceId)) || isInside(row.parentWorkspaceId)) found.push(row);
  }
  return found;
}
