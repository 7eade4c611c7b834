import pMap from 'p-map';
import { SecurityApiError } from '../../errors/classes.js';
import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { CustomerIndex, nameOf } from '../../names/customer-index.js';
import { normalizeDomain } from '../../names/domain.js';
import { isObject } from '../../schema/validation.js';
import { isChannel } from '../../schema/workspace-type.js';
import { DEFAULT_CONCURRENCY, stopsTheJob, workspaceOf } from '../job/options.js';
import { survey } from '../workspaces/survey.js';
import type { CustomerRef } from './customer-plan.js';

/** A workspace, and the channel that it is under. */
export interface Placed {
  workspace: Workspace;
  /** Absent for the root, and where the service does not say. */
  parentId?: string | undefined;
}

export const refOf = (workspace: Workspace): CustomerRef => ({
  domain: normalizeDomain(workspace.domain ?? ''),
  name: nameOf(workspace),
  workspaceId: workspace.id,
});

/** One reading of a tenant's workspaces. */
export interface Tree {
  rootId: string;
  /** It has the root, whose names are known once `addUnlisted` has read it. */
  index: CustomerIndex<Placed>;
  /** The workspaces that could not be read or searched, by id. While there is one, no domain is known to be free. */
  unreadable: Map<string, unknown>;
}

export async function searchTree(client: SecurityApiClient, signal: AbortSignal | undefined): Promise<Tree> {
  const rootId = workspaceOf(client, 'planCustomers');
  const { entries, unreadable } = await survey(client, rootId, signal);
  const root: Placed = { workspace: { id: rootId, type: 'channel' } };
  return { rootId, unreadable, index: new CustomerIndex(({ workspace }) => workspace, [root, ...entries]) };
}

/** What the service may answer for a workspace that is archived or never was. */
const ABSENT = ['bad_request', 'permission_denied', 'not_found', 'configuration'];

export const readIfPresent = (
  client: SecurityApiClient,
  id: string,
  signal: AbortSignal | undefined,
): Promise<Workspace | undefined> =>
  client
    .forWorkspace(id)
    .workspaces.get({ signal })
    .catch((error: unknown) =>
      error instanceof SecurityApiError && ABSENT.includes(error.code) ? undefined : Promise.reject(error),
    );

/** The items of `children` are undocumented. */
export const childIds = ({ children }: Workspace): string[] =>
  (children ?? [])
    .map((child) => (isObject(child) ? child['id'] : child))
    .filter((id) => typeof id === 'string');

/** Adds what a search that lags can miss: `moreIds`, and the children that each channel's own record names. */
export async function addUnlisted(
  client: SecurityApiClient,
  tree: Tree,
  moreIds: string[],
  signal: AbortSignal | undefined,
): Promise<Tree> {
  const { index, unreadable } = tree;
  const readEach = (ids: string[]): Promise<unknown> => pMap(ids, read, { concurrency: DEFAULT_CONCURRENCY });
  async function read(id: string): Promise<void> {
    try {
      const workspace = await readIfPresent(client, id, signal);
      if (workspace)
        index.add({
          workspace,
          parentId: index.withId(id)?.parentId ?? workspace.parentWorkspaceId ?? undefined,
        });
    } catch (error) {
      if (stopsTheJob(error, signal)) throw error;
      unreadable.set(id, error);
    }
  }
  const channels = (): Workspace[] =>
    index
      .all()
      .map(({ workspace }) => workspace)
      .filter(isChannel);
  await readEach(channels().map(({ id }) => id));
  await readEach([...moreIds, ...channels().flatMap(childIds)].filter((id) => !index.withId(id)));
  return tree;
}

export const idsOf = (matches: Placed[]): string => matches.map(({ workspace }) => workspace.id).join(', ');

/** The one workspace with this domain, or `undefined` if there is sure to be none. */
export function customerWithDomain({ index, rootId, unreadable }: Tree, domain: string): Placed | undefined {
  const everyMatch = index.withDomain(domain);
  const matches = everyMatch.filter(({ workspace }) => workspace.id !== rootId);
  if (matches.length > 1)
    throw new Error(
      `${matches.length} workspaces have this domain (${idsOf(matches)}). Archive all but one.`,
    );
  if (matches[0]) return matches[0];
  if (everyMatch.length > 0)
    throw new Error("This is your own workspace's domain, not a customer's. State its webhooks under self.");
  for (const [id, cause] of unreadable)
    throw new Error(
      `It was not found, and is not created, because ${id} could not be searched: ${messageOf(cause)}`,
    );
  return undefined;
}

/** The workspaces that an id or a domain can mean. */
export function namedBy({ index }: Tree, text: string): Placed[] {
  const byId = index.withId(text);
  return byId ? [byId] : index.withDomain(text);
}
