import type { Workspace } from '../index.js';
import { walkWorkspaces } from '../msp/index.js';
import { CustomerIndex, labelOf } from '../names/customer-index.js';
import { hasCustomerType } from '../schema/workspace-type.js';
import { BadInput, explain } from './errors.js';
import type { Session } from './session.js';

const trees = new WeakMap<Session['client'], Promise<WorkspaceIndex>>();

/** Workspaces, found by what a person calls them. */
export class WorkspaceIndex extends CustomerIndex<Workspace> {
  /** The channels that could not be searched, and why. */
  readonly unsearched = new Map<Workspace, unknown>();

  private constructor() {
    super((workspace) => workspace);
  }

  /** Your workspace, as the first, and those below it. The tree is searched once in a run. */
  static read(session: Session): Promise<WorkspaceIndex> {
    const index = trees.get(session.client) ?? WorkspaceIndex.#search(session);
    trees.set(session.client, index);
    return index;
  }

  static async #search(session: Session): Promise<WorkspaceIndex> {
    const index = new WorkspaceIndex();
    const own = await session.client.workspaces.get({ signal: session.signal });
    index.add(own);
    return index.#addBelow(session, session.client.workspace ?? own.id);
  }

  /** The workspaces below the channel of `--below`. */
  static async below(session: Session, channel: Workspace): Promise<WorkspaceIndex> {
    if (hasCustomerType(channel))
      throw new BadInput(`--below takes a channel, and ${labelOf(channel)} is a customer. Use --customer.`);
    return new WorkspaceIndex().#addBelow(session, channel.id);
  }

  async #addBelow({ client, signal }: Session, id: string): Promise<this> {
    const walk = walkWorkspaces(client.forWorkspace(id), {
      signal,
      onError: (error, { workspace }) => void this.unsearched.set(workspace, error),
    });
    for await (const { workspace } of walk) this.add(workspace);
    return this;
  }

  /** Fails the run for each channel that could not be searched. */
  reportUnsearched({ messages, coverage }: Session): void {
    for (const [channel, error] of this.unsearched) {
      messages.fail(error, `Customers of ${labelOf(channel)} may be missing`);
      coverage.set(channel.id, 'failed');
    }
  }

  override find(text: string): Workspace {
    // A namesake could be under the channel that was not searched.
    if (this.unsearched.size > 0 && !this.withId(text)) {
      const [cause] = this.unsearched.values();
      throw new Error(
        `"${text}" cannot be looked up while a channel cannot be searched. Use the id. ${explain(cause)}`,
      );
    }
    return super.find(text);
  }
}
