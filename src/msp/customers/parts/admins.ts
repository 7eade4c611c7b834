import { option, words } from '../../../errors/words.js';
import { emailKey } from '../../../names/email-key.js';
import type { ChangeOf } from '../customer-plan.js';
import { distinct } from '../desired-state.js';
import type { Subject } from '../subjects.js';
import { adminsOf, type Channel, type ChannelsUpFrom } from './channel-admins.js';
import { parentOf } from './creation.js';
import type { Live, Planning, Write } from './part.js';

/** The channels above a customer, nearest first, those that are still to be created included. */
async function channelsAbove(planning: Planning): Promise<Channel[]> {
  const { wanted, listed, stated } = planning;
  const toCreate = new Map<string, Channel>();
  let parent = listed ? undefined : parentOf(planning, wanted);
  while (parent && !parent.workspaceId && !toCreate.has(parent.domain)) {
    const channel = (stated.get(parent.domain) as Subject).wanted;
    toCreate.set(parent.domain, { ref: parent, admins: new Set([emailKey(channel.adminEmail ?? '')]) });
    parent = parentOf(planning, channel);
  }
  const parentId = listed?.parentWorkspaceId ?? parent?.workspaceId;
  return [...toCreate.values(), ...(await planning.channelsUpFrom(parentId))];
}

const isIn = (emails: readonly string[] | undefined, email: string): boolean =>
  emails?.some((other) => emailKey(other) === emailKey(email)) ?? false;

export async function planAdmins(planning: Planning): Promise<void> {
  const { ref, wanted, live, stated, planned, changes, note } = planning;
  const { admins, adminEmail } = wanted;
  if (!admins && !adminEmail) return;
  const workspace = await live?.workspace();
  const current = live && workspace ? await adminsOf(workspace, live) : new Set<string>();
  const firstAdmin = emailKey(adminEmail ?? workspace?.mainAdminEmail ?? '');
  /** The highest channel of which this person is an admin, or is stated to be. */
  const inheritsFrom = async (email: string): Promise<Channel | undefined> =>
    (await channelsAbove(planning)).findLast(
      (above) =>
        above.admins.has(emailKey(email)) || isIn(stated.get(above.ref.domain)?.wanted.admins, email),
    );

  // The service may list inherited admins among a customer's own.
  for (const email of admins ? current : [])
    if (email !== firstAdmin && !isIn(admins, email) && !(await inheritsFrom(email)))
      note('drift', `${email} is an admin, but is not stated. Only the console can remove an admin.`);

  if (adminEmail && !current.has(firstAdmin)) {
    const channel = await inheritsFrom(adminEmail);
    if (!live && !channel) current.add(firstAdmin);
    if (!live && channel) {
      const message = `adminEmail ${adminEmail} is an admin of ${channel.ref.name}, and may not be added here. To give the customer an admin of its own, state another address.`;
      note('warnings', message);
    }
    // The first admin may have been removed on purpose, so only `admins` invites.
    if (live && !channel && !isIn(admins, adminEmail)) {
      const message = `adminEmail ${adminEmail} is not an admin. To invite them, state them in admins. Otherwise leave adminEmail out.`;
      note('drift', message, emailKey(workspace?.mainAdminEmail ?? '') === firstAdmin ? {} : { unmet: true });
    }
  }

  for (const email of distinct(admins ?? [], emailKey)) {
    if (current.has(emailKey(email))) continue;
    const channel = await inheritsFrom(email);
    const invitation = {
      action: 'invite_admin',
      ...ref,
      grantsAdmin: true,
      before: null,
      after: email,
    } as const;
    if (!channel) changes.push(invitation);
    else if (planning.inviteInheritedAdmins) changes.push({ ...invitation, inherited: true });
    else if (channel.admins.has(emailKey(email)) || planned.has(channel.ref.domain)) {
      const message = words`${email} is an admin here, inherits those rights in the customers below, and is not invited to them. A local role would override the inherited one. To invite them anyway, pass ${option('inviteInheritedAdmins', true)}.`;
      note('warnings', message, channel.ref);
    } else {
      const message = `${email} is to inherit rights from ${channel.ref.name}, and is not an admin there yet. Include that channel in the run.`;
      note('drift', message, { unmet: true });
    }
  }
}

export const adminWrite = (
  { after: email, inherited }: ChangeOf<'invite_admin'>,
  live: Live,
  channelsUpFrom: ChannelsUpFrom,
): Write => ({
  async look() {
    const workspace = await live.workspace();
    if ((await adminsOf(workspace, live)).has(emailKey(email))) return 'holds';
    // An invitation cannot be taken back, and the plan may be older than this person's rights above.
    const above = inherited ? [] : await channelsUpFrom(workspace.parentWorkspaceId);
    return above.some(({ admins }) => admins.has(emailKey(email))) ? 'holds' : 'due';
  },
  send: async (call) => void (await live.client.portalUsers.add({ email }, call)),
});
