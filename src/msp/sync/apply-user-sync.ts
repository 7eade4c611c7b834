import type * as z from 'zod';
import { option, words } from '../../errors/words.js';
import type { SecurityApiClient } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { callback, clip, strictObject } from '../../schema/validation.js';
import { StoreOption } from '../../state/store.js';
import { refuse } from '../../table/source.js';
import { applyJob } from '../apply/apply-job.js';
import { type ChangeStatus, isOk } from '../apply/change.js';
import { JobList } from '../apply/job-list.js';
import { changeShape, SettleMs } from '../apply/options.js';
import { checkPlanAge, checkTenant, readPlan } from '../job/open-plan.js';
import { workspaceOf } from '../job/options.js';
import { withCustomerLeases } from './customer-leases.js';
import { doneByOwnPlan, recallSincePlanned, remember } from './plan-history.js';
import type { UserSyncProblem } from './plan-problems.js';
import { changesOf, type SyncChange } from './sync-changes.js';
import { openUserSyncPlan, type UserSyncPlan } from './sync-plan.js';

const OPERATION = 'applyUserSync';
const PLAN = { operation: OPERATION, name: 'the plan' };

/** What a plan does to one person. */
export interface UserSyncChange {
  workspaceId: string;
  email: string;
  action: 'add' | 'protect' | 'unprotect';
}

export interface UserSyncResult extends UserSyncChange {
  status: ChangeStatus;
  /** Why it does not hold. */
  error?: unknown;
}

export interface UserSyncReport {
  /** Whether every change holds, or a dry run would send it, and there are no `problems`. */
  ok: boolean;
  /** The name under which `readJob` shows the changes. There is none with no store, or if nothing was sent. */
  job: string | undefined;
  results: UserSyncResult[];
  /** Those of the plans. */
  problems: UserSyncProblem[];
  /** What stopped the run. */
  error?: unknown;
}

const { onWait: _, ...syncShape } = changeShape;
const ApplyUserSyncOptions = strictObject({
  ...syncShape,
  /**
   * Records the changes as a job, and keeps two runs off one customer: the second waits up to 12 seconds, and after
   * that its changes are `not_attempted`. A saved plan needs it, so that it applies only once.
   */
  store: StoreOption.optional(),
  /** How long to wait for the list of users to show a change that the service accepted. The default is 10,000. */
  settleMs: SettleMs,
  /** Hears what is still due, if anything is, before anything is sent. Throw to stop. */
  confirm: callback<(due: UserSyncChange[]) => unknown>().optional(),
});
export interface ApplyUserSyncOptions extends z.input<typeof ApplyUserSyncOptions> {}

const describe = ({ customer, record, kind }: SyncChange): UserSyncChange => ({
  workspaceId: customer.plan.workspace,
  email: record.email,
  action: kind,
});

/**
 * Carries out a plan, or its saved JSON, for the client's workspace, or an array of plans for its customers.
 * **Changes who is protected, and so the bill. Unprotecting closes a user's tickets.** It sends only what is still
 * needed, so after any failure the same plan can be applied again. What it did and was since changed is `refused`.
 */
export async function applyUserSync(
  client: SecurityApiClient,
  plan: UserSyncPlan | readonly UserSyncPlan[] | string | Uint8Array,
  options: ApplyUserSyncOptions = {},
): Promise<UserSyncReport> {
  const settings = checkInput(OPERATION, ApplyUserSyncOptions, options);
  const { store, dryRun, confirm } = settings;
  const plans = checkedPlans(client, readPlan(OPERATION, plan), settings);
  const changes = plans.flatMap((each) => changesOf(client.forWorkspace(each.workspace), each));
  const workspaces = [...new Set(changes.map(({ customer }) => customer.plan.workspace))];

  return withCustomerLeases(client, workspaces, settings, async (signal, busy) => {
    const free = changes.filter(({ customer }) => !busy.has(customer.plan.workspace));
    // Under the leases, so that a run that had to wait sees what the other one did.
    await recallSincePlanned(store && new JobList(OPERATION, client, store), free);
    const report = await applyJob(client, free, {
      ...settings,
      operation: OPERATION,
      action: 'roster',
      store,
      signal,
      confirm: confirm && ((due) => confirm(due.map(describe))),
    });
    if (!store && !dryRun) remember(report.results);

    const ended = new Map(report.results.map((result) => [result.change, result]));
    const results = changes.map((change): UserSyncResult => {
      const { status = 'not_attempted', error = busy.get(change.customer.plan.workspace) } =
        ended.get(change) ?? {};
      return Object.assign(describe(change), error === undefined ? { status } : { status, error });
    });
    const problems = plans.flatMap((each) => each.problems);
    return { ...report, ok: report.ok && results.every(isOk) && problems.length === 0, results, problems };
  });
}

/** All are checked before any is applied. */
function checkedPlans(
  client: SecurityApiClient,
  given: unknown,
  { store, dryRun }: ApplyUserSyncOptions,
): UserSyncPlan[] {
  workspaceOf(client, OPERATION);
  const seen = new Set<string>();
  return [given].flat().map((value) => {
    const [plan, done] = [openUserSyncPlan(OPERATION, value), doneByOwnPlan.get(Object(value))];
    const { workspace, tenant, createdAt } = plan;
    const customer = Array.isArray(given) ? client.forWorkspace(workspace) : client;
    checkTenant(OPERATION, customer, { ...tenant, workspace });
    if (seen.size === seen.add(workspace).size)
      refuse(PLAN, `has two plans for one customer, ${clip(workspace)}. Plan again`, 'the list');
    if (!dryRun) checkPlanAge(OPERATION, createdAt);
    if (done) doneByOwnPlan.set(plan, done);
    else if (!store && !dryRun)
      refuse(PLAN, words`was saved or copied. Set ${option('store')}, so that it is applied only once`);
    return plan;
  });
}
