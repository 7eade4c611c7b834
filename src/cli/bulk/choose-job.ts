import { DAY_MS } from '../../platform/time.js';
import type { Session } from '../session.js';
import { type Job, readJobs } from './job-list.js';

/** What a job does: the first four parts of its id. */
export type ActionId = [kind: string, action: string, value: string, detail: string];

/** Just under a day, so that a nightly run never takes up last night's job, even if it starts a little early. */
export const RESUME_MS = DAY_MS - 10 * 60_000;

const GENERATED_NAME = /^auto-\d{8}-\d{6}-[\da-f]{4}$/;

export const nameOfJob = ({ id }: Job): string => id[4];

export const isUnnamed = (job: Job): boolean => GENERATED_NAME.test(nameOfJob(job));

function generateName(now: number): string {
  const time = new Date(now).toJSON().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `auto-${time}-${crypto.randomUUID().slice(0, 4)}`;
}

/** How things stood when a run started. Listing and the question can take long, and must not change its job. */
export interface RunStart {
  time: number;
  /** The names of the jobs that had finished. */
  finished: Set<string>;
}

export async function readRunStart(session: Session): Promise<RunStart> {
  const time = Date.now();
  const finished = (await readJobs(session)).filter(({ status }) => status === 'finished');
  return { time, finished: new Set(finished.map(nameOfJob)) };
}

/** The job that a run belongs to: the one that `--job` names, or else a recent unfinished one. A new job is added to `jobs`. */
export function chooseJob(jobs: Job[], action: ActionId, name: string | undefined, start: RunStart): Job {
  const isResumable = (job: Job): boolean =>
    isUnnamed(job) && !start.finished.has(nameOfJob(job)) && start.time - job.startedAt < RESUME_MS;
  const found = jobs.findLast(
    (job) =>
      action.every((part, at) => part === job.id[at]) && (name ? nameOfJob(job) === name : isResumable(job)),
  );
  if (found) return found;
  const job: Job = {
    id: [...action, name ?? generateName(start.time)],
    startedAt: start.time,
    lastRunAt: start.time,
    status: 'unfinished',
    pending: [],
  };
  jobs.push(job);
  return job;
}
