import type { SecurityApiClient, Workspace } from '../../../index.js';
import { emailKey } from '../../../names/email-key.js';
import type { CustomerRef } from '../customer-plan.js';
import { refOf } from '../tree.js';
import type { Live } from './part.js';

/** A channel above a customer. Its admins inherit their rights in that customer. */
export interface Channel {
  ref: CustomerRef;
  /** By `emailKey`. */
  admins: Set<string>;
}

/** A workspace's admins, by `emailKey`. Someone who was invited and has not yet accepted counts. */
export async function adminsOf(
  { adminEmails, pendingAdminEmails }: Workspace,
  { client, options }: Pick<Live, 'client' | 'options'>,
): Promise<Set<string>> {
  const listed =
    adminEmails && pendingAdminEmails ? [] : await client.portalUsers.list({}, options).toArray();
  const emails = [adminEmails ?? [], pendingAdminEmails ?? [], listed.flatMap(({ email }) => email ?? [])];
  return new Set(emails.flat().map(emailKey));
}

/** Reads each channel's admins once in a run. */
export class ChannelAdmins {
  readonly #root: SecurityApiClient;
  readonly #rootId: string;
  readonly #options: Live['options'];
  readonly #reads = new Map<string, Promise<Channel & { parentId: string }>>();

  constructor(root: SecurityApiClient, rootId: string, signal: AbortSignal | undefined) {
    this.#root = root;
    this.#rootId = rootId;
    this.#options = { signal };
  }

  /** This channel and those above it, up to your own workspace. */
  async upFrom(channelId: string | null | undefined): Promise<Channel[]> {
    const channels = new Map<string, Channel>();
    for (let id = channelId ?? this.#rootId; !channels.has(id); ) {
      const channel = await this.#readOnce(id);
      channels.set(id, channel);
      if (id !== this.#rootId) id = channel.parentId;
    }
    return [...channels.values()];
  }

  #readOnce(id: string): Promise<Channel & { parentId: string }> {
    const read = this.#reads.get(id) ?? this.#read(id);
    this.#reads.set(id, read);
    read.catch(() => this.#reads.delete(id));
    return read;
  }

  async #read(id: string): Promise<Channel & { parentId: string }> {
    const client = this.#root.forWorkspace(id);
    const workspace = await client.workspaces.get(this.#options);
    const admins = await adminsOf(workspace, { client, options: this.#options });
    return { ref: refOf(workspace), admins, parentId: workspace.parentWorkspaceId ?? this.#rootId };
  }
}
