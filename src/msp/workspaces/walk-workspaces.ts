import * as z from 'zod';
import type { SecurityApiClient } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { callback, strictObject } from '../../schema/validation.js';
import { jobShape, workspaceOf } from '../job/options.js';
import { survey, type WalkedWorkspace } from './survey.js';

const WalkOptions = strictObject({
  signal: jobShape.signal,
  /** Called for each channel that could not be read. Without it, the walk ends by throwing the first such error. */
  onError: z.optional(callback<(error: unknown, channel: WalkedWorkspace) => void | Promise<void>>()),
});
export interface WalkOptions extends z.input<typeof WalkOptions> {}

/** Yields every workspace below the client's once, through nested channels, parents first. */
export async function* walkWorkspaces(
  client: SecurityApiClient,
  options: WalkOptions = {},
): AsyncGenerator<WalkedWorkspace, void> {
  const { signal, onError } = checkInput('walkWorkspaces', WalkOptions, options);
  const { entries, unreadable } = await survey(client, workspaceOf(client, 'walkWorkspaces'), signal);
  for (const entry of entries) {
    signal?.throwIfAborted();
    if (unreadable.has(entry.workspace.id)) await onError?.(unreadable.get(entry.workspace.id), entry);
    yield entry;
  }
  if (!onError && unreadable.size > 0) throw [...unreadable.values()][0];
}
