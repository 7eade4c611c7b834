import type { SecurityApiClient } from '../../index.js';
import { checkInput, invalidInput } from '../../schema/check.js';
import { clip, strictObject, Text } from '../../schema/validation.js';
import { type Store, StoreOption } from '../../state/store.js';
import { isOpen } from '../apply/attempt.js';
import type { ChangeStatus } from '../apply/change.js';
import { JobList } from '../apply/job-list.js';
import type { ListedJob } from '../apply/listed-job.js';
import { workspaceOf } from '../job/options.js';
import { splitKey } from './record-change.js';

/** A job on record: an action on devices, tickets or users, or a roster's changes. */
export interface Job {
  name: string;
  /** As the command has it, such as `devices deviceState restart`. One name can have a job for each action. */
  action: string;
  /** A `replaced` job was left unfinished, and a later one has done all its records. */
  status: 'running' | 'unfinished' | 'finished' | 'replaced';
  /** Epoch milliseconds. */
  startedAt: number;
  lastRunAt: number;
}

/** Where one record stands in a job. It has `enrollmentCode` for a device, `id` for a ticket, or `email` for a user. */
export interface JobRecord {
  workspaceId: string;
  enrollmentCode?: string;
  id?: string;
  email?: string;
  action: string;
  status: ChangeStatus | 'running';
  /** When it was sent, in epoch milliseconds. */
  sentAt: number | undefined;
  traceIds: string[];
  /** The message of the SDK's error. */
  error: string | undefined;
}

/** The options of `listJobs`, `readJob` and `removeJob`. */
export interface JobOptions {
  store: Store;
}
const JobOptions = strictObject({ store: StoreOption });

const ID_FIELDS: Record<string, string> = { devices: 'enrollmentCode', tickets: 'id', users: 'email' };

function listOf(operation: string, client: SecurityApiClient, options: JobOptions): JobList {
  workspaceOf(client, operation);
  return new JobList(operation, client, checkInput(operation, JobOptions, options ?? {}).store);
}

async function jobsMeant(operation: string, list: JobList, job: string | Job): Promise<ListedJob[]> {
  const { name, action } = typeof job === 'object' && job ? job : { name: job, action: undefined };
  checkInput(operation, Text, name, "the job's name");
  const jobs = (await list.read()).filter(
    (each) => each.name === name && each.action === (action ?? each.action),
  );
  if (jobs.length > 0) return jobs;
  throw invalidInput(
    operation,
    [{ path: [], message: 'is not on record in this store' }],
    `the job "${clip(name, 80)}"`,
  );
}

/** The jobs on record, oldest first. Those of `runBulk` are not among them. */
export async function listJobs(client: SecurityApiClient, options: JobOptions): Promise<Job[]> {
  const list = listOf('listJobs', client, options);
  const jobs: Job[] = [];
  for (const job of await list.read()) {
    const { name, action, startedAt, lastRunAt } = job;
    const status = job.status === 'unfinished' && (await list.isRunning(job)) ? 'running' : job.status;
    jobs.push({ name, action, status, startedAt, lastRunAt });
  }
  return jobs;
}

/** Each record that needed a job's action, and what became of it. A name stands for every job that has it. */
export async function readJob(
  client: SecurityApiClient,
  job: string | Job,
  options: JobOptions,
): Promise<JobRecord[]> {
  const list = listOf('readJob', client, options);
  const records: JobRecord[] = [];
  for (const listed of await jobsMeant('readJob', list, job))
    for (const [key, attempt] of (await list.journalOf(listed).read()).latest) {
      // Undoing the job must not touch these.
      if (attempt.status === 'already_done') continue;
      const { action = listed.action, startedAt, traceIds = [], error } = attempt;
      const [workspaceId, id] = splitKey(key);
      const status = isOpen(attempt) ? 'running' : (attempt.status as ChangeStatus);
      const sentAt = status === 'not_attempted' ? undefined : startedAt;
      const idField = ID_FIELDS[action.split(' ', 1).join()] ?? 'id';
      records.push({ workspaceId, [idField]: id, action, status, sentAt, traceIds, error });
    }
  return records;
}

/** Forgets a job, so that a run with its name **acts on everything again**. It refuses a job that is running. */
export async function removeJob(
  client: SecurityApiClient,
  job: string | Job,
  options: JobOptions,
): Promise<void> {
  const list = listOf('removeJob', client, options);
  for (const listed of await jobsMeant('removeJob', list, job)) await list.remove(listed);
}
