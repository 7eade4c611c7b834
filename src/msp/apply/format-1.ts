// Reads the bulk records that 0.1.0 and 0.2.0 stored, with an entry for each attempt. Nothing writes them.
import pMap from 'p-map';
import * as z from 'zod';
import { ConfigurationError } from '../../errors/classes.js';
import { clip, type Schema } from '../../schema/validation.js';
import { keysOf, LIST_KEYS, type Store } from '../../state/store.js';
import { ifDamaged, isDamagedEntry } from '../../state/unreadable-entry.js';
import { DEFAULT_CONCURRENCY } from '../job/options.js';
import { readStored } from '../job/read-stored.js';
import type { Attempt, Entry, JournalPlace } from './attempt.js';

const KEY_PREFIX = 'workspace-security-sdk:bulk:';
const AT_ONCE = { concurrency: DEFAULT_CONCURRENCY };

/** The command named a job's record with a list in JSON. */
export const NAME_OF_COMMAND = /^\["(devices|tickets|users)"(,"(?:[^"\\]|\\.)*"){4}\]$/;
/** It added this to a record's key once another value had been sent to that record. */
const AFTER = /#after-\d+$/;

const IndexPage = z.object({ version: z.literal(1), keys: z.array(z.string()) });
const OldAttempt = z.object({
  version: z.literal(1),
  status: z.enum(['started', 'done', 'failed', 'uncertain']),
  queued: z.boolean().optional(),
  runId: z.string(),
  startedAt: z.number(),
  endedAt: z.number().optional(),
  traceIds: z.array(z.string()),
  error: z.string().optional(),
});

/** A damaged entry shows that the attempt was begun, and no more. */
const DAMAGED: z.infer<typeof OldAttempt> = {
  version: 1,
  status: 'uncertain',
  runId: '',
  startedAt: 0,
  traceIds: [],
  error: 'The record of this attempt is damaged.',
};

type Parts = (string | number)[];
const keyOf = ({ name }: JournalPlace, parts: Parts): string => KEY_PREFIX + JSON.stringify([name, ...parts]);

function read<Value>(
  place: JournalPlace,
  schema: Schema<Value>,
  ...parts: Parts
): Promise<Value | undefined> {
  const format = { operation: place.operation, schema, version: 1, otherCure: 'give the job another name' };
  return readStored(place.store, keyOf(place, parts), format);
}

/** The items' keys. If a page of the index is damaged, the store is searched for them. */
async function readIndex(place: JournalPlace): Promise<{ keys: Set<string>; pages: number }> {
  const keys = new Set<string>();
  for (let pages = 0; ; pages++) {
    try {
      const page = await read(place, IndexPage, 'index', pages);
      if (!page) return { keys, pages };
      for (const key of page.keys) keys.add(key);
    } catch (error) {
      if (!isDamagedEntry(error) || !(LIST_KEYS in place.store)) throw error;
      for await (const stored of keysOf(place.store, keyOf(place, ['attempt']).replace(/]$/, ',')))
        keys.add(JSON.parse(stored.slice(KEY_PREFIX.length))[2]);
    }
  }
}

async function attemptsAt(place: JournalPlace, key: string): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (;;) {
    const old = await read(place, OldAttempt, 'attempt', key, attempts.length).catch(ifDamaged(DAMAGED));
    if (!old) return attempts;
    const { startedAt, endedAt, traceIds, error } = old;
    const status = old.status === 'started' ? await statusOfStarted(place, old) : old.status;
    attempts.push({ status, run: `old-${attempts.length}`, startedAt, endedAt, traceIds, error });
  }
}

async function statusOfStarted(
  place: JournalPlace,
  { runId, queued }: z.infer<typeof OldAttempt>,
): Promise<Attempt['status']> {
  const { operation, name, store } = place;
  const lease = await store.get(keyOf(place, ['run', runId])).catch(ifDamaged(null));
  if (lease) {
    const message = `${operation}: an earlier release is running "${clip(name, 80)}". Let it end, and upgrade it.`;
    throw new ConfigurationError(message, { operation });
  }
  // A damaged lease points to a power cut, which may have lost the write that ended `queued`.
  return queued && lease !== null ? 'failed' : 'uncertain';
}

export async function readFormat1(place: JournalPlace): Promise<Entry[]> {
  const { keys } = await readIndex(place);
  const isOfCommand = NAME_OF_COMMAND.test(place.name);
  const entriesOf = async (key: string): Promise<Entry[]> =>
    (await attemptsAt(place, key)).map((attempt) => [isOfCommand ? key.replace(AFTER, '') : key, attempt]);
  return (await pMap(keys, entriesOf, AT_ONCE)).flat();
}

export async function removeFormat1(place: JournalPlace): Promise<void> {
  async function removeLast(count: number, ...series: Parts): Promise<void> {
    for (let left = count; left > 0; left--) await place.store.delete(keyOf(place, [...series, left - 1]));
  }
  const { keys, pages } = await readIndex(place);
  await pMap(keys, async (key) => removeLast((await attemptsAt(place, key)).length, 'attempt', key), AT_ONCE);
  await removeLast(pages, 'index');
}

/** The names of all such records in a store that can list its keys. */
export async function namesOfFormat1(store: Store): Promise<string[]> {
  const names: string[] = [];
  if (!(LIST_KEYS in store)) return names;
  for await (const key of keysOf(store, KEY_PREFIX))
    if (key.endsWith(',"index",0]')) names.push(JSON.parse(key.slice(KEY_PREFIX.length))[0]);
  return names;
}
