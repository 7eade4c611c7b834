import { messageOf } from '../../../errors/message-of.js';
import type { CallOptions, SecurityApiClient } from '../../../index.js';
import { isChannel } from '../../workspaces/survey.js';
import type { ChangeOf, CustomerRef } from '../customer-plan.js';
import { type DesiredCustomer, domainKey } from '../desired-state.js';
import { type Directory, type Placed, refOf } from '../directory.js';
import type { Journal } from '../journal.js';
import { ALREADY_DONE, CustomerProblem, changedSince, type Findings, type Verdict } from './part.js';

type Change = ChangeOf<'create_workspace'>;

const idsOf = (matches: Placed[]): string => matches.map(({ workspace }) => workspace.id).join(', ');

/** The one workspace with this domain, or `undefined` if there is sure to be none. */
export function findCustomer(directory: Directory, domain: string): Placed | undefined {
  const everyMatch = directory.withDomain(domain);
  const matches = everyMatch.filter(({ workspace }) => workspace.id !== directory.rootId);
  if (matches.length > 1)
    throw new CustomerProblem(
      `${matches.length} workspaces have this domain (${idsOf(matches)}). Archive all but one.`,
    );
  if (matches[0]) return matches[0];
  if (everyMatch.length > 0)
    throw new CustomerProblem("This is your own workspace's domain, not a customer's.");
  const [blind] = directory.unreadable;
  if (!blind) return undefined;
  const why = `It was not found, and is not created, because ${blind[0]} could not be searched: ${messageOf(blind[1])}`;
  throw new CustomerProblem(why, { cause: blind[1] });
}

/** The workspaces that `parent`, an id or a domain, can mean. */
export function namedBy(directory: Directory, parent: string): Placed[] {
  const byId = directory.byId.get(parent);
  return byId ? [byId] : directory.withDomain(parent);
}

/** The API cannot move a workspace or change its type. */
export function placeDrift(
  directory: Directory,
  { workspace, parentId }: Placed,
  wanted: DesiredCustomer,
): Findings {
  const drift: string[] = [];
  if (wanted.parent && !namedBy(directory, wanted.parent).some((parent) => parent.workspace.id === parentId))
    drift.push(`It is under ${parentId}, not ${wanted.parent}. The API cannot move a workspace.`);
  if (wanted.type && (wanted.type === 'channel') !== isChannel(workspace))
    drift.push(`It is not a ${wanted.type}. The API cannot change a workspace's type.`);
  return { drift };
}

/** The customers that a plan states, by domain, and the domains that they name as parents. */
export interface Stated {
  byDomain: Map<string, DesiredCustomer>;
  parents: Set<string>;
}

export const newRef = ({ domain, displayName, companyName }: DesiredCustomer): CustomerRef => ({
  domain: domainKey(domain),
  name: displayName ?? companyName ?? domain,
});

function parentRef(directory: Directory, stated: Stated, parent: string): CustomerRef {
  const matches = namedBy(directory, parent);
  const channels = matches.filter(({ workspace }) => isChannel(workspace));
  if (channels.length > 1)
    throw new CustomerProblem(`Its parent ${parent} can be any of ${idsOf(channels)}. State the id.`);
  if (channels[0]) return refOf(channels[0].workspace);
  const planned = stated.byDomain.get(domainKey(parent));
  if (matches.length > 0 || planned?.type === 'child')
    throw new CustomerProblem(`Its parent ${parent} is not a channel, so it cannot own a workspace.`);
  if (planned) return newRef(planned);
  throw new CustomerProblem(`Its parent ${parent} was not found. State a channel's domain or id.`);
}

export function planCreation(directory: Directory, stated: Stated, wanted: DesiredCustomer): Findings {
  const { companyName, adminEmail, notificationsLevel } = wanted;
  if (!companyName || !adminEmail)
    throw new CustomerProblem(
      'No workspace has this domain. To create one, state companyName and adminEmail.',
    );
  const ref = newRef(wanted);
  const after = {
    companyName,
    displayName: ref.name,
    type: wanted.type ?? (stated.parents.has(ref.domain) ? 'channel' : 'child'),
    adminEmail,
    ...(notificationsLevel && { notificationsLevel }),
    parent: parentRef(directory, stated, wanted.parent ?? directory.rootId),
  };
  return { changes: [{ action: 'create_workspace', ...ref, grantsAdmin: true, before: null, after }] };
}

export interface Creating {
  /** A client of the parent. */
  client: SecurityApiClient;
  journal: Journal;
  readDirectory: () => Promise<Directory>;
  /** Resolves once a search has had time to show what was created before this run. */
  outwaitLag: () => Promise<void>;
  /** Filled in as they are learnt. */
  customer: { id: string | undefined; isNew: boolean };
}

/** A run that crashed may have created it a moment ago. If only the search can tell, the search gets time. */
async function findAgain(domain: string, creating: Creating): Promise<Placed | undefined> {
  const { client, journal, customer, readDirectory } = creating;
  const directory = await readDirectory();
  const found = findCustomer(directory, domain);
  if (found || customer.isNew || journal.knowsOtherRuns || directory.namesChildren(client.workspace ?? ''))
    return found;
  await creating.outwaitLag();
  return findCustomer(await readDirectory(), domain);
}

export async function checkCreation({ domain, after }: Change, creating: Creating): Promise<Verdict> {
  const { client, journal, customer } = creating;
  const { parent: _, ...settings } = after;
  const learn = async (id: string): Promise<void> => {
    customer.id = id;
    if (customer.isNew) await journal.note('created', domain, { workspaceId: id });
  };

  const found = await findAgain(domain, creating);
  if (found) {
    const { id, companyName } = found.workspace;
    const isPlanned =
      found.parentId === client.workspace && (companyName ?? after.companyName) === after.companyName;
    if (!isPlanned && id !== customer.id) return changedSince(`The workspace ${id} now has this domain`);
    await learn(id);
    return ALREADY_DONE;
  }
  const created = await journal.recall('created', domain);
  if (created?.workspaceId) {
    customer.id = created.workspaceId;
    return {
      status: 'uncertain',
      message: `It was created as ${customer.id}, but no search shows it. Plan again later.`,
    };
  }
  const write = async (options: CallOptions): Promise<void> => {
    customer.isNew = true;
    await learn((await client.workspaces.create({ ...settings, domain }, options)).id);
  };
  return { status: 'due', write };
}
