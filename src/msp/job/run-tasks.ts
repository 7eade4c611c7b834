import pMap from 'p-map';
import { Breaker } from './breaker.js';
import type { JobSettings } from './options.js';
import { ProgressCounter } from './progress.js';

/** The `error` of a task that was not attempted is what stopped the job. */
export type TaskResult<Item, Value> =
  | { item: Item; status: 'succeeded'; value: Value }
  | { item: Item; status: 'failed' | 'notAttempted'; error: unknown };

/**
 * The pool that jobs share. It runs `task` at most once for each item, and gives the results in the items' order.
 * It never rejects: bad credentials, an abort or too long an outage leave the rest `notAttempted`.
 * An outage is seen in what tasks throw, so a task must let the client's errors out.
 */
export async function runTasks<Item, Value>(
  items: readonly Item[],
  task: (item: Item) => Value | Promise<Value>,
  settings: JobSettings,
): Promise<TaskResult<Item, Value>[]> {
  const breaker = new Breaker(settings);
  const results = new Array<TaskResult<Item, Value>>(items.length);
  const progress = new ProgressCounter(items.length, settings.onProgress);

  async function attempt(item: Item): Promise<TaskResult<Item, Value>> {
    if (breaker.stopped) return { item, status: 'notAttempted', ...breaker.stopped };
    const startedAt = performance.now();
    try {
      const value = await task(item);
      breaker.succeeded();
      progress.add({ failed: false });
      return { item, status: 'succeeded', value };
    } catch (error) {
      breaker.failed(error, performance.now() - startedAt);
      progress.add({ failed: true });
      return { item, status: 'failed', error };
    }
  }

  let [first, last] = [0, items.length - 1];
  async function runNext(): Promise<void> {
    await breaker.turn();
    // Neighbours, such as one channel's customers, can be broken together, so a probe comes from the far end.
    const index = breaker.inOutage ? last-- : first++;
    results[index] = await attempt(items[index] as Item);
  }

  await pMap(items, runNext, { concurrency: settings.concurrency });
  breaker.close();
  return results;
}
