import pMap from 'p-map';
import { SecurityApiError } from '../../errors/classes.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { isObject } from '../../schema/validation.js';
import { DEFAULT_CONCURRENCY, stopsTheJob } from '../job/options.js';
import { isChannel, survey } from '../workspaces/survey.js';
import type { CustomerRef } from './customer-plan.js';
import { domainKey } from './desired-state.js';

export interface Placed {
  workspace: Workspace;
  /** Absent for the root, and where the service does not say. */
  parentId?: string | undefined;
}

export const refOf = ({ id, domain, displayName, companyName }: Workspace): CustomerRef => ({
  domain: domainKey(domain ?? ''),
  name: displayName || companyName || domain || id,
  workspaceId: id,
});

/** What the service may answer for a workspace that is archived or never was. */
const isAbsent = (error: unknown): boolean =>
  error instanceof SecurityApiError &&
  ['bad_request', 'permission_denied', 'not_found', 'configuration'].includes(error.code);

/** The items of `children` are undocumented. */
const childIds = ({ children }: Workspace): string[] =>
  (children ?? [])
    .map((child) => (isObject(child) ? child['id'] : child))
    .filter((id) => typeof id === 'string');

/** The workspaces of a tenant, by id and by domain. */
export class Directory {
  readonly byId = new Map<string, Placed>();
  /** The workspaces that could not be read or searched, by id. While there is one, no domain is known to be free. */
  readonly unreadable = new Map<string, unknown>();
  readonly rootId: string;
  readonly #idsByDomain = new Map<string, Set<string>>();
  readonly #client: SecurityApiClient;
  readonly #signal: AbortSignal | undefined;

  private constructor(client: SecurityApiClient, rootId: string, signal: AbortSignal | undefined) {
    this.#client = client;
    this.#signal = signal;
    this.rootId = rootId;
    this.#add({ workspace: { id: rootId, type: 'channel' } });
  }

  static async search(
    client: SecurityApiClient,
    rootId: string,
    signal: AbortSignal | undefined,
  ): Promise<Directory> {
    const directory = new Directory(client, rootId, signal);
    const { entries, unreadable } = await survey(client, rootId, signal);
    for (const entry of entries) directory.#add(entry);
    for (const [id, error] of unreadable) directory.unreadable.set(id, error);
    return directory;
  }

  /**
   * Finds what a search can miss, as it may lag behind a create: the children that each channel's own record
   * names, and the workspaces in `moreIds`. It also reads the root, and the domains that the search left out.
   */
  async lookCloser(moreIds: readonly string[] = []): Promise<this> {
    const listed = [...this.byId.values()]
      .filter(({ workspace }) => isChannel(workspace) || !workspace.domain)
      .map(({ workspace, parentId }) => [workspace.id, parentId] as const);
    const unlisted = moreIds.filter((id) => !this.byId.has(id)).map((id) => [id, undefined] as const);
    for (let level = new Map([...listed, ...unlisted]); level.size > 0; ) {
      const read = await pMap(level, ([id, parentId]) => this.#read(id, parentId), {
        concurrency: DEFAULT_CONCURRENCY,
      });
      level = new Map();
      for (const channel of read.flat().filter(isChannel))
        for (const id of childIds(channel)) if (!this.byId.has(id)) level.set(id, channel.id);
    }
    return this;
  }

  /** The root is included, once `lookCloser` has read it. */
  withDomain(domain: string): Placed[] {
    return [...(this.#idsByDomain.get(domainKey(domain)) ?? [])].flatMap((id) => this.byId.get(id) ?? []);
  }

  /** Whether a channel's own record names its children by id, and so shows a new one at once. */
  namesChildren(channelId: string): boolean {
    const channel = this.byId.get(channelId)?.workspace;
    if (!channel?.children) return false;
    const named = new Set(childIds(channel));
    const known = [...this.byId.values()].filter(({ parentId }) => parentId === channelId);
    return known.length > 0
      ? known.every(({ workspace }) => named.has(workspace.id))
      : channel.children.length === 0;
  }

  async #read(id: string, parentId: string | undefined): Promise<Workspace[]> {
    try {
      const record = await this.#client.forWorkspace(id).workspaces.get({ signal: this.#signal });
      const workspace = { ...this.byId.get(id)?.workspace, ...record, id };
      this.#add({ workspace, parentId: parentId ?? workspace.parentWorkspaceId ?? undefined });
      return [workspace];
    } catch (error) {
      if (stopsTheJob(error, this.#signal)) throw error;
      if (this.byId.has(id) || !isAbsent(error)) this.unreadable.set(id, error);
      return [];
    }
  }

  #add(placed: Placed): void {
    const { id, domain } = placed.workspace;
    this.byId.set(id, placed);
    const key = domainKey(domain ?? '');
    if (key) this.#idsByDomain.set(key, (this.#idsByDomain.get(key) ?? new Set<string>()).add(id));
  }
}
