import { DAY_MS } from '../../msp/job/time.js';
import type { Job } from './job-list.js';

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

/** The job that a run belongs to: the one that `--job` names, or else a recent unfinished one. A new job is added to `jobs`. */
export function chooseJob(jobs: Job[], action: ActionId, name: string | undefined): Job {
  const now = Date.now();
  const isResumable = (job: Job): boolean =>
    isUnnamed(job) && job.status !== 'finished' && now - job.startedAt < RESUME_MS;
  const found = jobs.findLast(
    (job) =>
      action.every((part, at) => part === job.id[at]) && (name ? nameOfJob(job) === name : isResumable(job)),
  );
  if (found) return found;
  const job: Job = {
    id: [...action, name ?? generateName(now)],
    startedAt: now,
    lastRunAt: now,
    status: 'unfinished',
    pending: [],
  };
  jobs.push(job);
  return job;
}
