import * as z from 'zod';
import { onAbort } from '../../async/abort.js';
import type { SecurityApiClient, Workspace } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { callback, strictObject } from '../../schema/validation.js';
import { jobShape, stopsTheJob } from '../job/options.js';
import { Handoff } from './handoff.js';
import { runTargets } from './map-workspaces.js';
import { findTargets, targetShape, type WorkspaceFailure } from './targets.js';

/** A record, and the workspace whose list holds it. */
export interface WorkspaceRecord<Item> {
  workspace: Workspace;
  record: Item;
}

export const listAcrossShape = {
  ...jobShape,
  ...targetShape,
  /** Called for each workspace whose list is not complete. Without it, the loop ends by throwing the first such error. */
  onError: z.optional(callback<(error: unknown, failure: WorkspaceFailure) => void | Promise<void>>()),
};
export const ListAcrossOptions = strictObject(listAcrossShape);
/** The options of `listAcross`. */
export interface ListAcrossOptions extends z.input<typeof ListAcrossOptions> {}

type Records<Item> = AsyncIterable<Item> | Iterable<Item>;

/**
 * Yields the records of one list from every workspace below the client's. Several are read at once, no faster than
 * the loop takes them. Workspaces take turns, and each one's records keep their order. Leaving the loop cancels the
 * rest; pass `options` on to cancel requests in flight too.
 *
 * One failure stops no other list. Bad credentials, an abort, too long an outage or a failed search of the client's
 * own workspace throw, even with `onError`.
 */
export async function* listAcross<Item>(
  client: SecurityApiClient,
  list: (
    client: SecurityApiClient,
    workspace: Workspace,
    options: { signal: AbortSignal },
  ) => Records<Item> | Promise<Records<Item>>,
  options: ListAcrossOptions = {},
): AsyncGenerator<WorkspaceRecord<Item>, void> {
  checkInput('listAcross', callback(), list, 'list');
  const { onError, ...settings } = checkInput('listAcross', ListAcrossOptions, options);
  const targets = await findTargets(client, 'listAcross', settings);
  settings.signal?.throwIfAborted();
  const root = targets.unreadable.find(
    ({ workspace, unlisted }) => unlisted && workspace.id === client.workspace,
  );
  if (root) throw root.error;

  const controller = new AbortController();
  const { signal } = controller;
  const unsubscribe = onAbort(settings.signal, () => controller.abort(settings.signal?.reason));
  const handoff = new Handoff<WorkspaceRecord<Item> | WorkspaceFailure>(signal);
  async function read(workspace: Workspace): Promise<void> {
    try {
      for await (const record of await list(client.forWorkspace(workspace.id), workspace, { signal }))
        await handoff.give({ workspace, record });
    } catch (error) {
      await handoff.give({ workspace, error });
      throw error;
    }
  }

  try {
    for (const failure of targets.unreadable) await onError?.(failure.error, failure);
    const job = runTargets(targets, read, { ...settings, signal }).finally(() => handoff.close());
    for (let entry = await handoff.take(); entry; entry = await handoff.take()) {
      if ('record' in entry) yield entry;
      else await onError?.(entry.error, entry);
    }

    const { failed, notAttempted } = await job;
    for (const failure of notAttempted) await onError?.(failure.error, failure);
    const stop = notAttempted[0] ?? failed.find(({ error }) => stopsTheJob(error, undefined));
    const thrown = stop ?? (onError ? undefined : failed[0]);
    if (thrown) throw thrown.error;
  } finally {
    unsubscribe();
    controller.abort();
  }
}
