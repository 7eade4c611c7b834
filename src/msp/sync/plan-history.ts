import type { Attempt } from '../apply/attempt.js';
import { type ChangeResult, holds } from '../apply/change.js';
import type { JobList } from '../apply/job-list.js';
import type { SyncChange } from './sync-changes.js';

// A plan applies once: told of an earlier attempt, the engine refuses a change that was made and no longer holds.

/** For each plan that this process made, what it has done without a store. */
export const doneByOwnPlan = new WeakMap<object, Map<string, Attempt>>();

/** Gives each change what has been sent for its person since the plan was made, by any job or by that plan. */
export async function recallSincePlanned(list: JobList | undefined, changes: SyncChange[]): Promise<void> {
  const plannedAt = ({ customer }: SyncChange): number => Date.parse(customer.plan.createdAt);
  const earliest = changes.reduce((time, change) => Math.min(time, plannedAt(change)), Date.now());
  const jobs = ((await list?.read()) ?? []).filter(
    ({ action, lastRunAt }) => lastRunAt >= earliest && /^(roster|users )/.test(action),
  );
  const last = await list?.lastSent(jobs, new Set(changes.map(({ key }) => key)));
  for (const change of changes) {
    const attempt = last?.get(change.key) ?? doneByOwnPlan.get(change.customer.plan)?.get(change.key);
    if (attempt && attempt.startedAt >= plannedAt(change)) change.sentEarlier = attempt;
  }
}

/** For a run with no store. */
export function remember(results: ChangeResult<SyncChange>[]): void {
  const done: Attempt = { status: 'done', run: '', startedAt: Date.now() };
  for (const { change } of results.filter(holds))
    doneByOwnPlan.get(change.customer.plan)?.set(change.key, done);
}
