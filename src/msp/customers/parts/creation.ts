import { type Message, option, words } from '../../../errors/words.js';
import type { SecurityApiClient } from '../../../index.js';
import { normalizeDomain } from '../../../names/domain.js';
import { isChannel } from '../../../schema/workspace-type.js';
import type { Looking } from '../../apply/change.js';
import type { ChangeOf, CustomerRef } from '../customer-plan.js';
import type { DesiredCustomer } from '../desired-state.js';
import type { History } from '../history.js';
import { refOf } from '../subjects.js';
import { idsOf, readIfPresent, type Tree } from '../tree.js';
import { changedSince, type Planning, type PlanRun, Refusal, type Write } from './part.js';

const notRecreated = (domain: string, formerId: string): Message =>
  words`It had the workspace ${formerId}, which was archived or is no longer listed. Take it out of the file, or to create and bill it again, plan with ${option('recreate', domain)}.`;

/** The channel that a new customer goes under. */
export function parentOf({ tree, stated }: PlanRun, { parent = tree.rootId }: DesiredCustomer): CustomerRef {
  const matches = tree.namedBy(parent);
  const channels = matches.filter(isChannel);
  if (channels.length > 1)
    throw new Error(`Its parent ${parent} can be any of ${idsOf(channels)}. State the id.`);
  if (channels[0]) return refOf(channels[0]);
  const toCreate = stated.get(normalizeDomain(parent));
  if (matches.length > 0 || toCreate?.wanted.type === 'child')
    throw new Error(`Its parent ${parent} is not a channel, so it cannot own a workspace.`);
  if (toCreate) return toCreate.ref;
  throw new Error(`Its parent ${parent} was not found. State a channel's domain or id.`);
}

export async function planWorkspace(planning: Planning): Promise<void> {
  const { ref, wanted, listed, tree, stated, changes, note } = planning;
  const { parent, type, companyName, adminEmail, notificationsLevel } = wanted;
  if (listed) {
    const cannot = (message: string): void => note('drift', message, { unmet: true });
    const actual = listed.parentWorkspaceId;
    if (parent && !tree.namedBy(parent).some(({ id }) => id === actual))
      cannot(`It is under ${actual}, not ${parent}. The API cannot move a workspace: correct parent.`);
    if (type && (type === 'channel') !== isChannel(listed))
      cannot(`It is not a ${type}. The API cannot change a workspace's type: correct type.`);
    return;
  }

  tree.checkIsFree(ref.domain);
  const recreate = planning.recreate.includes(ref.domain);
  const formerId = !recreate && (await planning.history?.formerIdOf(ref.domain));
  if (formerId) throw new Refusal('create_workspace', notRecreated(ref.domain, formerId));
  if (!companyName || !adminEmail)
    throw new Error('No workspace has this domain. To create one, state companyName and adminEmail.');
  const isParent = [...stated.values()].some(
    ({ wanted }) => wanted.parent && normalizeDomain(wanted.parent) === ref.domain,
  );
  const after = {
    companyName,
    displayName: ref.name,
    type: type ?? (isParent ? 'channel' : 'child'),
    adminEmail,
    ...(notificationsLevel && { notificationsLevel }),
    parent: parentOf(planning, wanted),
  };
  const change = { action: 'create_workspace', ...ref, grantsAdmin: true, before: null, after } as const;
  changes.push({ ...change, ...(recreate && { recreate }) });
}

interface Creating {
  client: SecurityApiClient;
  history: History | undefined;
  readTree: (looking: Looking) => Promise<Tree>;
  /** The id of each new customer, by domain, as soon as it is known. */
  newIds: Map<string, string>;
}

export function creationWrite(
  { domain, after: { parent, ...settings }, recreate }: ChangeOf<'create_workspace'>,
  { client, history, readTree, newIds }: Creating,
): Write {
  const parentId = (): string | undefined => parent.workspaceId ?? newIds.get(parent.domain);
  const holdsAs = (id: string): 'holds' => {
    newIds.set(domain, id);
    return 'holds';
  };
  return {
    async look(looking) {
      // A search can lag behind a create, but the workspace's own record cannot.
      const createdId = looking.attempt?.note;
      if (createdId && (await readIfPresent(client, createdId, looking.signal))) return holdsAs(createdId);

      const tree = await readTree(looking);
      const found = tree.customerWith(domain);
      if (found) {
        const { id, parentWorkspaceId, companyName } = found;
        const isPlanned =
          parentWorkspaceId === parentId() && (companyName ?? settings.companyName) === settings.companyName;
        return isPlanned ? holdsAs(id) : changedSince(`The workspace ${id} now has this domain`);
      }
      tree.checkIsFree(domain);
      const formerId = createdId ?? (!recreate && (await history?.formerIdOf(domain)));
      return formerId ? { refused: notRecreated(domain, formerId) } : 'due';
    },
    async send(call) {
      // A new parent is in `after`, so it has an id by now.
      const { id } = await client
        .forWorkspace(parentId() as string)
        .workspaces.create({ ...settings, domain }, call);
      newIds.set(domain, id);
      return { note: id };
    },
  };
}
