import { removeBulkRecord } from '../../msp/index.js';
import { DAY_MS } from '../../platform/time.js';
import { explain } from '../errors.js';
import type { Session } from '../session.js';
import { isUnnamed } from './choose-job.js';
import { changeJobs, type Job, readJobs, recordName } from './job-list.js';

// An unfinished job shows which items were left in doubt, so it stays longer.
const KEEP_DAYS = { finished: 30, unfinished: 90, unknown: 90 };

/** The record goes first, so that a removal that is cut short is still listed. */
export async function removeJob(session: Session, job: Job): Promise<void> {
  const name = recordName(job);
  await removeBulkRecord({ store: session.store, name });
  await changeJobs(session, (jobs) => {
    const at = jobs.findIndex((other) => recordName(other) === name);
    if (at >= 0) jobs.splice(at, 1);
  });
}

/** Removes the old jobs that have no name. It is not what the user asked for, so a failure is only a warning. */
export async function removeExpiredJobs(session: Session): Promise<void> {
  try {
    for (const job of await readJobs(session)) {
      const hasExpired = isUnnamed(job) && Date.now() - job.lastRunAt > KEEP_DAYS[job.status] * DAY_MS;
      if (hasExpired && !session.signal.aborted) await removeJob(session, job);
    }
  } catch (error) {
    session.messages.tell(`Warning: an old job could not be removed: ${explain(error)}`);
  }
}
