import * as z from 'zod';
import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient } from '../../index.js';
import { checkInput } from '../../schema/check.js';
import { strictObject } from '../../schema/validation.js';
import { StoreOption } from '../../state/store.js';
import { checkTenant } from '../job/open-plan.js';
import { jobShape, workspaceOf } from '../job/options.js';
import { runTasks } from '../job/run-tasks.js';
import { holds } from '../job/status.js';
import { type CustomerChangeResult, wentWrong } from './apply-change.js';
import { applyCustomer, widerError } from './apply-customer.js';
import { awaitListing } from './await-listing.js';
import {
  byCustomer,
  type CustomerChange,
  type CustomerNote,
  type CustomerPlan,
  customerKey,
  openCustomerPlan,
} from './customer-plan.js';
import { DesiredCustomers } from './desired-state.js';
import { summaryOf } from './format-plan.js';
import { Journal } from './journal.js';
import { ChannelAdmins } from './parts/channel-admins.js';
import type { KnownWorkspace } from './parts/creation.js';
import { WorkspaceTree } from './tree.js';
import { TreeReadings } from './tree-readings.js';
import { statesOfPlans, webhookConfigs } from './webhook-secrets.js';

const OPERATION = 'applyCustomerPlan';
const DEFAULT_SETTLE_MS = 10_000;

const ApplyCustomerPlanOptions = strictObject({
  ...jobShape,
  /**
   * The state that the plan was made from. A saved plan that sets a webhook needs it, for the secrets and the URL.
   * If it is missing, or differs from what the plan shows, the apply throws before it changes anything.
   */
  desired: z.optional(DesiredCustomers as z.ZodType<DesiredCustomers, DesiredCustomers>),
  /**
   * Remembers what the service does not show yet, and keeps applies that run side by side apart. Without it, an
   * apply in another process can start a subscription a second time, while usage does not show the first.
   *
   * With it, a write with no known outcome is `uncertain`, and is not sent again for 15 minutes, or a start for three
   * days. Settings and a webhook's repair are safe to repeat, and are sent. After a kill, the next apply waits up to
   * five seconds. Without it, such a write is sent again unless the service shows it, and the first create may wait
   * `settleMs` for a search that lags.
   */
  store: z.optional(StoreOption),
  /** How long to wait for the service to show a change, before it is `uncertain`. The default is 10,000. */
  settleMs: z._default(z.number().check(z.gte(0)), DEFAULT_SETTLE_MS),
  /** Sends a write again that an earlier apply left `uncertain`. **It may then be made twice**: check the console first. */
  retryUncertain: z._default(z.boolean(), false),
  /** Only reads. Each change that would be sent is `not_attempted` and `due`. */
  dryRun: z._default(z.boolean(), false),
});
/** The options of `applyCustomerPlan`. */
export interface ApplyCustomerPlanOptions extends z.input<typeof ApplyCustomerPlanOptions> {}

/** What `applyCustomerPlan` did. */
export interface CustomerPlanReport {
  /** Every change is `done` or `already_done`, and `notPlanned` and `unresolved` are empty. */
  ok: boolean;
  /** One for each change, in the plan's order. */
  results: CustomerChangeResult[];
  /** The plan's `errors`: the customers that nothing was done for. */
  notPlanned: CustomerNote[];
  /** What is stated and has no change, yet is not known to hold: the plan's `unknown`, and its `unmet` drift. */
  unresolved?: CustomerNote[];
}

/**
 * Carries out a plan, or its saved JSON. It can **change billing** and **grant admin rights**, as the plan marks.
 * It reads again before each change, so it is safe to run again. One customer's failure stops no other.
 * After an abort or an `AuthenticationError`, it lets writes that have begun finish, and returns what was done.
 * A subscription is not started if that customer's settings or bundles could not be set. A plan of another tenant,
 * or of a later `version`, is refused.
 */
export async function applyCustomerPlan(
  client: SecurityApiClient,
  plan: CustomerPlan | string | Uint8Array,
  options: ApplyCustomerPlanOptions = {},
): Promise<CustomerPlanReport> {
  const { desired, store, settleMs, retryUncertain, dryRun, ...settings } = checkInput(
    OPERATION,
    ApplyCustomerPlanOptions,
    options,
  );
  const opened = openCustomerPlan(OPERATION, plan);
  const { tenant, changes, drift, unknown, errors } = opened;
  const rootId = workspaceOf(client, OPERATION);
  checkTenant(OPERATION, client, tenant);
  const { signal } = settings;
  const readTree = async (): Promise<WorkspaceTree> =>
    (await WorkspaceTree.search(client, rootId, signal)).findUnlisted();
  const run = {
    client,
    signal,
    settleMs,
    retryUncertain,
    dryRun,
    journal: new Journal(client, store),
    configs: webhookConfigs(opened, desired ?? statesOfPlans.get(plan as object)),
    trees: new TreeReadings(readTree, settleMs, signal),
    channels: new ChannelAdmins(client, rootId, signal),
  };

  const customers = byCustomer(changes);
  const begun = new Map<CustomerChange[], Promise<CustomerChangeResult[]>>();
  /** A customer's turn, or that of a customer under it, whichever is first. */
  function applyOnce(group: CustomerChange[]): Promise<CustomerChangeResult[]> {
    const results = begun.get(group) ?? parentOf(group).then((parent) => applyCustomer(run, group, parent));
    begun.set(group, results);
    return results;
  }
  async function parentOf([first]: CustomerChange[]): Promise<KnownWorkspace> {
    const parent = first?.action === 'create_workspace' ? first.after.parent : undefined;
    if (!parent || parent.workspaceId) return { id: parent?.workspaceId, isNew: false };
    const [creation] = await applyOnce(customers.get(customerKey(parent)) ?? []);
    return { id: creation?.workspaceId, isNew: creation?.status === 'done' };
  }

  const tasks = await runTasks(
    [...customers.values()],
    async (group) => throwFailure(await applyOnce(group)),
    settings,
  );
  const results = new Map<CustomerChange, CustomerChangeResult>();
  for (const task of tasks) {
    const error = 'error' in task ? task.error : undefined;
    const skipped = (change: CustomerChange): CustomerChangeResult => ({
      change,
      status: 'not_attempted',
      message: `The run was stopped: ${messageOf(error)}`,
      error,
    });
    for (const result of (await begun.get(task.item)) ?? task.item.map(skipped))
      results.set(result.change, { ...result, summary: summaryOf(result.change) });
  }
  const inOrder = changes.flatMap((change) => results.get(change) ?? []);
  if (!dryRun) await awaitListing(inOrder, run.trees, run);
  const unresolved = [...unknown, ...drift.filter(({ unmet }) => unmet)];
  const ok = errors.length + unresolved.length === 0 && inOrder.every(holds);
  return { ok, results: inOrder, notPlanned: errors, unresolved };
}

/** The pool counts failures, and sees an outage, by what its tasks throw. */
function throwFailure(results: CustomerChangeResult[]): void {
  const failures = results.filter(wentWrong);
  if (failures.length > 0) throw failures.map(widerError).find(Boolean) ?? new Error(failures[0]?.message);
}
