import * as z from 'zod';
import type { SecurityApiClient } from '../../index.js';
import { DAY_MS } from '../../platform/time.js';
import { withLease } from '../../state/lease.js';
import type { Store } from '../../state/store.js';
import { readStored } from '../job/read-stored.js';
import { type Attempt, mayHold } from './attempt.js';
import { jobsOfFormat1 } from './format-1-jobs.js';
import { Journal } from './journal.js';
import { JournalPages } from './journal-pages.js';
import { ListedJob } from './listed-job.js';

// Stored data: a change to this shape or to the key needs a new version, and must still read this one.
const VERSION = 2;
const List = z.object({ version: z.literal(VERSION), jobs: z.array(ListedJob) });

// An unfinished job shows which records were left in doubt, so it stays longer.
const KEEP_DAYS = { finished: 30, replaced: 30, unfinished: 90 };

/** The jobs on record for one service address, oldest first. */
export class JobList {
  readonly #baseUrl: string;
  readonly #key: string;

  constructor(
    private readonly operation: string,
    { baseUrl }: SecurityApiClient,
    private readonly store: Store,
  ) {
    this.#baseUrl = baseUrl;
    this.#key = `workspace-security-sdk:jobs:${baseUrl}`;
  }

  async read(): Promise<ListedJob[]> {
    const { operation, store } = this;
    const format = { operation, schema: List, version: VERSION, otherCure: 'delete it' };
    return (await readStored(store, this.#key, format))?.jobs ?? jobsOfFormat1(operation, store);
  }

  /** Lets `change` give the new list, while no other process can. */
  change(change: (jobs: ListedJob[]) => ListedJob[] | Promise<ListedJob[]>): Promise<void> {
    return withLease(
      this.store,
      `${this.#key}:lease`,
      async () => change(await this.read()),
      (jobs) => this.store.set(this.#key, { version: VERSION, jobs }),
    );
  }

  /** It is not in the list until it runs. */
  newJob(action: string, chosenName?: string): ListedJob {
    const now = Date.now();
    const time = new Date(now).toJSON().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
    const name = chosenName ?? `auto-${time}-${crypto.randomUUID().slice(0, 4)}`;
    const journal = `${name} ${action} ${this.#baseUrl}`;
    const isNamed = chosenName !== undefined;
    return { name, isNamed, action, journal, status: 'unfinished', startedAt: now, lastRunAt: now };
  }

  journalOf({ journal }: ListedJob): Journal {
    return new Journal({ operation: this.operation, store: this.store, name: journal });
  }

  async isRunning(job: ListedJob): Promise<boolean> {
    const pages = this.#pagesOf(job);
    return (await pages.liveRuns(await pages.readHead())).length > 0;
  }

  /** For each of `keys`, the last attempt by any of `jobs` that may hold. Its `action` is always set. */
  async lastSent(jobs: ListedJob[], keys: Pick<Set<string>, 'has'>): Promise<Map<string, SentBy>> {
    const last = new Map<string, SentBy>();
    for (const job of jobs)
      for (const [key, attempt] of (await this.journalOf(job).read()).attempts())
        if (keys.has(key) && mayHold(attempt) && attempt.startedAt >= (last.get(key)?.startedAt ?? 0))
          last.set(key, { ...attempt, action: attempt.action ?? job.action, job });
    return last;
  }

  /** The journal goes first, so that a removal that is cut short is still listed. */
  async remove(job: ListedJob): Promise<void> {
    await this.#pagesOf(job).remove();
    await this.change((jobs) => jobs.filter(({ journal }) => journal !== job.journal));
  }

  async removeExpired(signal: AbortSignal | undefined): Promise<void> {
    for (const job of await this.read()) {
      const isKept = job.isNamed || !job.name.startsWith('auto-');
      const hasExpired = !isKept && Date.now() - job.lastRunAt > KEEP_DAYS[job.status] * DAY_MS;
      if (hasExpired && !signal?.aborted) await this.remove(job);
    }
  }

  #pagesOf({ journal }: ListedJob): JournalPages {
    return new JournalPages({ operation: this.operation, store: this.store, name: journal });
  }
}

export interface SentBy extends Attempt {
  action: string;
  job: ListedJob;
}
