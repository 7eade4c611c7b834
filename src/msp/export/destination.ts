import * as z from 'zod';
import { ConfigurationError } from '../../errors/classes.js';
import { option, Words, words } from '../../errors/words.js';
import { ifDamaged } from '../../state/unreadable-entry.js';
import { readStored } from '../job/read-stored.js';
import { DEFAULT_NAME, type ExportSettings } from './options.js';

// Stored data.
const Entry = z.object({ version: z.literal(1), destination: z.string() });
const FORMAT = { operation: 'exportNew', schema: Entry, version: 1, otherCure: 'delete it' };

const named = (value: string): Words => new Words([{ option: 'job', value, inCode: `name: '${value}'` }]);

/**
 * Throws if an export with no name would take its records from another destination. Call the function that it gives
 * before anything is written: only then is the destination remembered, so a run that cannot start claims nothing.
 */
export async function checkDestination(key: string, settings: ExportSettings): Promise<() => Promise<void>> {
  const { store, name, destination, preview } = settings;
  if (preview || (name ?? DEFAULT_NAME) !== DEFAULT_NAME) return async () => {};

  /** Whether the destination is remembered already. */
  async function check(): Promise<boolean> {
    const earlier = (await readStored(store, key, FORMAT).catch(ifDamaged(undefined)))?.destination;
    if (name || earlier === undefined || earlier === destination) return earlier === destination;
    throw new ConfigurationError(
      words`exportNew: This export goes to ${earlier}, which would never get the records that are sent to ${destination}. To look, pass ${option('preview', true)}. For a second destination, pass ${named('NAME')}. To move this one, pass ${named(DEFAULT_NAME)} once.`,
      { operation: 'exportNew' },
    );
  }

  async function claim(): Promise<void> {
    const entry = { version: 1, destination };
    const isFirst = await store.setIfAbsent(key, entry).catch(ifDamaged(false));
    if (!isFirst && !(await check())) await store.set(key, entry);
  }

  let claimed = (await check()) ? Promise.resolve() : undefined;
  return () => (claimed ??= claim());
}
