import { abortable } from '../../async/abort.js';
import { checkInput, invalidInput } from '../../schema/check.js';
import { clip, Text } from '../../schema/validation.js';
import { applyChanges } from '../apply/apply-changes.js';
import type { Change, ChangeStatus } from '../apply/change.js';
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
  const { items, key: keyOf, run, signal } = settings;
  const changes = new Map<string, Change>();
  function add(item: unknown): void {
    const key = checkInput('runBulk', Text, keyOf(item), `the key of item ${changes.size + 1}`);
    if (changes.has(key)) {
      const message = `gave "${clip(key, 80)}" for two items. Give each item a key of its own, such as its id`;
      throw invalidInput('runBulk', [{ path: ['key'], message }]);
    }
    changes.set(key, { key, isRepeatable: false, send: async (call) => void (await run(item, call)) });
  }
  async function readStream(): Promise<undefined> {
    for await (const item of items) {
      if (signal?.aborted) return;
      add(item);
    }
  }
  let itemsFailure: { error: unknown } | undefined;
  if (Array.isArray(items) || items instanceof Set) items.forEach(add);
  else itemsFailure = await abortable(readStream(), signal).catch((error: unknown) => ({ error }));

  const report = await applyChanges([...changes.values()], { ...settings, operation: 'runBulk' });
  const results = report.results.map(({ change: { key }, status, error }) => ({
    key,
    status: status as BulkResult['status'],
    ...(error !== undefined && { error }),
  }));
  return { ...itemsFailure, ...report, ok: report.ok && !itemsFailure, results };
}
