import { checkInput } from '../../schema/check.js';
import { applyChanges } from '../apply/apply-changes.js';
import type { ChangeStatus } from '../apply/change.js';
import { changeMaker, streamItems } from './items.js';
import { BulkOptions } from './options.js';

/** What became of one item. */
export interface BulkResult {
  key: string;
  /** The next run tries a `failed` item again. Only `retryUncertain` runs an `uncertain` one again. */
  status: Exclude<ChangeStatus, 'still_protected' | 'unconfirmed' | 'refused'>;
  /** Why it failed or is uncertain, or what stopped the run. */
  error?: unknown;
}

/** What one run of a bulk job did. */
export interface BulkReport {
  /** Whether the run reached its end, and every item is done or, in a dry run, planned. */
  ok: boolean;
  /** In the order of the items. If the run stopped, a stream's unread items are missing. */
  results: BulkResult[];
  /** What stopped the run, such as an abort or a failure of the store, or else what `items` threw. */
  error?: unknown;
}

/**
 * Does one action for each item at most once, across reruns, crashes and processes that share `store`. It rejects
 * only on bad options, before it sends. Every later failure is in the report, so **check `ok`**.
 *
 * - After an abort, requests in flight finish and queued ones are not sent. An item that has made one change makes
 *   its others too, so nothing is left uncertain.
 * - After a kill, the items in flight are uncertain, but not those that waited for a token or the rate limit. The
 *   next run does the rest, waits up to `leaseMs` to see that the process is dead, and names them.
 * - Nothing more is sent after bad credentials, on a read-only client, or once the store fails or is emptied.
 * - Processes that run one job at once share the work. Each waits at the end for the items that another is sending,
 *   so each report is complete.
 */
export async function runBulk<Item>(options: BulkOptions<Item>): Promise<BulkReport> {
  const settings = checkInput('runBulk', BulkOptions, options);
  const { items } = settings;
  let itemsFailure: { error: unknown } | undefined;
  const stream = (stopped: AbortSignal) =>
    streamItems(settings, stopped, (error) => {
      itemsFailure = { error };
    });
  const changes =
    Array.isArray(items) || items instanceof Set ? Array.from(items, changeMaker(settings)) : stream;
  const report = await applyChanges(changes, { ...settings, operation: 'runBulk' });
  const results = report.results.map(({ change: { key }, status, error }) => ({
    key,
    status: status as BulkResult['status'],
    ...(error !== undefined && { error }),
  }));
  return { ...itemsFailure, ...report, ok: report.ok && !itemsFailure, results };
}
