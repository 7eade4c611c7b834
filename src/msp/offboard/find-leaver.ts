import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { labelOf } from '../../names/customer-index.js';
import { invalidInput } from '../../schema/check.js';
import { clip } from '../../schema/validation.js';
import { type History, wasAccepted } from '../customers/history.js';
import { childIds, idsOf, Tree } from '../customers/tree.js';

function refuse(subject: string, message: string): never {
  throw invalidInput('offboardCustomer', [{ path: [], message }], clip(subject));
}

/** The customer to offboard, and the channel that it is under. That is absent if it is archived. */
export async function findLeaver(
  client: SecurityApiClient,
  customer: string | Workspace,
  history: History,
  signal: AbortSignal | undefined,
): Promise<{ workspace: Workspace; parentId?: string }> {
  const tree = await Tree.search(client, signal);
  const workspace = typeof customer === 'string' ? await lookUp(tree, history, customer) : customer;
  const [id, label] = [workspace.id, labelOf(workspace)];
  if (id === tree.rootId) refuse(label, 'is your own workspace. Name a customer below it');

  // A search can drop a workspace that is not archived, so unless an archive was accepted, nothing else may show it.
  const isInDoubt = !tree.withId(id) && !wasAccepted(await history.latest(`archive_workspace:${id}`));
  if (isInDoubt) await tree.addUnlisted([id]);
  const listed = tree.withId(id);
  if (!listed) {
    const [cause] = tree.unreadable.values();
    const isStillNamed = isInDoubt && tree.all().flatMap(childIds).includes(id);
    if (!cause && !isStillNamed) return { workspace };
    const why = cause ? messageOf(cause) : 'Its channel still names it, but it cannot be read.';
    throw new Error(`Whether ${label} is archived is not known. Run this again later. ${why}`, { cause });
  }

  const parentId = listed.parentWorkspaceId ?? tree.rootId;
  // The credentials may reach further than the client's workspace.
  if (!tree.withId(parentId)) refuse(label, 'is not below your workspace');
  if (tree.unreadable.has(id)) throw tree.unreadable.get(id);
  const below = tree.all().filter(({ parentWorkspaceId }) => parentWorkspaceId === id).length;
  if (below > 0) refuse(label, `is a channel with workspaces below it (${below}). Offboard those first`);
  return { workspace: listed, parentId };
}

/** Among those that are listed, and then those that the store remembers. A name is too loose for this. */
async function lookUp(tree: Tree, history: History, text: string): Promise<Workspace> {
  // A workspace with the same domain could be under the channel that was not searched.
  if (tree.unreadable.size > 0 && !tree.withId(text)) throw [...tree.unreadable.values()][0];
  const matches = tree.namedBy(text);
  if (matches.length > 1) refuse(`"${text}"`, `fits ${idsOf(matches)}. Use the id`);
  if (matches[0]) return matches[0];
  const [former] = await history.names.recall([{ id: (await history.formerIdOf(text)) ?? text }]);
  if (former?.domain) return former;
  refuse(`"${text}"`, 'is not the domain or id of a customer. Look it up in the list of customers');
}
