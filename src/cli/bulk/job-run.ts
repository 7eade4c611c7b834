import type { Session } from '../session.js';
import { type ActionId, chooseJob, isUnnamed, nameOfJob, RESUME_MS, type RunStart } from './choose-job.js';
import { type JobHistory, readHistory } from './job-history.js';
import { changeJobs, type Job, readJobs, recordName } from './job-list.js';
import { removeExpiredJobs } from './remove-jobs.js';

/** One run's place in the list of jobs. Nothing is stored until `begin`. */
export class JobRun {
  /** What earlier runs of the job were asked for and did not do, as in `Job.pending`. */
  readonly leftOver: string[];
  readonly #session: Session;
  readonly #choose: (jobs: Job[]) => Job;
  #job: Job;
  #history: JobHistory;

  private constructor(session: Session, choose: (jobs: Job[]) => Job, job: Job, history: JobHistory) {
    this.#session = session;
    this.#choose = choose;
    this.#job = job;
    this.#history = history;
    this.leftOver = job.pending.filter((item) => history.attempts.get(item) !== 'done');
  }

  static async find(
    session: Session,
    action: ActionId,
    name: string | undefined,
    start: RunStart,
  ): Promise<JobRun> {
    const choose = (jobs: Job[]): Job => chooseJob(jobs, action, name, start);
    const jobs = await readJobs(session);
    const job = choose([...jobs]);
    if (!name && jobs.includes(job))
      session.messages.tell(
        `Resuming the unfinished job ${nameOfJob(job)}. To start over, give --job a new name.`,
      );
    return new JobRun(session, choose, job, await readHistory(session.store, job, jobs));
  }

  get name(): string {
    return nameOfJob(this.#job);
  }

  get recordName(): string {
    return recordName(this.#job);
  }

  get attempts(): JobHistory['attempts'] {
    return this.#history.attempts;
  }

  keyOf(item: string): string {
    return this.#history.keyOf(item);
  }

  /** Notes what the run is about to do. The job is chosen again, so that runs that start together share one. */
  async begin(pending: string[]): Promise<void> {
    const jobs = await changeJobs(this.#session, (all) => {
      const job = this.#choose(all);
      Object.assign(job, {
        status: 'unfinished',
        lastRunAt: Date.now(),
        pending: [...new Set([...job.pending, ...pending])],
      });
      // Only a job that can still be resumed without --job needs `pending`, which can be large.
      for (const old of all) if (!isUnnamed(old) || Date.now() - old.startedAt > RESUME_MS) old.pending = [];
      this.#job = job;
      return all;
    });
    this.#history = await readHistory(this.#session.store, this.#job, jobs);
  }

  /** The job is finished once a run succeeds, and no other run has left work behind. */
  async end(isSettled: (pending: string) => boolean): Promise<void> {
    const { messages } = this.#session;
    await changeJobs(this.#session, (jobs) => {
      const job = jobs.find((each) => recordName(each) === this.recordName);
      if (!job) return;
      job.pending = job.pending.filter((item) => !isSettled(item) && this.attempts.get(item) !== 'done');
      if (messages.isSuccess && job.pending.length === 0) job.status = 'finished';
    });
    await messages.during('Removing the records of old jobs.', removeExpiredJobs(this.#session));
  }
}
