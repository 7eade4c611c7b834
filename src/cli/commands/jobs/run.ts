import { type Job, listJobs, readJob, removeJob } from '../../../msp/index.js';
import { BadInput } from '../../errors.js';
import { summarize } from '../../output/summary.js';
import type { Session } from '../../session.js';
import type { Flags } from './flags.js';

const COLUMNS = ['job', 'action', 'status', 'startTime', 'lastRunTime'];

const rowOf = ({ name, action, startedAt, lastRunAt }: Job, status: string) => ({
  job: name,
  action,
  status,
  startTime: startedAt,
  lastRunTime: lastRunAt,
});

export async function run(
  session: Session,
  { job: name, olderThan, apply }: Flags,
  action: 'show' | 'remove' | undefined,
): Promise<void> {
  const { client, store, messages, results } = session;
  if (action === 'show' && !name) throw new BadInput('Say which job to show, with --job.');
  if (action === 'remove' && !name && olderThan === undefined)
    throw new BadInput('Say which jobs to remove, with --job or --older-than.');
  if (apply && action !== 'remove') throw new BadInput('Only jobs remove takes --apply.');
  const all = await messages.during('Reading the jobs.', listJobs(client, { store }));
  const named = all.filter((job) => !name || job.name === name);
  const jobs = named.filter(({ lastRunAt }) => olderThan === undefined || lastRunAt < olderThan);
  if (name && named.length === 0) messages.fail(`No job has the name ${name}. The command jobs lists them.`);
  if (action === 'show') return show(session, jobs);
  if (apply) return remove(session, jobs);
  const rows = jobs.map((job) => rowOf(job, action ? 'planned' : job.status));
  await results.write(rows, COLUMNS);
  if (action) messages.tell(summarize(rows));
}

async function show({ client, store, results }: Session, jobs: Job[]): Promise<void> {
  const records = (await Promise.all(jobs.map((job) => readJob(client, job, { store })))).flat();
  const idFields = (['enrollmentCode', 'id', 'email'] as const).filter((field) =>
    records.some((record) => field in record),
  );
  await results.write(
    records.map(({ sentAt = null, error = null, ...record }) => ({
      ...record,
      sentTime: sentAt,
      note: error,
    })),
    ['workspaceId', ...idFields, 'action', 'status', 'sentTime', 'note'],
  );
}

async function remove(session: Session, jobs: Job[]): Promise<void> {
  const { client, store, messages, results, signal } = session;
  const what = jobs.length === 1 ? `the job ${jobs[0]?.name}` : `${jobs.length} jobs`;
  if (jobs.length > 0)
    await session.confirm(`This will forget ${what}. A job that is forgotten acts on everything again.`);
  const rows: object[] = [];
  for (const job of jobs) {
    if (signal.aborted) break;
    try {
      await messages.during(`Removing the job ${job.name}.`, removeJob(client, job, { store }));
      rows.push(rowOf(job, 'removed'));
    } catch (error) {
      messages.fail(error, job.name);
    }
  }
  await results.write(rows, COLUMNS);
}
