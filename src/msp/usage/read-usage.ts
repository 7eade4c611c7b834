import pMap from 'p-map';
import { PaginationError } from '../../errors/classes.js';
import type { SecurityApiClient, UsageItem } from '../../index.js';
import { DAY_MS } from '../../platform/time.js';
import { type JobSettings, stopsTheJob } from '../job/options.js';
import { runTasks } from '../job/run-tasks.js';
import type { CustomerTree } from './customer-tree.js';
import type { Month } from './month.js';
import { addSnapshot, addSummary, type Rules, type Summaries } from './snapshot-summary.js';

type Reading = Rules & JobSettings;

interface MonthUsage {
  /** Only from lists that were read completely: half a list could give the wrong snapshot. */
  summaries: Summaries;
  /** One snapshot of each workspace that was met in a list that then failed. */
  partlyRead: Map<string, UsageItem>;
  channelErrors: Map<string, unknown>;
  customerErrors: Map<string, unknown>;
}

/** Reads each channel's usage, then the own usage of every customer that those lists did not settle. */
export async function readUsage(
  client: SecurityApiClient,
  tree: CustomerTree,
  reading: Reading,
): Promise<MonthUsage> {
  const usage: MonthUsage = {
    summaries: new Map(),
    partlyRead: new Map(),
    channelErrors: new Map(),
    customerErrors: new Map(),
  };
  await readChannels(client, tree, reading, usage);
  await readCustomers(client, tree, reading, usage);
  return usage;
}

async function readChannels(
  client: SecurityApiClient,
  { levels }: CustomerTree,
  reading: Reading,
  usage: MonthUsage,
): Promise<void> {
  const { concurrency, signal, month } = reading;
  const parentsMet = new Set<unknown>();

  async function readChannel(id: string): Promise<void> {
    const channel = client.forWorkspace(id);
    const found: Summaries = new Map();
    try {
      await readInto(found, channel, month, reading).catch(async (error: unknown) => {
        if (!(error instanceof PaginationError)) throw error;
        // Snapshots of one time can change places between pages. A day's list has few pages, or one.
        for (const day of daySpans(month)) await readInto(found, channel, day, reading);
      });
      for (const summary of found.values()) {
        addSummary(usage.summaries, summary, reading);
        parentsMet.add(summary.picked.parentWorkspaceId);
      }
    } catch (error) {
      if (stopsTheJob(error, signal)) throw error;
      usage.channelErrors.set(id, error);
      for (const { picked } of found.values()) usage.partlyRead.set(picked.workspaceId, picked);
    }
  }

  for (const level of levels) {
    // A channel above may have given this one's customers already.
    await pMap(
      level.filter((id) => !parentsMet.has(id)),
      readChannel,
      { concurrency },
    );
  }
}

async function readCustomers(
  client: SecurityApiClient,
  { customers, isUnlisted }: CustomerTree,
  reading: Reading,
  usage: MonthUsage,
): Promise<void> {
  const { signal, month } = reading;
  const unlisted = [...usage.partlyRead.values()].filter(isUnlisted).map(({ workspaceId }) => workspaceId);
  const unsettled = [...customers.map(({ id }) => id), ...unlisted].filter((id) => !usage.summaries.has(id));

  async function readCustomer(id: string): Promise<void> {
    const found: Summaries = new Map();
    await readInto(found, client.forWorkspace(id), month, reading);
    const own = found.get(id);
    if (own) usage.summaries.set(id, own);
    else if (usage.partlyRead.has(id))
      throw new Error("Only part of its channel's usage could be read, and its own usage is empty.");
  }

  for (const result of await runTasks(unsettled, readCustomer, reading)) {
    if (result.status === 'succeeded') continue;
    signal?.throwIfAborted();
    if (stopsTheJob(result.error, signal)) throw result.error;
    usage.customerErrors.set(result.item, result.error);
  }
}

type Span = Pick<Month, 'start' | 'end'>;

async function readInto(
  summaries: Summaries,
  client: SecurityApiClient,
  { start, end }: Span,
  reading: Reading,
): Promise<void> {
  for await (const { items } of client.usage.list({ start, end }, { signal: reading.signal }).pages())
    for (const item of items) addSnapshot(summaries, item, reading);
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
