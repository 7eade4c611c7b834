import type { Workspace } from '../../index.js';
import {
  type FilterWarning,
  type JobRecord,
  listJobs,
  readJob,
  type WorkspaceRecord,
} from '../../msp/index.js';
import { BadInput } from '../errors.js';
import { FILTERS, filterOptions } from '../records/list-options.js';
import { labelOf, type Scope, scopeOf, skippedIds, workspacesWithIds } from '../scope.js';
import type { Session } from '../session.js';
import type { Action, TargetFlags } from './action.js';
import { readFrom } from './from-file.js';

/** A record that the user named. Without a workspace, it may be in any that the flags choose. */
interface NamedRecord {
  id: string;
  name?: string | undefined;
  workspace?: Workspace | undefined;
}

/** Where the user asked to act, and on which records, if they are named. */
export interface Choice {
  scope: Scope;
  named: NamedRecord[] | undefined;
}

/** Reads the flags, the `ids` and the file. It throws on a wrong call. */
export async function readChoice<Item>(
  session: Session,
  flags: TargetFlags,
  { kind, create }: Action<Item>,
  ids: string[],
): Promise<Choice> {
  if (flags.from) {
    if (ids.length > 0) throw new BadInput(`Name the ${kind.name} either on the command line or in --from.`);
    const skipped = await skippedIds(session, flags);
    const inFile = await readFrom(session, flags.from, kind.idField, {
      envFile: flags.envFile?.[0],
      sheet: flags.sheet,
    });
    const rows = inFile.filter(({ workspaceId }) => !skipped.has(workspaceId));
    const workspaces = await workspacesWithIds(session, [...new Set(rows.map((row) => row.workspaceId))]);
    const byId = new Map(workspaces.map((workspace) => [workspace.id, workspace]));
    const named = rows.map((row) => ({ ...row, workspace: byId.get(row.workspaceId) }));
    // A workspace that does not exist has been reported.
    return { scope: { workspaces }, named: named.filter(({ workspace }) => workspace) };
  }
  if (!flags.customer && !flags.all && !flags.below)
    throw new BadInput(`Say whose ${kind.name}, with --customer or --all, or name them in --from.`);
  const scope = await scopeOf(session, flags);
  const workspace = scope.workspaces?.length === 1 ? scope.workspaces[0] : undefined;
  if (create && !workspace)
    throw new BadInput('A user is added to one customer. Name it with one --customer.');
  return { scope, named: ids.length > 0 ? ids.map((id) => ({ id, workspace })) : undefined };
}

/** The records that were chosen. One that was named and is in no list is reported. It fills the session's `coverage`. */
export async function chosenRecords<Item>(
  session: Session,
  flags: TargetFlags,
  { kind, removesAs }: Action<Item>,
  { scope, named }: Choice,
  onWarning: (warning: FilterWarning) => void,
): Promise<WorkspaceRecord<Item>[]> {
  const { coverage } = session;
  async function list(filters: TargetFlags): Promise<WorkspaceRecord<Item>[]> {
    const options = filterOptions(session, filters, kind.name);
    const listening: typeof options = {
      onWarning(warning) {
        onWarning(warning);
        options.onWarning(warning);
      },
    };
    const records = kind.list(session.client, { ...options, ...scope, ...listening });
    const entries = await records.toArray();
    for (const [id, outcome] of records.coverage)
      if (coverage.get(id) !== 'failed') coverage.set(id, outcome);
    return entries;
  }
  const listed = await list(flags);
  if (!named) return listed;

  const keyOf = (workspace: Workspace | undefined, id: unknown): string =>
    `${workspace?.id ?? ''}/${kind.normalizeId?.(String(id)) ?? id}`;
  const keysOf = ({ workspace, record }: WorkspaceRecord<Item>): string[] =>
    [workspace, undefined].map((where) => keyOf(where, record[kind.idField]));

  // A record that a filter leaves out is not missing.
  const isFiltered = FILTERS[kind.name].some((filter) => flags[filter] !== undefined);
  const existing = new Set((isFiltered ? await list({}) : listed).flatMap(keysOf));
  // A list that failed says nothing of what it lacks.
  const missing = named.filter(
    ({ id, workspace }) =>
      !existing.has(keyOf(workspace, id)) && coverage.get(workspace?.id ?? '') !== 'failed',
  );
  // Running a removal again must be able to succeed.
  const earlier = missing.length > 0 && removesAs ? await recordsOfJobs(session, removesAs) : [];
  const gone = new Set(
    earlier
      .filter(({ workspaceId }) => coverage.get(workspaceId) === 'read')
      .flatMap((record) =>
        [{ id: record.workspaceId }, undefined].map((where) =>
          keyOf(where, record[kind.idField as keyof JobRecord]),
        ),
      ),
  );
  for (const { id, workspace } of missing)
    if (gone.has(keyOf(workspace, id))) session.messages.tell(`${id} is gone already.`);
    else
      session.messages.fail(
        `${id} is not among the ${kind.name} of ${workspace ? labelOf(workspace) : 'these customers'}. Check its spelling, or look for it with list.`,
      );
  const wanted = new Set(named.map(({ workspace, id }) => keyOf(workspace, id)));
  return listed.filter((entry) => keysOf(entry).some((key) => wanted.has(key)));
}

async function recordsOfJobs({ client, store }: Session, action: string): Promise<JobRecord[]> {
  const jobs = (await listJobs(client, { store })).filter((job) => job.action === action);
  return (await Promise.all(jobs.map((job) => readJob(client, job, { store })))).flat();
}
