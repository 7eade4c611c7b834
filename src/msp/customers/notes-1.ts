// Reads format 1 of what applies have sent: a store entry for each write, which expires within three days.
import * as z from 'zod';
import type { Store } from '../../state/store.js';
import { ifDamaged } from '../../state/unreadable-entry.js';
import type { Attempt } from '../apply/attempt.js';
import { readStored } from '../job/read-stored.js';

const Note = z.object({
  version: z.literal(1),
  at: z.number(),
  /** The service answered a create with this id. */
  workspaceId: z.string().optional(),
  /** The service answered a start with success. */
  accepted: z.boolean().optional(),
});

const FORMAT = { operation: 'applyCustomerPlan', schema: Note, version: 1, otherCure: 'delete it' };

/** The note on the change with this key, as the attempt that a journal would hold. */
export async function readNote1(store: Store, prefix: string, key: string): Promise<Attempt | undefined> {
  // A damaged entry shows only that its write was begun.
  const read = (name: string): Promise<z.infer<typeof Note> | undefined> =>
    readStored(store, `${prefix}:${name}`, FORMAT).catch(ifDamaged({ version: 1 as const, at: Date.now() }));
  const fact = key.replace(/^create_workspace:/, 'created:').replace(/^start_subscription:/, 'started:');
  const note = (fact !== key && (await read(fact))) || (await read(`claim:${key}`));
  if (!note) return undefined;
  const status = note.accepted || note.workspaceId ? 'unconfirmed' : 'uncertain';
  return { status, run: '', startedAt: note.at, note: note.workspaceId };
}
