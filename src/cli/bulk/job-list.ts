import * as z from 'zod';
import { readStored } from '../../msp/job/read-stored.js';
import { waitForLease } from '../../state/lease.js';
import { isDamagedEntry } from '../../state/unreadable-entry.js';
import type { Session } from '../session.js';

// Stored data: a change to these shapes or keys needs a new version, and must still read this one.
const KEY = 'command:jobs';
const VERSION = 1;

/** An `ActionId` and the job's name. It names the job's bulk record, such as `['devices', 'deviceState', 'restart', '', 'NAME']`. */
export const JobId = z.tuple([z.string(), z.string(), z.string(), z.string(), z.string()]);

const Job = z.object({
  id: JobId,
  startedAt: z.number(),
  lastRunAt: z.number(),
  /** `unknown` for a record that was found without an entry in the list. */
  status: z.enum(['unfinished', 'finished', 'unknown']),
  /** The keys of the items that its runs were asked for and have not done, and the workspaces that they could not read. */
  pending: z.array(z.string()),
});
export type Job = z.infer<typeof Job>;

const FORMAT = {
  operation: 'jobs',
  schema: z.object({ version: z.literal(VERSION), jobs: z.array(Job) }),
  version: VERSION,
  otherCure: 'run the command jobs',
};

const LEASE_MS = 5000;
const MAX_WAIT_MS = 30_000;

export const recordName = ({ id }: Pick<Job, 'id'>): string => JSON.stringify(id);

/** This tenant's bulk jobs, oldest first. The list tells which one to resume, and which are old. */
export async function readJobs({ store }: Session, ifDamaged: 'throw' | 'empty' = 'throw'): Promise<Job[]> {
  try {
    return (await readStored(store, KEY, FORMAT))?.jobs ?? [];
  } catch (error) {
    if (!isDamagedEntry(error)) throw error;
    if (ifDamaged === 'empty') return [];
    throw new Error(
      'The list of jobs is damaged, so a run could repeat one. Run the command jobs, which rebuilds it.',
    );
  }
}

/** Lets `change` edit the list in place, while no other process can. */
export async function changeJobs<Result>(
  session: Session,
  change: (jobs: Job[]) => Result,
  ifDamaged?: 'empty',
): Promise<Result> {
  const { store } = session;
  const waiting = waitForLease(store, `${KEY}:lease`, LEASE_MS, { maxWaitMs: MAX_WAIT_MS });
  const lease = await session.messages.during(
    'Waiting for another run to finish with the list of jobs.',
    waiting,
  );
  try {
    const jobs = await readJobs(session, ifDamaged);
    if (!lease?.isHeld()) throw new Error('Another run is holding the list of jobs. Run the command again.');
    const result = change(jobs);
    await store.set(KEY, { version: VERSION, jobs });
    return result;
  } finally {
    await lease?.release();
  }
}
