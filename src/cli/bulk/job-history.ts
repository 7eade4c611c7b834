import { type BulkAttempt, readBulkRecord } from '../../msp/index.js';
import { DAY_MS } from '../../platform/time.js';
import type { Store } from '../../stores/index.js';
import { isUnnamed } from './choose-job.js';
import { type Job, recordName } from './job-list.js';

/** What earlier runs mean for this one. An item is known by `workspace id/record id`. */
export interface JobHistory {
  /** The item's key in the job's bulk record. */
  keyOf(item: string): string;
  /** How the job's last attempt at each item ended, if that attempt still counts. */
  attempts: Map<string, BulkAttempt['status']>;
}

// Stored data: after another value was sent to an item, its key is `item#after-TIME`, which the job has not done yet.
const AFTER = /#after-\d+$/;

const itemOf = ({ key }: BulkAttempt): string => key.replace(AFTER, '');

/** When each item was last sent another value of the job's action, such as `disable` during a job of `enable`. */
async function otherValuesSent(store: Store, job: Job, jobs: Job[]): Promise<Map<string, number>> {
  const [kind, action, value] = job.id;
  const sentAt = new Map<string, number>();
  for (const other of jobs) {
    // `lastRunAt` is when its last run began, and a run can be long.
    if (
      other.id[0] !== kind ||
      other.id[1] !== action ||
      other.id[2] === value ||
      other.lastRunAt < job.startedAt - DAY_MS
    )
      continue;
    for (const attempt of await readBulkRecord({ store, name: recordName(other) })) {
      if (attempt.status !== 'failed' && attempt.startedAt >= job.startedAt)
        sentAt.set(itemOf(attempt), Math.max(attempt.startedAt, sentAt.get(itemOf(attempt)) ?? 0));
    }
  }
  return sentAt;
}

export async function readHistory(store: Store, job: Job, jobs: Job[]): Promise<JobHistory> {
  const own = await readBulkRecord({ store, name: recordName(job) });
  // A job with a name does each item once, whatever happens in between.
  const sentAt = isUnnamed(job) && jobs.includes(job) ? await otherValuesSent(store, job, jobs) : undefined;
  const keyOf = (item: string): string => (sentAt?.has(item) ? `${item}#after-${sentAt.get(item)}` : item);
  const current = own.filter((attempt) => attempt.key === keyOf(itemOf(attempt)));
  return { keyOf, attempts: new Map(current.map((attempt) => [itemOf(attempt), attempt.status])) };
}
