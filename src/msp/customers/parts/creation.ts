import type { CallOptions, SecurityApiClient } from '../../../index.js';
import type { ChangeOf } from '../customer-plan.js';
import type { Journal } from '../journal.js';
import { isAbsent, type Placed } from '../tree.js';
import type { TreeReadings } from '../tree-readings.js';
import { ALREADY_DONE, changedSince, type Verdict } from './part.js';
import { customerWithDomain } from './workspace.js';

/** What an apply has learnt of a workspace so far. */
export interface KnownWorkspace {
  id: string | undefined;
  /** This run sent its create. */
  isNew: boolean;
}

interface Creating {
  /** A client of the parent. */
  client: SecurityApiClient;
  journal: Journal;
  trees: TreeReadings;
  retryUncertain: boolean;
  signal?: AbortSignal | undefined;
  parent: KnownWorkspace;
  customer: KnownWorkspace;
}

export async function checkCreation(
  { domain, after }: ChangeOf<'create_workspace'>,
  creating: Creating,
): Promise<Verdict> {
  const { client, journal, trees, customer } = creating;
  const noted = await journal.recall('created', domain);
  // A search can lag behind a create, but the workspace's own record cannot.
  if (noted?.workspaceId && (await exists(noted.workspaceId, creating))) {
    customer.id = noted.workspaceId;
    return ALREADY_DONE;
  }

  const found = noted ? customerWithDomain(await trees.fresh(), domain) : await findUnnoted(domain, creating);
  if (found) {
    const { id, companyName } = found.workspace;
    const isPlanned =
      found.parentId === client.workspace && (companyName ?? after.companyName) === after.companyName;
    if (!isPlanned && id !== customer.id) return changedSince(`The workspace ${id} now has this domain`);
    customer.id = id;
    if (noted && !noted.workspaceId) await journal.note('created', domain, { workspaceId: id });
    return ALREADY_DONE;
  }
  if (noted?.workspaceId && !creating.retryUncertain) {
    customer.id = noted.workspaceId;
    const message = `It was created as ${customer.id}, which the service does not show. If that was archived, run again with retryUncertain.`;
    return { status: 'uncertain', message };
  }

  const { parent: _, ...settings } = after;
  const write = async (options: CallOptions): Promise<void> => {
    customer.isNew = true;
    customer.id = (await client.workspaces.create({ ...settings, domain }, options)).id;
    await journal.note('created', domain, { workspaceId: customer.id });
  };
  return { status: 'due', fact: ['created', domain], write };
}

const exists = (id: string, { client, signal }: Creating): Promise<boolean> =>
  client
    .forWorkspace(id)
    .workspaces.get({ signal })
    .then(
      () => true,
      (error: unknown) => !isAbsent(error) && Promise.reject(error),
    );

/** Without a store, a run that crashed may have created it a moment ago. If only the search can tell, it gets time. */
async function findUnnoted(
  domain: string,
  { journal, trees, parent }: Creating,
): Promise<Placed | undefined> {
  const tree = await trees.recent();
  const found = customerWithDomain(tree, domain);
  if (found || journal.knowsOtherRuns || parent.isNew || tree.namesChildren(parent.id ?? '')) return found;
  return customerWithDomain(await trees.afterLag(), domain);
}
