import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { labelOf } from '../../names/customer-index.js';
import { invalidInput } from '../../schema/check.js';
import { clip } from '../../schema/validation.js';
import type { Store } from '../../state/store.js';
import { readOffboarding } from '../customers/former-customers.js';
import { type History, wasAccepted } from '../customers/history.js';
import { WorkspaceTree } from '../customers/tree.js';
import { workspaceOf } from '../job/options.js';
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
  const tree = await WorkspaceTree.search(client, workspaceOf(client, OPERATION), finding.signal);
  const named = typeof customer === 'string' ? await lookUp(client, tree, customer, finding) : customer;
  const { id } = named;
  if (id === tree.rootId) refuse(labelOf(named), 'is your own workspace. Name a customer below it');

  const isListed = tree.index.withId(id) !== undefined;
  // A search can drop a workspace that is not archived, so unless an archive was accepted, nothing else may show it.
  const archive = await finding.history(`archive_workspace:${id}`);
  if (!isListed && !wasAccepted(archive)) await tree.findUnlisted([id]);
  const { workspace = named, parentId = tree.rootId } = tree.index.withId(id) ?? {};
  const isArchived = !tree.index.withId(id);
  const [cause] = tree.unreadable.values();
  if (isArchived && (cause || tree.isNamedAsChild(id))) {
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
  { index, unreadable }: WorkspaceTree,
  text: string,
  { store, history, signal }: Finding,
): Promise<Workspace> {
  const byId = index.withId(text);
  if (byId) return byId.workspace;
  // A workspace with the same domain could be under the channel that was not searched.
  if (unreadable.size > 0) throw [...unreadable.values()][0];
  const [first, ...others] = index.withDomain(text).map(({ workspace }) => workspace);
  if (first && others.length > 0)
    refuse(`"${text}"`, `fits ${[first, ...others].map(labelOf).join(' and ')}. Use the id`);
  if (first) return first;

  const id = (await history(`archive_workspace:${text}`))
    ? text
    : (await readOffboarding(client, store, text))?.workspaceId;
  const [former] = await new RememberedNames(store, client, signal).recall(id ? [{ id }] : []);
  return (
    former ??
    refuse(`"${text}"`, 'is not the domain or id of a customer. Look it up in the list of customers')
  );
}
