// Reads the jobs that the command stored in 0.1.0, which had no list, and in 0.2.0. Nothing writes them.
import * as z from 'zod';
import type { Store } from '../../state/store.js';
import { ifDamaged } from '../../state/unreadable-entry.js';
import { readStored } from '../job/read-stored.js';
import { NAME_OF_COMMAND, namesOfFormat1, readFormat1 } from './format-1.js';
import type { ListedJob } from './listed-job.js';

const OldJob = z.object({
  /** The kind of record, the action, its value, a detail, and the job's name. In JSON it names the job's record. */
  id: z.tuple([z.string(), z.string(), z.string(), z.string(), z.string()]),
  startedAt: z.number(),
  lastRunAt: z.number(),
  status: z.enum(['unfinished', 'finished', 'unknown']),
});
type OldJob = z.infer<typeof OldJob>;
const OldList = z.object({ version: z.literal(1), jobs: z.array(OldJob) });

function listed({ id, status, startedAt, lastRunAt }: OldJob): ListedJob {
  const action = id
    .slice(0, -1)
    .join(' ')
    .trim()
    .replace('devices license add', 'devices license')
    .replace('devices license remove', 'devices unlicense')
    .replace('users protection', 'users')
    .replace('tickets action markAsProcessed', 'tickets close')
    .replace('tickets action', 'tickets');
  const name = id[4];
  // 0.1.0 called every job with no name `default`, and did not say whether it had finished.
  const wasUnnamed = name === 'default' && status === 'unknown';
  return {
    name,
    isNamed: !wasUnnamed && !/^auto-\d{8}-\d{6}-[\da-f]{4}$/.test(name),
    action,
    journal: JSON.stringify(id),
    status: status === 'finished' ? status : 'unfinished',
    startedAt,
    lastRunAt,
  };
}

export async function jobsOfFormat1(operation: string, store: Store): Promise<ListedJob[]> {
  const format = { operation, schema: OldList, version: 1, otherCure: 'delete it' };
  const jobs = (await readStored(store, 'command:jobs', format).catch(ifDamaged(undefined)))?.jobs ?? [];
  const known = new Set(jobs.map(({ id }) => JSON.stringify(id)));
  for (const name of await namesOfFormat1(store)) {
    if (known.has(name) || !NAME_OF_COMMAND.test(name)) continue;
    const entries = await readFormat1({ operation, store, name });
    // A damaged attempt has no time, and a job of unknown age must not count as old.
    const times = entries.flatMap(([, { startedAt }]) => startedAt || []).sort((a, b) => a - b);
    const [startedAt = Date.now(), lastRunAt = startedAt] = [times[0], times.at(-1)];
    jobs.push(OldJob.parse({ id: JSON.parse(name), startedAt, lastRunAt, status: 'unknown' }));
  }
  return jobs.map(listed).sort((a, b) => a.startedAt - b.startedAt);
}
