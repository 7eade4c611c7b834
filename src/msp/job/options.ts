import * as z from 'zod';
import { AuthenticationError, ConfigurationError } from '../../errors/classes.js';
import { hasLastingCause } from '../../errors/lasting-cause.js';
import type { SecurityApiClient } from '../../index.js';
import { callback, hasMethods, Signal } from '../../schema/validation.js';
import type { Progress } from './progress.js';

export const DEFAULT_CONCURRENCY = 16;
const DEFAULT_MAX_OUTAGE_MS = 300_000;

export const jobShape = {
  /** How many workspaces or users are worked on at once. The default is 16. */
  concurrency: z._default(z.int().check(z.gte(1)), DEFAULT_CONCURRENCY),
  signal: z.optional(Signal),
  /** A listener that throws breaks nothing. */
  onProgress: z.optional(callback<(progress: Progress) => void>()),
  /**
   * How long to wait for the service when five workspaces in a row fail on a 5xx, a network fault, a timeout or an
   * exhausted rate limit. The default is 300,000. Meanwhile one task is tried after each wait, which doubles from at
   * most 1 s to 30 s. A success, or a refusal such as 403, ends the outage.
   */
  maxOutageMs: z._default(z.number().check(z.gte(0)), DEFAULT_MAX_OUTAGE_MS),
};

/** The options of `jobShape`, once checked. */
export type JobSettings = z.output<z.ZodObject<typeof jobShape>>;

export const Items = z.custom<Iterable<unknown> | AsyncIterable<unknown>>(
  (items) =>
    typeof items === 'object' &&
    items !== null &&
    (Symbol.iterator in items || Symbol.asyncIterator in items),
  'must be an array, or another iterable or async iterable. If it is a Promise, await it first',
);

/** Whether the next workspace or user would only fail the same way. */
export const stopsTheJob = (error: unknown, signal: AbortSignal | undefined): boolean =>
  error instanceof AuthenticationError || hasLastingCause(error) || signal?.aborted === true;

export function workspaceOf(client: SecurityApiClient, operation: string): string {
  if (hasMethods(client, 'forWorkspace') && client.workspace) return client.workspace;
  const cure = 'Pass one that has the workspace option, or client.forWorkspace(id).';
  throw new ConfigurationError(
    `${operation}: the first argument is not a SecurityApiClient with a workspace. ${cure}`,
    {
      operation,
    },
  );
}
