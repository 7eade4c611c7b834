import type { SecurityApiClient } from '../../index.js';
import { type ApplySettings, applyChanges, asPreview, notAttempted, plannedIn } from './apply-changes.js';
import type { Change, ChangeReport } from './change.js';
import { ChangeRun } from './change-run.js';
import { JobList } from './job-list.js';
import type { Journal } from './journal.js';
import type { ListedJob } from './listed-job.js';
import { DEFAULT_LEASE_MS, type RunSettings } from './options.js';

export interface JobReport<Item extends Change> extends ChangeReport<Item> {
  /** The job's name. There is none in a dry run, with no store, or if nothing was due. */
  job: string | undefined;
}

/** As `applyChanges`, in a new job that `listJobs` shows under `action`. */
export async function applyJob<Item extends Change>(
  client: SecurityApiClient,
  changes: readonly Item[],
  settings: Omit<ApplySettings, 'name'> & {
    action: string;
    /** Hears what is still due, if anything is, before anything is sent or stored. What it throws is passed on. */
    confirm?: ((due: Item[]) => unknown) | undefined;
  },
): Promise<JobReport<Item>> {
  const { operation, store, action, dryRun, confirm } = settings;
  const unrecorded = { ...settings, store: undefined, name: action };
  const preview = await applyChanges(changes, dryRun ? unrecorded : asPreview(unrecorded));
  const due = plannedIn(preview);
  if (dryRun || due.length === 0) return { ...preview, job: undefined };
  await confirm?.(due);
  if (!store) return { ...(await applyChanges(changes, unrecorded)), job: undefined };
  const list = new JobList(operation, client, store);
  return runInJob(list, changes, settings, { choose: () => list.newJob(action), due });
}

interface JobPlan {
  /** Called while no other process can change the list, so that runs that start together can share a job. */
  choose(jobs: ListedJob[]): ListedJob;
  /** What a preview found due. */
  due: readonly Change[];
  /** After a run that is `ok`, the jobs' new statuses, by journal. By default its own job is finished. */
  statusesAfter?(job: ListedJob): Promise<Map<string, ListedJob['status']>>;
}

/** Runs changes in a listed job, which is unfinished until a run of it is `ok`. It never rejects. */
export async function runInJob<Item extends Change>(
  list: JobList,
  changes: readonly Item[],
  settings: RunSettings,
  { choose, due, statusesAfter = async ({ journal }) => new Map([[journal, 'finished']]) }: JobPlan,
): Promise<JobReport<Item>> {
  let joined: { job: ListedJob; journal: Journal } | undefined;
  try {
    await list.change(async (jobs) => {
      const job: ListedJob = { ...choose(jobs), status: 'unfinished', lastRunAt: Date.now() };
      joined = { job, journal: await list.journalOf(job).join(DEFAULT_LEASE_MS) };
      // A job that is listed keeps its place.
      return [...new Map([...jobs, job].map((each) => [each.journal, each])).values()];
    });
  } catch (error) {
    await joined?.journal.leave();
    return { ...notAttempted(changes, error), job: undefined };
  }
  const { job, journal } = joined as NonNullable<typeof joined>;
  // So that the job shows what it was about to do, even after a kill.
  for (const { key, action } of due)
    void journal.write(
      key,
      { status: 'not_attempted', run: journal.run, startedAt: job.lastRunAt, action },
      null,
    );
  const report = await new ChangeRun(changes, settings, journal).apply();
  try {
    const statuses = report.ok ? await statusesAfter(job) : undefined;
    await list.change((jobs) =>
      jobs.map((each) => ({
        ...each,
        status: statuses?.get(each.journal) ?? each.status,
        lastRunAt: each.journal === job.journal ? Date.now() : each.lastRunAt,
      })),
    );
  } catch (error) {
    return { error, ...report, ok: false, job: job.name };
  }
  // Nobody asked for it, and the next run tries again.
  await list.removeExpired(settings.signal).catch(() => {});
  return { ...report, job: job.name };
}
