import type { UsageRow } from '../../../msp/index.js';
import { CustomerIndex } from '../../../names/customer-index.js';
import { findCustomers } from '../../find-customers.js';
import type { Messages } from '../../output/messages.js';
import { WorkspaceIndex } from '../../workspace-index.js';
import type { Flags } from './flags.js';
import { rowsOfBothMonths, type TenantUsage } from './read-tenants.js';

const withUniqueIds = (tenant: TenantUsage, rows: UsageRow[]): UsageRow[] =>
  rows.map((row) => ({ ...row, workspaceId: tenant.uniqueId(row.workspaceId) }));

/** Whether to show a customer, by its unique id. `null` is an invoice line with no customer. */
export type IsChosen = (id: string | null) => boolean;

/**
 * What `--customer`, `--below` and `--skip-customer` choose. It looks in the rows, since an archived customer is in
 * no channel's list and must still be billed.
 */
export async function chooseRows(
  tenants: TenantUsage[],
  { customer, below, skipCustomer }: Flags,
  messages: Messages,
): Promise<IsChosen> {
  const every = tenants.flatMap((tenant) => withUniqueIds(tenant, rowsOfBothMonths(tenant)));
  const skipped = idsOf(skipCustomer ? rowsNamed(every, skipCustomer, messages) : []);
  if (!customer && !below) return (id) => !skipped.has(id);
  const rows = below ? await rowsBelow(tenants, below, { needsAll: !customer }) : every;
  const chosen = idsOf(customer ? rowsNamed(rows, customer, messages) : rows);
  return (id) => chosen.has(id) && !skipped.has(id);
}

const idsOf = (rows: UsageRow[]): Set<string | null> => new Set(rows.map((row) => row.workspaceId));

function rowsNamed(rows: UsageRow[], names: string[], messages: Messages): UsageRow[] {
  const isChannel = (row: UsageRow): boolean => row.workspaceType === 'channel';
  const index = new CustomerIndex(
    (row: UsageRow) => ({ ...row, id: row.workspaceId, displayName: row.name }),
    rows.filter((row) => !isChannel(row)),
  );
  // A channel's row stands for customers who may be missing, and one of them could be a namesake.
  const hasOnlyIds = names.every((value) => value.split(/[,\s]+/).every((id) => index.withId(id)));
  const gaps = hasOnlyIds ? [] : rows.filter(isChannel);
  for (const { error, name, workspaceId } of gaps) messages.fail(error, name ?? workspaceId);
  return findCustomers(index, names, messages);
}

async function rowsBelow(
  tenants: TenantUsage[],
  text: string,
  { needsAll }: { needsAll: boolean },
): Promise<UsageRow[]> {
  const trees = await Promise.all(
    tenants.map(async (tenant) => ({ tenant, index: await WorkspaceIndex.read(tenant.session) })),
  );
  const fitting = trees.filter(({ index }) => index.matching(text).length > 0);
  const rows: UsageRow[][] = [];
  // If no tenant has the channel, the first reports the miss.
  for (const { tenant, index } of fitting.length > 0 ? fitting : trees) {
    const channel = index.find(text);
    const below = await WorkspaceIndex.below(tenant.session, channel);
    if (needsAll) below.reportUnsearched(tenant.session.messages);
    const isInside = (id: string | null): boolean => id === channel.id || Boolean(id && below.withId(id));
    const own = rowsOfBothMonths(tenant).filter(
      (row) => isInside(row.workspaceId) || isInside(row.parentWorkspaceId),
    );
    rows.push(withUniqueIds(tenant, own));
  }
  return rows.flat();
}
