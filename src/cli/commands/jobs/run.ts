import { nameOfJob } from '../../bulk/choose-job.js';
import { changeJobs, type Job, readJobs, recordName } from '../../bulk/job-list.js';
import { removeJob } from '../../bulk/remove-jobs.js';
import { BadInput } from '../../errors.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';
import { unlistedJobs } from './unlisted-jobs.js';

const COLUMNS = ['job', 'action', 'status', 'startTime', 'lastRunTime'];

const recordOf = (job: Job, status: string = job.status): object => ({
  job: nameOfJob(job),
  action: job.id.slice(0, -1).join(' ').trim(),
  status,
  startTime: job.startedAt,
  lastRunTime: job.lastRunAt,
});

async function allJobs(session: Session): Promise<Job[]> {
  const searching = unlistedJobs(session, await readJobs(session, 'empty'));
  const unlisted = await session.messages.during('Reading all the state, to find every job.', searching);
  const addUnlisted = (jobs: Job[]): Job[] => {
    const listed = new Set(jobs.map(recordName));
    jobs.push(...unlisted.filter((job) => !listed.has(recordName(job))));
    return jobs.sort((a, b) => a.startedAt - b.startedAt);
  };
  return changeJobs(session, addUnlisted, 'empty');
}

export async function run(
  session: Session,
  { job: name, olderThan }: Flags,
  action: 'remove' | undefined,
): Promise<void> {
  const { messages, results, signal } = session;
  if (action && !name && olderThan === undefined)
    throw new BadInput('Say which jobs to remove, with --job or --older-than.');
  const all = await allJobs(session);
  const named = all.filter((job) => !name || nameOfJob(job) === name);
  const jobs = named.filter(({ lastRunAt }) => olderThan === undefined || lastRunAt < olderThan);
  if (name && named.length === 0) messages.fail(`No job has the name ${name}. The command jobs lists them.`);
  if (!action)
    return results.write(
      jobs.map((job) => recordOf(job)),
      COLUMNS,
    );

  if (jobs.length > 0)
    await session.confirm(
      `This will forget ${jobs.length} of ${all.length} jobs. Run again, they act on everything again.`,
    );
  const records: object[] = [];
  for (const job of jobs) {
    if (signal.aborted) break;
    try {
      await messages.during(`Removing the job ${nameOfJob(job)}.`, removeJob(session, job));
      records.push(recordOf(job, 'removed'));
    } catch (error) {
      messages.fail(error, nameOfJob(job));
    }
  }
  await results.write(records, COLUMNS);
}
