import pMap from 'p-map';
import { checkInput } from '../../schema/check.js';
import { ProgressCounter } from '../job/progress.js';
import { type BulkResult, BulkRun } from './bulk-run.js';
import { type KeyedItem, keyer, streamItems } from './items.js';
import { BulkOptions } from './options.js';

/** What one run of a bulk job did. */
export interface BulkReport {
  /** Whether the run reached its end with no item `failed` or `uncertain`. */
  ok: boolean;
  /** In the order of the items. If the run stopped, a stream's unread items are missing. */
  results: BulkResult[];
  /** What stopped the run, such as an abort or a failure of the store, or else what `items` threw. */
  error?: unknown;
}

const isFailure = ({ status }: BulkResult): boolean => status === 'failed' || status === 'uncertain';

/**
 * Does one action for each item at most once, across reruns, crashes and processes that share `store`.
 * It rejects only on bad options, before it sends. Every later failure is in the report, so **check `ok`**.
 */
export async function runBulk<Item>(options: BulkOptions<Item>): Promise<BulkReport> {
  const settings = checkInput('runBulk', BulkOptions, options);
  const { items, concurrency, onProgress } = settings;
  const known =
    Array.isArray(items) || items instanceof Set ? Array.from(items, keyer(settings.key)) : undefined;

  const run = new BulkRun(settings);
  const results: BulkResult[] = [];
  const progress = new ProgressCounter(known?.length ?? 0, onProgress);
  const busyElsewhere: [KeyedItem, number][] = [];
  let itemsFailure: { error: unknown } | undefined;

  async function settle(entry: KeyedItem, index: number, ifBusy: 'wait' | 'skip'): Promise<void> {
    progress.total = Math.max(progress.total, index + 1);
    const result = await run.settle(entry, ifBusy);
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
  await pMap(entries, (entry, index) => settle(entry, index, 'skip'), { concurrency });
  // Last, so that waiting for another process, or for a dead one's lease to end, holds up no work.
  await pMap(busyElsewhere, ([entry, index]) => settle(entry, index, 'wait'), { concurrency });
  await run.end();

  const failure = run.breaker.stopped ?? itemsFailure;
  return { ok: !failure && !results.some(isFailure), results, ...failure };
}
