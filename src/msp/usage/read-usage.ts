import pMap from 'p-map';
import { PaginationError } from '../../errors/classes.js';
import type { SecurityApiClient } from '../../index.js';
import { DAY_MS } from '../../platform/time.js';
import { type JobSettings, stopsTheJob } from '../job/options.js';
import { runTasks } from '../job/run-tasks.js';
import { addSnapshot, addSummary, type Rules, type Summaries } from './snapshot-summary.js';

type Span = { start: number; end: number };

/**
 * Reads each channel's usage, level by level from the root, and then the own usage of every customer that those
 * lists lacked. A list counts only if it was read completely: half of one could give the wrong snapshot.
 */
export async function readUsage(
  client: SecurityApiClient,
  channelLevels: string[][],
  customerIds: string[],
  settings: Rules & JobSettings,
): Promise<{ summaries: Summaries; errors: Map<string, unknown> }> {
  const { concurrency, signal, month } = settings;
  const summaries: Summaries = new Map();
  const errors = new Map<string, unknown>();

  async function read(id: string, spans: Span[]): Promise<Summaries> {
    const found: Summaries = new Map();
    for (const { start, end } of spans)
      for await (const { items } of client.forWorkspace(id).usage.list({ start, end }, { signal }).pages())
        for (const item of items) addSnapshot(found, item, settings);
    return found;
  }
  function failed(id: string, error: unknown): undefined {
    if (stopsTheJob(error, signal)) throw error;
    errors.set(id, error);
  }

  const parentsMet = new Set<unknown>();
  async function readChannel(id: string): Promise<void> {
    const found = await read(id, [month])
      // Snapshots of one time can change places between pages. A day's list has few pages, or one.
      .catch((error) =>
        error instanceof PaginationError ? read(id, daySpans(month)) : Promise.reject(error),
      )
      .catch((error) => failed(id, error));
    for (const summary of found?.values() ?? []) {
      addSummary(summaries, summary);
      parentsMet.add(summary.picked.parentWorkspaceId);
    }
  }
  for (const level of channelLevels) {
    // A channel above may have given this one's customers already.
    const unmet = level.filter((id) => !parentsMet.has(id));
    await pMap(unmet, readChannel, { concurrency });
  }

  const lacking = customerIds.filter((id) => !summaries.has(id));
  const results = await runTasks(lacking, async (id) => (await read(id, [month])).get(id), settings);
  signal?.throwIfAborted();
  for (const result of results)
    if (result.status !== 'succeeded') failed(result.item, result.error);
    else if (result.value) addSummary(summaries, result.value);
  return { summaries, errors };
}

/** Off the hour, where no crowd of snapshots is likely to sit on a cut and land in two spans. */
const FIRST_CUT_MS = DAY_MS / 2 + 37 * 60_000;

/** Spans of a day that overlap by a millisecond, since the service may leave out a span's bounds. */
function daySpans({ start, end }: Span): Span[] {
  const spans: Span[] = [];
  for (let cut = start + FIRST_CUT_MS - DAY_MS; cut < end; cut += DAY_MS)
    spans.push({ start: Math.max(start, cut - 1), end: Math.min(end, cut + DAY_MS) });
  return spans;
}
