import type { Workspace } from '../index.js';
import { walkWorkspaces } from '../msp/index.js';
import { CustomerIndex, labelOf, nameOf } from '../msp/workspaces/customer-index.js';
import { readById } from '../msp/workspaces/read-by-id.js';
import { hasCustomerType } from '../msp/workspaces/survey.js';
import { BadInput, explain } from './errors.js';
import type { ScopeFlags } from './flags/shared.js';
import type { Session } from './session.js';

export { labelOf, nameOf };

/** How a record says whose it is. */
export const ownerOf = (workspace: Workspace): { customer: string; workspaceId: string } => ({
  customer: nameOf(workspace),
  workspaceId: workspace.id,
});

/** Workspaces, found by what a person calls them. */
export class WorkspaceIndex extends CustomerIndex<Workspace> {
  /** The channels that could not be searched, and why. */
  readonly unsearched = new Map<Workspace, unknown>();

  private constructor() {
    super((workspace) => workspace);
  }

  /** Your workspace and those below it. */
  static async read(session: Session): Promise<WorkspaceIndex> {
    const index = new WorkspaceIndex();
    const own = await session.client.workspaces.get({ signal: session.signal });
    index.add(own);
    return index.#addBelow(session, session.client.workspace ?? own.id);
  }

  /** The workspaces below the channel of `--below`. */
  static async below(session: Session, channel: Workspace): Promise<WorkspaceIndex> {
    if (hasCustomerType(channel))
      throw new BadInput(`--below takes a channel, and ${labelOf(channel)} is a customer. Use --customer.`);
    return new WorkspaceIndex().#addBelow(session, channel.id);
  }

  async #addBelow({ client, signal }: Session, id: string): Promise<this> {
    const walk = walkWorkspaces(client.forWorkspace(id), {
      signal,
      onError: (error, { workspace }) => void this.unsearched.set(workspace, error),
    });
    for await (const { workspace } of walk) this.add(workspace);
    return this;
  }

  /** Fails the run for each channel that could not be searched. */
  reportUnsearched(messages: Session['messages']): void {
    for (const [channel, error] of this.unsearched)
      messages.fail(error, `Customers of ${labelOf(channel)} may be missing`);
  }

  override find(text: string): Workspace {
    // A namesake could be under the channel that was not searched.
    if (this.unsearched.size > 0 && !this.withId(text)) {
      const [cause] = this.unsearched.values();
      throw new Error(
        `"${text}" cannot be looked up while a channel cannot be searched. Use the id. ${explain(cause)}`,
      );
    }
    return super.find(text);
  }
}

/** The workspaces that the flags choose, as a job's options. With none of the flags, that is your own. */
export async function scopeOf(
  session: Session,
  flags: ScopeFlags & { apply?: boolean },
): Promise<{ workspaces?: Workspace[] }> {
  const { customer, all, below } = flags;
  const { client, signal, messages, lookups } = session;
  const findIn = (index: WorkspaceIndex, values: string[]): Workspace[] =>
    findCustomers(index, values, messages, { willWrite: flags.apply, lookups });

  if (below) {
    const [channel] =
      (await readIds(session, [below])) ?? findOne(await WorkspaceIndex.read(session), below, lookups);
    if (!channel) return { workspaces: [] };
    const index = await WorkspaceIndex.below(session, channel);
    if (customer) return { workspaces: findIn(index, customer) };
    index.reportUnsearched(messages);
    if (index.all().length === 0) messages.tell(`${labelOf(channel)} has no customers.`);
    return { workspaces: index.all() };
  }
  if (all) return {};
  if (!customer) return { workspaces: [await client.workspaces.get({ signal })] };
  const ids = [...new Set(customer.flatMap((value) => value.split(/[,\s]+/)))];
  return {
    workspaces: (await readIds(session, ids)) ?? findIn(await WorkspaceIndex.read(session), customer),
  };
}

/** The workspaces that a file names by id. One that cannot be found is a failure, and stops no other. */
export async function workspacesWithIds(session: Session, ids: string[]): Promise<Workspace[]> {
  const readAlone = await readIds(session, ids);
  if (readAlone) return readAlone;
  const index = await WorkspaceIndex.read(session);
  const unknown = ids.filter((id) => !index.withId(id));
  if (unknown.length > 0) {
    index.reportUnsearched(session.messages);
    session.messages.fail(
      `No customer was found with the workspaceId ${unknown.join(' or ')}, so its rows were skipped. The command customers lists the ids.`,
    );
  }
  return ids.flatMap((id) => index.withId(id) ?? []);
}

/** Each costs a request or more, so for a longer list a search is quicker. */
const MAX_IDS_READ_ALONE = 10;

/** The workspaces with these ids, unless one of them is not an id. */
async function readIds(
  { client, signal, lookups }: Session,
  ids: string[],
): Promise<Workspace[] | undefined> {
  if (ids.length > MAX_IDS_READ_ALONE) return undefined;
  const workspaces: Workspace[] = [];
  for (const id of ids) {
    const workspace = await readById(client, id, signal);
    if (!workspace) return undefined;
    workspaces.push(workspace);
    lookups?.noteFound(id);
  }
  return workspaces;
}

/** The customers that the values of `--customer` name, each once. A value that fits nobody may be a list. */
export function findCustomers<Entry>(
  index: CustomerIndex<Entry>,
  values: string[],
  messages: Session['messages'],
  { willWrite, lookups }: Pick<Session, 'lookups'> & { willWrite?: boolean } = {},
): Entry[] {
  const fits = (text: string): boolean => index.matching(text).length > 0;

  function partsOf(value: string): string[] {
    if (fits(value)) return [value];
    const hasCommas = value.includes(',');
    // PowerShell hands `a,b` to npm's launcher as a list, which joins it with spaces.
    const pieces = value.split(hasCommas ? ',' : ' ').filter((piece) => piece.trim());
    const [parts, otherParts] = waysToGroup(pieces, hasCommas ? ',' : ' ', fits);
    // The miss is reported for the name that is wrong.
    if (!parts?.length) return hasCommas && pieces.some(fits) ? pieces.map((piece) => piece.trim()) : [value];
    if (otherParts)
      throw new BadInput(`"${value}" can be read as several lists. Give --customer once for each customer.`);
    if (hasCommas) return parts;

    // "Acme East" may be one customer that is gone, and not Acme and East.
    const list = `--customer "${parts.join(',')}"`;
    if (willWrite && parts.some((part) => !index.withId(part) && index.withDomain(part).length === 0))
      throw new BadInput(`No customer is called "${value}". If it is a list, put it in quotes: ${list}`);
    messages.tell(`"${value}" was read as ${list}.`);
    return parts;
  }

  return [...new Set(values.flatMap(partsOf).flatMap((text) => findOne(index, text, lookups)))];
}

const findOne = <Entry>(index: CustomerIndex<Entry>, text: string, lookups: Session['lookups']): Entry[] =>
  lookups?.find(index, text) ?? [index.find(text)];

/** More words than any name has. It keeps a long list quick. */
const MAX_PIECES_IN_NAME = 12;

/** Up to two ways to join neighbouring pieces so that every group fits, since a name may hold the separator. */
function waysToGroup(pieces: string[], separator: string, fits: (text: string) => boolean): string[][] {
  const waysUpTo: string[][][] = [[[]]];
  for (let end = 1; end <= pieces.length; end++) {
    const ways: string[][] = [];
    for (let start = Math.max(0, end - MAX_PIECES_IN_NAME); start < end; start++) {
      const group = pieces.slice(start, end).join(separator).trim();
      if (fits(group)) ways.push(...(waysUpTo[start] ?? []).map((way) => [...way, group]));
    }
    waysUpTo.push(ways.slice(0, 2));
  }
  return waysUpTo.at(-1) ?? [];
}
