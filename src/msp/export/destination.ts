import * as z from 'zod';
import { ConfigurationError } from '../../errors/classes.js';
import { option, Words, words } from '../../errors/words.js';
import { ifDamaged } from '../../state/unreadable-entry.js';
import { readStored } from '../job/read-stored.js';
import { CheckpointV1 } from './migrate.js';
import { DEFAULT_NAME, type ExportSettings } from './options.js';

// Stored data.
const Entry = z.object({ version: z.literal(1), destination: z.string() });
const FORMAT = { operation: 'exportNew', schema: Entry, version: 1, otherCure: 'delete it' };

const named = (value: string): Words => new Words([{ option: 'job', value, inCode: `name: '${value}'` }]);

/**
 * Throws if an export with no name would take its records from another destination. Call the function that it gives
 * before anything is written: only then is the destination remembered, so a run that cannot start claims nothing.
 */
export async function checkDestination(key: string, checkpointKeys: string[], settings: ExportSettings) {
  const { store, name, preview, holdsEarlierRecords = !settings.destination } = settings;
  if (preview || (name ?? DEFAULT_NAME) !== DEFAULT_NAME) return async () => {};
  const { destination = 'a program with no destination' } = settings;

  function refuse(earlier: string): never {
    const message = words`exportNew: This export goes to ${earlier}, which would never get the records that are sent to ${destination}. To look, pass ${option('preview', true)}. For a second destination, pass ${named('NAME')}. To carry on here, pass ${named(DEFAULT_NAME)} once.`;
    throw new ConfigurationError(message, { operation: 'exportNew' });
  }
  async function isRemembered(): Promise<boolean> {
    const earlier = (await readStored(store, key, FORMAT).catch(ifDamaged(undefined)))?.destination;
    return earlier === destination || (earlier !== undefined && !name && refuse(earlier));
  }
  async function claim(): Promise<void> {
    const entry = { version: 1, destination };
    const isFirst = await store.setIfAbsent(key, entry).catch(ifDamaged(false));
    if (!isFirst && !(await isRemembered())) await store.set(key, entry);
  }

  let claimed = (await isRemembered()) ? Promise.resolve() : undefined;
  // A checkpoint of format 1 does not say where its records went.
  for (const each of claimed || name || holdsEarlierRecords ? [] : checkpointKeys)
    if (CheckpointV1.safeParse(await store.get(each).catch(ifDamaged(undefined))).success)
      refuse('an earlier destination');
  return () => (claimed ??= claim());
}
