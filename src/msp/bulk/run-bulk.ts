import pMap from 'p-map';
import { notify } from '../../async/listener.js';
import { checkInput } from '../../schema/check.js';
import { ProgressCounter } from '../job/progress.js';
import { type BulkResult, BulkRun } from './bulk-run.js';
import { type KeyedItem, streamItems, withUniqueKey } from './items.js';
import { BulkOptions } from './options.js';

/** What one run of a bulk job did. */
export interface BulkReport {
  /**
   * Whether the run reached its end with no item `failed` or `uncertain`, and the store still has what it recorded.
   */
  ok: boolean;
  /** In the order of the items. If the run stopped, a stream's unread items are missing. */
  results: BulkResult[];
  /** That the store has lost records, or what stopped the run, such as an abort or a failure of the store, or else what `items` threw. */
  error?: unknown;
}

const isFailure = ({ status }: BulkResult): boolean => status === 'failed' || status === 'uncertain';

/**
 * Does one action for each item at most once, across reruns, crashes and processes that share `store`. It rejects
 * only on bad options, before it sends. Every later failure is in the report, so **check `ok`**.
 *
 * - After an abort, requests in flight finish and queued ones are not sent. An item that has made one change makes
 *   its others too, so nothing is left uncertain.
 * - After a kill, the items in flight are uncertain, but not those that waited for a token or the rate limit. The
 *   next run does the rest, waits up to `leaseMs` to see that the process is dead, and names them.
 * - Nothing more is sent after bad credentials, on a read-only client, or once the store fails or is emptied. An
 *   item whose outcome could not be written, or whose entry is damaged, is uncertain in later runs.
 * - Processes that run one job at once share the work. Each waits at the end for the items that another is sending,
 *   so each report is complete. After twice `leaseMs` plus `maxOutageMs` for one, it stops with a `TimeoutError`.
 * - An item takes two or three writes to the store, and two more each time that it has to wait.
 */
export async function runBulk<Item>(options: BulkOptions<Item>): Promise<BulkReport> {
  const settings = checkInput('runBulk', BulkOptions, options);
  const { items, concurrency, onProgress, onWait } = settings;
  const known =
    Array.isArray(items) || items instanceof Set ? Array.from(items, withUniqueKey(settings.key)) : undefined;

  const run = new BulkRun(settings);
  const results: BulkResult[] = [];
  const progress = new ProgressCounter(known?.length ?? 0, onProgress);
  const busyElsewhere: [KeyedItem, number][] = [];
  let itemsFailure: { error: unknown } | undefined;

  async function runItem(entry: KeyedItem, index: number, ifBusy: 'wait' | 'skip'): Promise<void> {
    progress.total = Math.max(progress.total, index + 1);
    const result = await run.runItem(entry, ifBusy);
    if (!result) return void busyElsewhere.push([entry, index]);
    results[index] = result;
    if (result.status === 'not_attempted' && 'error' in result) return;
    progress.add({ failed: isFailure(result) });
  }

  await run.start();
  const entries =
    known ??
    streamItems(settings, run.breaker.signal, (error) => {
      itemsFailure = { error };
    });
  await pMap(entries, (entry, index) => runItem(entry, index, 'skip'), { concurrency });
  // Last, so that waiting for another process, or for a dead one's lease to end, holds up no work.
  const waited = pMap(busyElsewhere, ([entry, index]) => runItem(entry, index, 'wait'), { concurrency });
  if (busyElsewhere.length > 0)
    notify(
      onWait,
      waited.then(() => {}),
    );
  await waited;

  const failure = (await run.end()) ?? itemsFailure;
  return { ok: !failure && !results.some(isFailure), results, ...failure };
}
