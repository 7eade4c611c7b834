import { messageOf } from '../../../errors/message-of.js';
import { normalizeDomain } from '../../../names/domain.js';
import { isChannel } from '../../../schema/workspace-type.js';
import type { CustomerRef } from '../customer-plan.js';
import type { DesiredCustomer } from '../desired-state.js';
import { notRecreated } from '../former-customers.js';
import { type Placed, refOf, type WorkspaceTree } from '../tree.js';
import { CustomerProblem, type Findings, type Note, Refusal, unmet } from './part.js';

const idsOf = (matches: Placed[]): string => matches.map(({ workspace }) => workspace.id).join(', ');

/** The one workspace with this domain, or `undefined` if there is sure to be none. */
export function customerWithDomain(tree: WorkspaceTree, domain: string): Placed | undefined {
  const everyMatch = tree.index.withDomain(domain);
  const matches = everyMatch.filter(({ workspace }) => workspace.id !== tree.rootId);
  if (matches.length > 1)
    throw new CustomerProblem(
      `${matches.length} workspaces have this domain (${idsOf(matches)}). Archive all but one.`,
    );
  if (matches[0]) return matches[0];
  if (everyMatch.length > 0)
    throw new CustomerProblem(
      "This is your own workspace's domain, not a customer's. State its webhooks under self.",
    );
  const [unreadable] = tree.unreadable;
  if (!unreadable) return undefined;
  const [id, cause] = unreadable;
  const why = `It was not found, and is not created, because ${id} could not be searched: ${messageOf(cause)}`;
  throw new CustomerProblem(why, { cause });
}

/** The workspaces that `parent`, an id or a domain, can mean. */
export function namedBy(tree: WorkspaceTree, parent: string): Placed[] {
  const byId = tree.index.withId(parent);
  return byId ? [byId] : tree.index.withDomain(parent);
}

/** The API cannot move a workspace or change its type. */
export function placeDrift(
  tree: WorkspaceTree,
  { workspace, parentId }: Placed,
  wanted: DesiredCustomer,
): Findings {
  const drift: Note[] = [];
  if (wanted.parent && !namedBy(tree, wanted.parent).some((parent) => parent.workspace.id === parentId))
    drift.push(
      unmet(
        `It is under ${parentId}, not ${wanted.parent}. The API cannot move a workspace: correct parent.`,
      ),
    );
  if (wanted.type && (wanted.type === 'channel') !== isChannel(workspace))
    drift.push(unmet(`It is not a ${wanted.type}. The API cannot change a workspace's type: correct type.`));
  return { drift };
}

/** The customers that are stated, by domain and with the baseline, and the domains that they name as parents. */
export interface Stated {
  byDomain: Map<string, DesiredCustomer>;
  parents: Set<string>;
}

export const newRef = ({ domain, displayName, companyName }: DesiredCustomer): CustomerRef => ({
  domain: normalizeDomain(domain),
  name: displayName ?? companyName ?? domain,
});

/** The channel that a new customer goes under. */
export function parentRef(
  tree: WorkspaceTree,
  stated: Stated,
  { parent = tree.rootId }: DesiredCustomer,
): CustomerRef {
  const matches = namedBy(tree, parent);
  const channels = matches.filter(({ workspace }) => isChannel(workspace));
  if (channels.length > 1)
    throw new CustomerProblem(`Its parent ${parent} can be any of ${idsOf(channels)}. State the id.`);
  if (channels[0]) return refOf(channels[0].workspace);
  const planned = stated.byDomain.get(normalizeDomain(parent));
  if (matches.length > 0 || planned?.type === 'child')
    throw new CustomerProblem(`Its parent ${parent} is not a channel, so it cannot own a workspace.`);
  if (planned) return newRef(planned);
  throw new CustomerProblem(`Its parent ${parent} was not found. State a channel's domain or id.`);
}

export interface CreationRules {
  tree: WorkspaceTree;
  stated: Stated;
  /** Whether the domain is one of those to create though they were archived. */
  mayRecreate: (domain: string) => boolean;
  /** The workspace that had a domain which the tree lacks. */
  formerIdOf: (domain: string) => Promise<string | undefined>;
}

export async function planCreation(
  wanted: DesiredCustomer,
  { tree, stated, mayRecreate, formerIdOf }: CreationRules,
): Promise<Findings> {
  const ref = newRef(wanted);
  const recreate = mayRecreate(ref.domain);
  const formerId = !recreate && (await formerIdOf(ref.domain));
  if (formerId) throw new Refusal('create_workspace', notRecreated(ref.domain, formerId));
  const { companyName, adminEmail, notificationsLevel } = wanted;
  if (!companyName || !adminEmail)
    throw new CustomerProblem(
      'No workspace has this domain. To create one, state companyName and adminEmail.',
    );
  const after = {
    companyName,
    displayName: ref.name,
    type: wanted.type ?? (stated.parents.has(ref.domain) ? 'channel' : 'child'),
    adminEmail,
    ...(notificationsLevel && { notificationsLevel }),
    parent: parentRef(tree, stated, wanted),
  };
  const change = { action: 'create_workspace', ...ref, grantsAdmin: true, before: null, after } as const;
  return { changes: [{ ...change, ...(recreate && { recreate }) }] };
}
