import { readBulkRecord } from '../../../msp/index.js';
import { keysOf } from '../../../state/store.js';
import { type Job, JobId, recordName } from '../../bulk/job-list.js';
import type { Session } from '../../session.js';

const KEY_PREFIX = 'workspace-security-sdk:bulk:';
// Every bulk record has a first index page, whose key is `KEY_PREFIX` and `[name, "index", 0]` in JSON.
const FIRST_PAGE = ',"index",0]';

/** The jobs that have a record but are not in `listed`: those of version 0.1.0, or of a list that was lost. */
export async function unlistedJobs({ store, signal }: Session, listed: Job[]): Promise<Job[]> {
  const known = new Set(listed.map(recordName));
  const jobs: Job[] = [];
  for await (const key of keysOf(store, KEY_PREFIX)) {
    signal.throwIfAborted();
    if (!key.endsWith(FIRST_PAGE)) continue;
    const [name]: [string] = JSON.parse(key.slice(KEY_PREFIX.length));
    if (known.has(name)) continue;
    const attempts = await readBulkRecord({ store, name });
    // A damaged attempt has no time, and a job of unknown age must not count as old.
    const times = attempts.flatMap(({ startedAt }) => startedAt || []).sort((a, b) => a - b);
    const [startedAt = Date.now(), lastRunAt = startedAt] = [times[0], times.at(-1)];
    jobs.push({ id: JobId.parse(JSON.parse(name)), startedAt, lastRunAt, status: 'unknown', pending: [] });
  }
  return jobs;
}
