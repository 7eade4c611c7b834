import type { Workspace } from '../index.js';
import { type MapOptions, walkWorkspaces } from '../msp/index.js';
import { BadInput, explain } from './errors.js';
import type { ScopeFlags } from './flags/shared.js';
import type { Session } from './session.js';

export const nameOf = ({ displayName, companyName, domain, id }: Workspace): string =>
  displayName || companyName || domain || id;

/** How a record says whose it is. */
export const ownerOf = (workspace: Workspace): { customer: string; workspaceId: string } => ({
  customer: nameOf(workspace),
  workspaceId: workspace.id,
});

/** How a message says whose it is. Names can repeat, so it has the id too. */
export const labelOf = (workspace: Workspace): string =>
  nameOf(workspace) === workspace.id ? workspace.id : `${nameOf(workspace)} (${workspace.id})`;

/** Without letter case and punctuation, some of which a file's name cannot hold. Accents and "Ltd" stay. */
const spelling = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim();

/** Your workspace and those below it, found by what a person calls them. */
export class Directory {
  readonly #byId = new Map<string, Workspace>();
  readonly #byName = new Map<string, Set<Workspace>>();
  #searchFailure: string | undefined;

  static async read({ client, signal }: Session): Promise<Directory> {
    const directory = new Directory();
    const onError = (error: unknown): void => {
      directory.#searchFailure ??= explain(error);
    };
    directory.#add(await client.workspaces.get({ signal }));
    for await (const { workspace } of walkWorkspaces(client, { signal, onError })) directory.#add(workspace);
    return directory;
  }

  #add(workspace: Workspace): void {
    const { id, domain, displayName, companyName } = workspace;
    this.#byId.set(id, workspace);
    // A domain keeps its punctuation: a-b.example and a.b.example are two customers.
    const keys = [domain?.toLowerCase(), spelling(displayName ?? ''), spelling(companyName ?? '')];
    for (const key of keys)
      if (key) this.#byName.set(key, (this.#byName.get(key) ?? new Set()).add(workspace));
  }

  withId(id: string): Workspace | undefined {
    return this.#byId.get(id);
  }

  /** The one workspace with this id, domain or name. It throws rather than guess. */
  find(text: string): Workspace {
    const exact = this.withId(text);
    if (exact) return exact;
    // A namesake could be under the channel that was not searched.
    if (this.#searchFailure)
      throw new Error(
        `"${text}" cannot be looked up while a channel cannot be searched: ${this.#searchFailure}`,
      );
    const keys = [text.trim().toLowerCase().normalize(), spelling(text)];
    const fitting = [...new Set(keys.flatMap((key) => [...(this.#byName.get(key) ?? [])]))];
    if (fitting.length > 1)
      throw new BadInput(`"${text}" fits ${fitting.map(labelOf).join(' and ')}. Use the id.`);
    if (fitting[0]) return fitting[0];
    throw new BadInput(`No customer has the id, domain or name "${text}". The command customers lists them.`);
  }
}

/** The workspaces that the flags choose, as a job's options. With neither flag, that is your own. */
export async function scopeOf(
  session: Session,
  { customer, all }: ScopeFlags,
): Promise<Pick<MapOptions, 'workspaces'>> {
  if (all) return {};
  if (!customer) return { workspaces: [await session.client.workspaces.get({ signal: session.signal })] };
  const directory = await Directory.read(session);
  return { workspaces: customer.map((text) => directory.find(text)) };
}
