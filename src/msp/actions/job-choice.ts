import { InputValidationError } from '../../errors/classes.js';
import { option, words } from '../../errors/words.js';
import type { SecurityApiClient } from '../../index.js';
import { DAY_MS } from '../../platform/time.js';
import { mayHold } from '../apply/attempt.js';
import { holds } from '../apply/change.js';
import type { JobList, SentBy } from '../apply/job-list.js';
import type { ListedJob } from '../apply/listed-job.js';
import { walkWorkspaces } from '../workspaces/walk-workspaces.js';
import type { ActionSettings, Coverage, UnfinishedJob } from './options.js';
import { type RecordAction, type RecordChange, splitKey, WorkspaceList } from './record-change.js';

/** Decides which job a run of an action belongs to, and what other jobs mean for its records. */
export class JobChoice<Item> {
  /** A new one, unless the run is named, shares a running job, or resumes. */
  job: ListedJob;
  #jobs: ListedJob[] = [];
  /** For each job that was not running as this run began, its `lastRunAt` then. */
  readonly #idle = new Map<string, number>();
  #changes = new Map<string, RecordChange<Item>>();
  #coverage: Coverage = new Map();
  #lastSent = new Map<string, SentBy>();

  constructor(
    private readonly list: JobList,
    private readonly action: RecordAction<Item>,
    private readonly settings: ActionSettings,
  ) {
    this.job = list.newJob(action.name, settings.job);
  }

  get isNew(): boolean {
    return !this.#jobs.includes(this.job);
  }

  /** Call it before the records are listed: a job that ends meanwhile is still the same request. */
  async begin(): Promise<void> {
    for (const job of this.#unnamed(await this.list.read()))
      if (job.status !== 'unfinished' || !(await this.list.isRunning(job)))
        this.#idle.set(job.name, job.lastRunAt);
  }

  /** The job in `jobs` that this run must join: the one with its name, or one that has been running alongside. */
  #joinable(jobs: ListedJob[]): ListedJob {
    const { job: name, again } = this.settings;
    if (name) return jobs.find((job) => job.action === this.action.name && job.name === name) ?? this.job;
    if (again || !this.isNew) return this.job;
    return this.#unnamed(jobs).findLast((job) => this.#idle.get(job.name) !== job.lastRunAt) ?? this.job;
  }

  /** That job as the list must now have it. */
  toJoin(jobs: ListedJob[]): ListedJob {
    const chosen = this.#joinable(jobs);
    const job = jobs.find(({ journal }) => journal === chosen.journal) ?? chosen;
    return { ...job, unread: this.#stillUnread([...(job.unread ?? []), ...this.#coverage.keys()]) };
  }

  async readHistory(changes: Map<string, RecordChange<Item>>, coverage: Coverage): Promise<void> {
    const { name, opposites, kind } = this.action;
    const jobs = await this.list.read();
    this.job = this.#joinable(jobs);
    [this.#jobs, this.#changes, this.#coverage] = [jobs, changes, coverage];
    // A day more, for an opposite that the service's list may not show yet.
    const since = Math.min(...[this.job, ...this.#unfinished()].map(({ startedAt }) => startedAt)) - DAY_MS;
    const related = [name, ...opposites, ...(kind.mixedJobs ?? [])];
    const recent = jobs.filter(({ action, lastRunAt }) => related.includes(action) && lastRunAt >= since);
    this.#lastSent = await this.list.lastSent(recent, changes);
    for (const [key, change] of changes) {
      const sent = this.#lastSent.get(key);
      if (sent && opposites.includes(sent.action)) change.undoneAt = sent.startedAt;
    }
  }

  /** Applies the rule for unfinished jobs to what is `due`. In a dry run, it gives what a real one would stop at. */
  async settle(due: RecordChange<Item>[]): Promise<UnfinishedJob | undefined> {
    const { operation, job: name, resume, again, dryRun, onUnfinished } = this.settings;
    if (name || again) return undefined;
    if (resume) return this.#resume(this.#unfinished().at(-1));
    const unfinished = this.#unfinished();
    const senders = due.flatMap(
      ({ key }) => unfinished.find((job) => job === this.#lastSent.get(key)?.job) ?? [],
    );
    const latest = unfinished.findLast((job) => senders.includes(job));
    if (!latest) return undefined;

    const found = { job: latest.name, count: senders.length };
    if (onUnfinished && !dryRun)
      return this.#resume((await onUnfinished(found)) === 'again' ? undefined : latest);
    if (this.action.isHarmlessTwice) return undefined;
    if (dryRun) return found;
    const message = words`${operation}: The unfinished job ${found.job} has or may have done this to ${found.count} of these records, so nothing was sent. To do only the rest, pass ${option('resume', true)}. To do them all again, pass ${option('again', true)}.`;
    throw new InputValidationError(message, {
      operation,
      issues: [{ path: ['resume'], message: String(message) }],
    });
  }

  /** After a run that was `ok`: which jobs it has ended. Were a wider job to end, resuming would do it all again. */
  async statusesAfter(own: ListedJob, client: SecurityApiClient): Promise<Map<string, ListedJob['status']>> {
    const statuses = new Map<string, ListedJob['status']>();
    for (const job of [own, ...this.#unfinished().filter(({ journal }) => journal !== own.journal)]) {
      const { latest } = await this.list.journalOf(job).read();
      const unchosen = [...latest].filter(([key]) => !this.#changes.has(key));
      if (job !== own && (unchosen.some(([, sent]) => mayHold(sent)) || (await this.list.isRunning(job))))
        continue;
      const open = unchosen.flatMap(([key, attempt]) => (holds(attempt) ? [] : [splitKey(key)]));
      if (!(await this.#hasWorkLeft(client, this.#stillUnread(job.unread), open).catch(() => true)))
        statuses.set(job.journal, job === own ? 'finished' : 'replaced');
    }
    return statuses;
  }

  #stillUnread(workspaceIds: string[] = []): string[] {
    return [...new Set(workspaceIds)].filter((id) => this.#coverage.get(id) !== 'read');
  }

  #unnamed(jobs: ListedJob[]): ListedJob[] {
    return jobs.filter(({ action, isNamed }) => action === this.action.name && !isNamed);
  }

  #unfinished(): ListedJob[] {
    return this.#unnamed(this.#jobs).filter((job) => job.status === 'unfinished' && job !== this.job);
  }

  /** What any unfinished job has sent counts as this one's, and so does what a later job has. */
  #resume(job: ListedJob | undefined): undefined {
    if (!job) return;
    const unfinished = this.#unfinished();
    if (this.isNew) this.job = job;
    for (const [key, change] of this.#changes) {
      const sent = this.#lastSent.get(key);
      if (sent?.action !== this.action.name || sent.job === this.job) continue;
      if (unfinished.includes(sent.job) || sent.startedAt >= job.startedAt) change.sentEarlier = sent;
    }
  }

  /** Whether any of these workspaces still exists, or any of these records still needs the action. */
  async #hasWorkLeft(
    client: SecurityApiClient,
    unread: string[],
    open: [string, string][],
  ): Promise<boolean> {
    if (unread.length + open.length === 0) return false;
    const { kind, look } = this.action;
    const { signal = new AbortController().signal } = this.settings;
    const existing = [client.workspace as string];
    for await (const { workspace } of walkWorkspaces(client, { signal })) existing.push(workspace.id);
    if (unread.some((id) => existing.includes(id))) return true;
    const lists = new Map(existing.map((id) => [id, new WorkspaceList(client.forWorkspace(id), kind)]));
    for (const [workspaceId, id] of open) {
      const listed = (await lists.get(workspaceId)?.read({ since: 0, signal }))?.get(id);
      if (listed && look?.(listed) !== 'holds') return true;
    }
    return false;
  }
}
