import type * as z from 'zod';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { callback, strictObject } from '../../schema/validation.js';
import { type JobSettings, jobShape, stopsTheJob } from '../job/options.js';
import type { Progress } from '../job/progress.js';
import { runTasks } from '../job/run-tasks.js';
import { findTargets, type Targets, targetShape, type WorkspaceFailure } from './targets.js';

export interface WorkspaceSuccess<Value> {
  workspace: Workspace;
  value: Value;
}

/** Each array is in the order of the workspaces, not of finishing. */
export interface MapResult<Value> {
  /** Whether the task succeeded in every workspace. */
  ok: boolean;
  succeeded: WorkspaceSuccess<Value>[];
  failed: WorkspaceFailure[];
  notAttempted: WorkspaceFailure[];
}

const MapOptions = strictObject({ ...jobShape, ...targetShape });
export interface MapOptions extends z.input<typeof MapOptions> {}

/**
 * Runs `task` once for each workspace, nested channels included, and reports on each. One failure stops no other,
 * and an outage is waited out. An `AuthenticationError`, an abort or an outage past `maxOutageMs` stops the run:
 * running tasks are awaited, and what was done is returned, so **check `ok`**.
 */
export async function mapWorkspaces<Value>(
  client: SecurityApiClient,
  task: (client: SecurityApiClient, workspace: Workspace) => Value | Promise<Value>,
  options: MapOptions = {},
): Promise<MapResult<Value>> {
  checkInput('mapWorkspaces', callback(), task, 'task');
  const settings = checkInput('mapWorkspaces', MapOptions, options);
  const targets = await findTargets(client, 'mapWorkspaces', settings);
  return runTargets(targets, (workspace) => task(client.forWorkspace(workspace.id), workspace), settings);
}

/** Runs the workspaces that were found. Those that could not be read count as failed. */
export async function runTargets<Value>(
  { runnable, unreadable }: Targets,
  task: (workspace: Workspace) => Value | Promise<Value>,
  settings: JobSettings,
): Promise<MapResult<Value>> {
  const result: MapResult<Value> = { ok: false, succeeded: [], failed: [...unreadable], notAttempted: [] };
  const stop = unreadable.find(({ error }) => stopsTheJob(error, undefined));
  if (stop)
    return { ...result, notAttempted: runnable.map((workspace) => ({ workspace, error: stop.error })) };

  const { length } = unreadable;
  const onProgress = ({ done, failed, total }: Progress): void =>
    settings.onProgress?.({ done: done + length, failed: failed + length, total: total + length });
  for (const ended of await runTasks(runnable, task, { ...settings, onProgress })) {
    if (ended.status === 'succeeded') result.succeeded.push({ workspace: ended.item, value: ended.value });
    else result[ended.status].push({ workspace: ended.item, error: ended.error });
  }
  return { ...result, ok: result.failed.length + result.notAttempted.length === 0 };
}
