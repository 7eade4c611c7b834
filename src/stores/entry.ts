import * as z from 'zod';
import { checkInput, invalidInput } from '../schema/check.js';
import { Text } from '../schema/validation.js';
import { unreadableEntry } from '../state/unreadable-entry.js';

const VERSION = 1;

// Stored data: a change to this shape needs a new version, and must still read this one.
const Entry = z.object({
  version: z.literal(VERSION),
  value: z.unknown(),
  /** Epoch milliseconds. Redis keeps the time itself. */
  expiresAt: z.optional(z.number()),
  /** The lifetime that it was given, which shows when a clock has been set back. Older entries lack it. */
  ttlMs: z.optional(z.number()),
  /** In a file, whose name is only a hash. */
  key: z.optional(z.string()),
});
export type Entry = z.infer<typeof Entry>;

const Lifetime = z.optional(z.number().check(z.gte(1), z.lte(Number.MAX_SAFE_INTEGER)));

export const checkKey = (store: string, key: string): string => checkInput(store, Text, key, 'the key');

export function checkLifetime(store: string, ttlMs: number | undefined): number | undefined {
  const checked = checkInput(store, Lifetime, ttlMs, 'ttlMs');
  return checked && Math.ceil(checked);
}

export function formatEntry(store: string, entry: Omit<Entry, 'version'> & { writeId?: string }): string {
  try {
    if (!['undefined', 'function', 'symbol'].includes(typeof entry.value)) {
      return JSON.stringify({ version: VERSION, ...entry });
    }
  } catch {
    // The message of JSON.stringify can quote the value.
  }
  throw invalidInput(
    store,
    [{ path: [], message: 'must be JSON: not undefined, and with no BigInt or cycle' }],
    'the value',
  );
}

/** `place` starts the message of an error, which never quotes the text: it may hold a token. */
export function parseEntry(place: string, text: string): Entry {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {}
  const entry = Entry.safeParse(json).data;
  if (entry) return entry;
  throw unreadableEntry(place, json, { version: VERSION, otherCure: 'delete it to forget what it held' });
}
