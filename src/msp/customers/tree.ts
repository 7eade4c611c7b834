import pMap from 'p-map';
import { SecurityApiError } from '../../errors/classes.js';
import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { CustomerIndex } from '../../names/customer-index.js';
import { isObject } from '../../schema/validation.js';
import { isChannel } from '../../schema/workspace-type.js';
import { DEFAULT_CONCURRENCY, stopsTheJob, workspaceOf } from '../job/options.js';
import { survey } from '../workspaces/survey.js';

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

export const idsOf = (workspaces: Workspace[]): string => workspaces.map(({ id }) => id).join(', ');

/** One reading of a tenant's workspaces. It has the root, whose names are known once `addUnlisted` has read it. */
export class Tree extends CustomerIndex<Workspace> {
  private constructor(
    readonly rootId: string,
    /** The workspaces that could not be read or searched, by id. While there is one, no domain is known to be free. */
    readonly unreadable: Map<string, unknown>,
    private readonly client: SecurityApiClient,
    private readonly signal: AbortSignal | undefined,
  ) {
    super((workspace) => workspace, [{ id: rootId, type: 'channel' }]);
  }

  static async search(client: SecurityApiClient, signal: AbortSignal | undefined): Promise<Tree> {
    const rootId = workspaceOf(client, 'planCustomers');
    const { entries, unreadable } = await survey(client, rootId, signal);
    const tree = new Tree(rootId, unreadable, client, signal);
    for (const { workspace, parentId } of entries) tree.add({ ...workspace, parentWorkspaceId: parentId });
    return tree;
  }

  /** Adds what a search that lags can miss: `moreIds`, and the children that each channel's own record names. */
  async addUnlisted(moreIds: string[] = []): Promise<this> {
    const channels = (): Workspace[] => this.all().filter(isChannel);
    await this.#read(channels().map(({ id }) => id));
    await this.#read([...moreIds, ...channels().flatMap(childIds)].filter((id) => !this.withId(id)));
    return this;
  }

  async #read(ids: string[]): Promise<void> {
    const read = async (id: string): Promise<void> => {
      try {
        const workspace = await readIfPresent(this.client, id, this.signal);
        const { parentWorkspaceId } = this.withId(id) ?? workspace ?? {};
        if (workspace) this.add({ ...workspace, parentWorkspaceId });
      } catch (error) {
        if (stopsTheJob(error, this.signal)) throw error;
        this.unreadable.set(id, error);
      }
    };
    await pMap(ids, read, { concurrency: DEFAULT_CONCURRENCY });
  }

  /** The workspaces that an id or a domain can mean. */
  namedBy(text: string): Workspace[] {
    const byId = this.withId(text);
    return byId ? [byId] : this.withDomain(text);
  }

  /** The customer with this domain, if there is exactly one. */
  customerWith(domain: string): Workspace | undefined {
    const matches = this.withDomain(domain).filter(({ id }) => id !== this.rootId);
    return matches.length === 1 ? matches[0] : undefined;
  }

  /** Where `customerWith` gives none, this throws unless a workspace may be created. */
  checkIsFree(domain: string): void {
    const matches = this.withDomain(domain);
    if (matches.length > 1)
      throw new Error(
        `${matches.length} workspaces have this domain (${idsOf(matches)}). Archive all but one.`,
      );
    if (matches.length > 0)
      throw new Error(
        "This is your own workspace's domain, not a customer's. State its webhooks under self.",
      );
    for (const [id, cause] of this.unreadable)
      throw new Error(
        `It was not found, and is not created, because ${id} could not be searched: ${messageOf(cause)}`,
      );
  }
}
