import type { CallOptions, SecurityApiClient, Workspace } from '../../../index.js';
import { emailKey } from '../../../names/email-key.js';
import type { CustomerRef } from '../customer-plan.js';
import { readOnce } from '../read-once.js';
import { refOf } from '../subjects.js';

/** A channel above a customer. Its admins inherit their rights in that customer. */
export interface Channel {
  ref: CustomerRef;
  /** By `emailKey`. */
  admins: Set<string>;
}

/** A workspace's admins, by `emailKey`. Someone who was invited and has not yet accepted counts. */
export async function adminsOf(
  { adminEmails, pendingAdminEmails }: Workspace,
  { client, options }: { client: SecurityApiClient; options: CallOptions },
): Promise<Set<string>> {
  const listed =
    adminEmails && pendingAdminEmails ? [] : await client.portalUsers.list({}, options).toArray();
  const emails = [adminEmails ?? [], pendingAdminEmails ?? [], listed.flatMap(({ email }) => email ?? [])];
  return new Set(emails.flat().map(emailKey));
}

/** Gives this channel and those above it, up to your own workspace. */
export type ChannelsUpFrom = (channelId: string | null | undefined) => Promise<Channel[]>;

/** Reads each channel's admins once in a run. */
export function channelReader(root: SecurityApiClient, rootId: string, options: CallOptions): ChannelsUpFrom {
  const read = readOnce(async (id) => {
    const client = root.forWorkspace(id);
    const workspace = await client.workspaces.get(options);
    const admins = await adminsOf(workspace, { client, options });
    return { ref: refOf(workspace), admins, parentId: workspace.parentWorkspaceId ?? rootId };
  });
  return async (channelId) => {
    const channels = new Map<string, Channel>();
    for (let id = channelId ?? rootId; !channels.has(id); ) {
      const channel = await read(id);
      channels.set(id, channel);
      if (id !== rootId) id = channel.parentId;
    }
    return [...channels.values()];
  };
}
