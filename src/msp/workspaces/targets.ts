import * as z from 'zod';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { isObject, Text } from '../../schema/validation.js';
import { workspaceOf } from '../job/options.js';
import { findCustomer } from './find-customer.js';
import { survey } from './survey.js';

export interface WorkspaceFailure {
  workspace: Workspace;
  /** What the task threw. For a workspace that was not attempted, what stopped the run. */
  error: unknown;
  /** The workspaces under this channel could not be listed. Passing the entry back lists and runs them. */
  unlisted?: true;
}

type Target = Pick<WorkspaceFailure, 'workspace' | 'unlisted'>;
type Given = string | Workspace | Target;

function toTarget(given: Given): Target {
  if (typeof given === 'string') return { workspace: { id: given } };
  return 'id' in given ? { workspace: given as Workspace } : given;
}

const GivenWorkspace = z.custom<Given>(
  (given) =>
    (typeof given === 'string' || isObject(given)) &&
    typeof toTarget(given as Given).workspace?.id === 'string',
  'must be an id, a workspace, or an entry that has a workspace',
);

/** The options that choose a job's workspaces. */
export const targetShape = {
  /**
   * Ids, workspaces, or entries of a walk or an earlier result. The default is every workspace below the client's.
   * For an id, the task's `workspace` is just `{ id }`.
   */
  workspaces: z.optional(z.readonly(z.array(GivenWorkspace))),
  /**
   * Adds the client's own workspace, as the first. The default is `false`. Leave it out when you pass failures back,
   * or yours runs again.
   */
  includeSelf: z.boolean().default(false),
  /** Ids, domains or names to leave out. One that fits no customer, or several, is refused before anything runs. */
  skipCustomers: z.optional(z.array(Text).readonly()),
};

interface TargetSettings extends z.output<z.ZodObject<typeof targetShape>> {
  signal?: AbortSignal | undefined;
}

export interface Targets {
  runnable: Workspace[];
  unreadable: WorkspaceFailure[];
}

/** The workspaces that the options choose, each once, with unlisted channels searched. */
export async function findTargets(
  client: SecurityApiClient,
  operation: string,
  { workspaces, includeSelf, skipCustomers = [], signal }: TargetSettings,
): Promise<Targets> {
  const self = (): Workspace => ({ id: workspaceOf(client, operation) });
  const runnable = new Map<string, Workspace>();
  const unreadable: WorkspaceFailure[] = [];

  if (includeSelf) {
    const workspace = self();
    try {
      runnable.set(workspace.id, await client.workspaces.get({ signal }));
    } catch (error) {
      unreadable.push({ workspace, error });
    }
  }

  const targets = workspaces?.map(toTarget) ?? [{ workspace: self(), unlisted: true }];
  for (const { workspace: top, unlisted } of targets) {
    if (!unlisted) {
      runnable.set(top.id, top);
      continue;
    }
    try {
      const below = await survey(client, top.id, signal);
      if (top.id !== client.workspace) runnable.set(top.id, top);
      for (const { workspace } of below.entries) {
        if (below.unreadable.has(workspace.id)) {
          // If a search higher up gave its children, they run now, and must not run again with it.
          const listed = below.entries.some(({ parentId }) => parentId === workspace.id);
          unreadable.push({
            workspace,
            error: below.unreadable.get(workspace.id),
            ...(!listed && { unlisted: true }),
          });
        } else runnable.set(workspace.id, workspace);
      }
    } catch (error) {
      unreadable.push({ workspace: top, error, unlisted });
    }
  }
  for (const text of skipCustomers) runnable.delete((await findCustomer(client, text, { signal })).id);
  return { runnable: [...runnable.values()], unreadable };
}
