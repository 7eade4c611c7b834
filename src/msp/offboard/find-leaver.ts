import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { labelOf } from '../../names/customer-index.js';
import { invalidInput } from '../../schema/check.js';
import { clip } from '../../schema/validation.js';
import type { Store } from '../../state/store.js';
import { readOffboarding } from '../customers/former-customers.js';
import { type History, wasAccepted } from '../customers/history.js';
import { addUnlisted, childIds, idsOf, namedBy, searchTree, type Tree } from '../customers/tree.js';
import { RememberedNames } from '../usage/remembered-names.js';

interface Leaver {
  workspace: Workspace;
  parentId: string;
  isArchived: boolean;
}

interface Finding {
  store: Store;
  history: History;
  signal: AbortSignal | undefined;
}

const OPERATION = 'offboardCustomer';

function refuse(subject: string, message: string): never {
  throw invalidInput(OPERATION, [{ path: [], message }], clip(subject));
}

/** The customer to offboard. A name is not enough for that, since it is compared loosely. */
export async function findLeaver(
  client: SecurityApiClient,
  customer: string | Workspace,
  finding: Finding,
): Promise<Leaver> {
  const tree = await searchTree(client, finding.signal);
  const named = typeof customer === 'string' ? await lookUp(client, tree, customer, finding) : customer;
  const { id } = named;
  if (id === tree.rootId) refuse(labelOf(named), 'is your own workspace. Name a customer below it');

  const isListed = tree.index.withId(id) !== undefined;
  // A search can drop a workspace that is not archived, so unless an archive was accepted, nothing else may show it.
  const archive = await finding.history(`archive_workspace:${id}`);
  if (!isListed && !wasAccepted(archive)) await addUnlisted(client, tree, [id], finding.signal);
  const { workspace = named, parentId = tree.rootId } = tree.index.withId(id) ?? {};
  const isArchived = !tree.index.withId(id);
  const [cause] = tree.unreadable.values();
  const isStillNamed =
    !wasAccepted(archive) && tree.index.all().some((above) => childIds(above.workspace).includes(id));
  if (isArchived && (cause || isStillNamed)) {
    const why = cause ? messageOf(cause) : 'Its channel still names it, but it cannot be read.';
    throw new Error(`Whether ${labelOf(named)} is archived is not known. Run this again later. ${why}`, {
      cause,
    });
  }

  // The credentials may reach further than the client's workspace.
  if (!tree.index.withId(parentId)) refuse(labelOf(workspace), 'is not below your workspace');
  if (tree.unreadable.has(id)) throw tree.unreadable.get(id);
  const below = tree.index.all().filter((placed) => placed.parentId === id).length;
  if (below > 0)
    refuse(labelOf(workspace), `is a channel with workspaces below it (${below}). Offboard those first`);
  return { workspace, parentId, isArchived };
}

/** Among those that are listed, and then among those that the store remembers. */
async function lookUp(
  client: SecurityApiClient,
  tree: Tree,
  text: string,
  { store, history, signal }: Finding,
): Promise<Workspace> {
  // A workspace with the same domain could be under the channel that was not searched.
  if (tree.unreadable.size > 0 && !tree.index.withId(text)) throw [...tree.unreadable.values()][0];
  const matches = namedBy(tree, text);
  if (matches.length > 1) refuse(`"${text}"`, `fits ${idsOf(matches)}. Use the id`);
  if (matches[0]) return matches[0].workspace;

  const id = (await history(`archive_workspace:${text}`))
    ? text
    : (await readOffboarding(client, store, text))?.workspaceId;
  const [former] = await new RememberedNames(store, client, signal).recall(id ? [{ id }] : []);
  return (
    former ??
    refuse(`"${text}"`, 'is not the domain or id of a customer. Look it up in the list of customers')
  );
}
