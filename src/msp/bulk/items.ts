import { abortable } from '../../async/abort.js';
import { checkInput, invalidInput } from '../../schema/check.js';
import { clip, Text } from '../../schema/validation.js';
import type { Change } from '../apply/change.js';
import type { BulkSettings } from './options.js';

/** Gives a function that makes each item's change, and throws on a bad or repeated key. */
export function changeMaker({ key: keyOf, run }: BulkSettings): (item: unknown) => Change {
  const seen = new Set<string>();
  return (item) => {
    const key = checkInput('runBulk', Text, keyOf(item), `the key of item ${seen.size + 1}`);
    if (seen.has(key)) {
      const message = `gave "${clip(key, 80)}" for two items. Give each item a key of its own, such as its id`;
      throw invalidInput('runBulk', [{ path: ['key'], message }]);
    }
    seen.add(key);
    return { key, isRepeatable: false, send: async (options) => void (await run(item, options)) };
  };
}

/** Reads and keys the items as they are needed. It ends when the job stops, and hands a failure to `onError`. */
export async function* streamItems(
  settings: BulkSettings,
  stopped: AbortSignal,
  onError: (error: unknown) => void,
): AsyncGenerator<Change, void> {
  const changeOf = changeMaker(settings);
  const source = (async function* () {
    for await (const item of settings.items) yield changeOf(item);
  })();
  try {
    while (!stopped.aborted) {
      const next = await abortable(source.next(), stopped);
      if (next.done) return;
      yield next.value;
    }
  } catch (error) {
    onError(error);
  } finally {
    // Not awaited: a source that is waiting for its next item would hold up the report.
    source.return().catch(() => {});
  }
}
