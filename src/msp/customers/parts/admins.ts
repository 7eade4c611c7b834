import { option, words } from '../../../errors/words.js';
import { emailKey } from '../../../names/email-key.js';
import type { ChangeOf } from '../customer-plan.js';
import { distinct } from '../desired-state.js';
import { adminsOf, type Channel, type ChannelsUpFrom } from './channel-admins.js';
import { type Findings, type Live, noteOf, type Planning, unmet, type Write } from './part.js';

/** A channel above, as it will be once the desired state holds. */
export interface PlannedChannel extends Channel {
  /** Those of `admins` who are only stated, for a channel that this plan leaves out. */
  notYetAdmins: Set<string>;
}

interface Inheritance {
  channelsAbove: () => Promise<PlannedChannel[]>;
  inviteInheritedAdmins: boolean;
}

export async function planAdmins(
  { ref, wanted, live }: Planning,
  { channelsAbove, inviteInheritedAdmins }: Inheritance,
): Promise<Findings> {
  const { admins, adminEmail } = wanted;
  if (!admins && !adminEmail) return {};
  const workspace = await live?.workspace();
  const current = live && workspace ? await adminsOf(workspace, live) : new Set<string>();
  const firstAdmin = emailKey(adminEmail ?? workspace?.mainAdminEmail ?? '');
  const stated = new Set(admins?.map(emailKey));
  const findings: Required<Findings> = { changes: [], drift: [], unknown: [], warnings: [] };
  const inheritsFrom = async (email: string): Promise<PlannedChannel | undefined> =>
    (await channelsAbove()).findLast((channel) => channel.admins.has(emailKey(email)));

  // The service may list inherited admins among a customer's own.
  for (const email of admins ? current : []) {
    if (email === firstAdmin || stated.has(email) || (await inheritsFrom(email))) continue;
    const message = `${email} is an admin, but is not stated. Only the console can remove an admin.`;
    findings.drift.push({ message });
  }

  if (adminEmail && !current.has(firstAdmin)) {
    const channel = await inheritsFrom(adminEmail);
    if (!live && !channel) current.add(firstAdmin);
    if (!live && channel)
      findings.warnings.push({
        message: `adminEmail ${adminEmail} is an admin of ${channel.ref.name}, and may not be added here. To give the customer an admin of its own, state another address.`,
      });
    // The first admin may have been removed on purpose, so only `admins` invites.
    if (live && !channel && !stated.has(firstAdmin)) {
      const message = `adminEmail ${adminEmail} is not an admin. To invite them, state them in admins. Otherwise leave adminEmail out.`;
      const wasFirst = emailKey(workspace?.mainAdminEmail ?? '') === firstAdmin;
      findings.drift.push(wasFirst ? { message } : unmet(message));
    }
  }

  for (const email of distinct(admins ?? [], emailKey)) {
    if (current.has(emailKey(email))) continue;
    const channel = await inheritsFrom(email);
    if (!channel || inviteInheritedAdmins) {
      const invitation = {
        action: 'invite_admin',
        ...ref,
        grantsAdmin: true,
        before: null,
        after: email,
      } as const;
      findings.changes.push({ ...invitation, ...(channel && { inherited: true }) });
    } else if (channel.notYetAdmins.has(emailKey(email))) {
      const message = `${email} is to inherit rights from ${channel.ref.name}, and is not an admin there yet. Include that channel in the run.`;
      findings.drift.push(unmet(message));
    } else {
      const message = words`${email} is an admin here, inherits those rights in the customers below, and is not invited to them. A local role would override the inherited one. To invite them anyway, pass ${option('inviteInheritedAdmins', true)}.`;
      findings.warnings.push({ about: channel.ref, ...noteOf(message) });
    }
  }
  return findings;
}

export const adminWrite = (
  { after: email, inherited }: ChangeOf<'invite_admin'>,
  live: Live,
  channelsUpFrom: ChannelsUpFrom,
): Write => ({
  async look() {
    const workspace = await live.client.workspaces.get(live.options);
    if ((await adminsOf(workspace, live)).has(emailKey(email))) return 'holds';
    // An invitation cannot be taken back, and the plan may be older than this person's rights above.
    const above = inherited ? [] : await channelsUpFrom(workspace.parentWorkspaceId);
    return above.some(({ admins }) => admins.has(emailKey(email))) ? 'holds' : 'due';
  },
  send: async (call) => void (await live.client.portalUsers.add({ email }, call)),
});
