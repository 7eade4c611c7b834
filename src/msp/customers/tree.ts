import pMap from 'p-map';
import { SecurityApiError } from '../../errors/classes.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { CustomerIndex, nameOf } from '../../names/customer-index.js';
import { normalizeDomain } from '../../names/domain.js';
import { isObject } from '../../schema/validation.js';
import { isChannel } from '../../schema/workspace-type.js';
import { DEFAULT_CONCURRENCY, stopsTheJob } from '../job/options.js';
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

/** What the service may answer for a workspace that is archived or never was. */
const isAbsent = (error: unknown): boolean =>
  error instanceof SecurityApiError &&
  ['bad_request', 'permission_denied', 'not_found', 'configuration'].includes(error.code);

/** Whether the client's own workspace can be read. */
export const exists = (client: SecurityApiClient, signal: AbortSignal): Promise<boolean> =>
  client.workspaces.get({ signal }).then(
    () => true,
    (error: unknown) => !isAbsent(error) && Promise.reject(error),
  );

/** The items of `children` are undocumented. */
const childIds = ({ children }: Workspace): string[] =>
  (children ?? [])
    .map((child) => (isObject(child) ? child['id'] : child))
    .filter((id) => typeof id === 'string');

/** One reading of a tenant's workspaces. */
export class WorkspaceTree {
  /** It has the root, whose names are known once `findUnlisted` has read it. */
  readonly index = new CustomerIndex<Placed>(({ workspace }) => workspace);
  /** The workspaces that could not be read or searched, by id. While there is one, no domain is known to be free. */
  readonly unreadable = new Map<string, unknown>();
  readonly rootId: string;
  readonly #client: SecurityApiClient;
  readonly #signal: AbortSignal | undefined;

  private constructor(client: SecurityApiClient, rootId: string, signal: AbortSignal | undefined) {
    this.#client = client;
    this.#signal = signal;
    this.rootId = rootId;
    this.index.add({ workspace: { id: rootId, type: 'channel' } });
  }

  static async search(
    client: SecurityApiClient,
    rootId: string,
    signal: AbortSignal | undefined,
  ): Promise<WorkspaceTree> {
    const tree = new WorkspaceTree(client, rootId, signal);
    const { entries, unreadable } = await survey(client, rootId, signal);
    for (const entry of entries) tree.index.add(entry);
    for (const [id, error] of unreadable) tree.unreadable.set(id, error);
    return tree;
  }

  /**
   * Finds what a search can miss, as it may lag behind a create: the children that each channel's own record
   * names, and the workspaces in `moreIds`. It also reads the root, and the domains that the search left out.
   */
  async findUnlisted(moreIds: readonly string[] = []): Promise<this> {
    const listed = this.index
      .all()
      .filter(({ workspace }) => isChannel(workspace) || !workspace.domain)
      .map(({ workspace, parentId }) => [workspace.id, parentId] as const);
    const unlisted = moreIds.filter((id) => !this.index.withId(id)).map((id) => [id, undefined] as const);
    for (let level = new Map([...listed, ...unlisted]); level.size > 0; ) {
      const read = await pMap(level, ([id, parentId]) => this.#read(id, parentId), {
        concurrency: DEFAULT_CONCURRENCY,
      });
      level = new Map();
      for (const channel of read.flat().filter(isChannel))
        for (const id of childIds(channel)) if (!this.index.withId(id)) level.set(id, channel.id);
    }
    return this;
  }

  /** Whether a channel's own record names it as a child, though it may be neither listed nor readable. */
  isNamedAsChild(id: string): boolean {
    return this.index.all().some(({ workspace }) => childIds(workspace).includes(id));
  }

  async #read(id: string, parentId: string | undefined): Promise<Workspace[]> {
    try {
      const record = await this.#client.forWorkspace(id).workspaces.get({ signal: this.#signal });
      const workspace = { ...this.index.withId(id)?.workspace, ...record, id };
      this.index.add({ workspace, parentId: parentId ?? workspace.parentWorkspaceId ?? undefined });
      return [workspace];
    } catch (error) {
      if (stopsTheJob(error, this.#signal)) throw error;
      if (this.index.withId(id) || !isAbsent(error)) this.unreadable.set(id, error);
      return [];
    }
  }
}
