import * as z from 'zod/mini';
import { sleep } from '../../async/abort.js';
import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient } from '../../index.js';
import { checkInput, invalidInput } from '../../schema/check.js';
import { clip, strictObject } from '../../schema/validation.js';
import { StoreOption } from '../../state/store.js';
import { jobShape, workspaceOf } from '../job/options.js';
import { runTasks } from '../job/run-tasks.js';
import type { CustomerChangeResult } from './apply-change.js';
import { applyCustomer, isDone, widerError } from './apply-customer.js';
import {
  byCustomer,
  type CustomerChange,
  type CustomerNote,
  type CustomerPlan,
  customerKey,
  openCustomerPlan,
} from './customer-plan.js';
import { DesiredCustomers } from './desired-state.js';
import { Directory } from './directory.js';
import { Journal } from './journal.js';
import { statesOfPlans, webhookConfigs } from './webhook-secrets.js';

const OPERATION = 'applyCustomerPlan';
const DEFAULT_SETTLE_MS = 10_000;

const ApplyCustomerPlanOptions = strictObject({
  ...jobShape,
  /** The state that the plan was made from. A saved plan that sets a webhook needs it, for the secrets and the URL. */
  desired: z.optional(DesiredCustomers as z.ZodMiniType<DesiredCustomers, DesiredCustomers>),
  /**
   * Remembers what the service does not show yet, and keeps applies that run side by side apart. Without it, an
   * apply in another process can start a subscription a second time, while usage does not show the first.
   */
  store: z.optional(StoreOption),
  /** How long to wait for the service to show a change, before it is `uncertain`. The default is 10,000. */
  settleMs: z._default(z.number().check(z.gte(0)), DEFAULT_SETTLE_MS),
});
/** The options of `applyCustomerPlan`. */
export interface ApplyCustomerPlanOptions extends z.input<typeof ApplyCustomerPlanOptions> {}

/** What `applyCustomerPlan` did. */
export interface CustomerPlanReport {
  /** Every change is `done` or `already_done`, and `notPlanned` is empty. */
  ok: boolean;
  /** One for each change, in the plan's order. */
  results: CustomerChangeResult[];
  /** The plan's `errors`: the customers that nothing was done for. */
  notPlanned: CustomerNote[];
}

/**
 * Carries out a plan, or its saved JSON. It can **change billing** and **grant admin rights**, as the plan marks.
 * It reads again before each change, so it is safe to run again. One customer's failure stops no other.
 * After an abort or an `AuthenticationError`, it returns what was done.
 */
export async function applyCustomerPlan(
  client: SecurityApiClient,
  plan: CustomerPlan | string | Uint8Array,
  options: ApplyCustomerPlanOptions = {},
): Promise<CustomerPlanReport> {
  const { desired, store, settleMs, ...settings } = checkInput(OPERATION, ApplyCustomerPlanOptions, options);
  const opened = openCustomerPlan(OPERATION, plan);
  const { tenant, changes, errors } = opened;
  checkTenant(client, tenant);
  const { signal } = settings;
  const settledAt = performance.now() + settleMs;
  const run = {
    client,
    signal,
    settleMs,
    journal: new Journal(client, store),
    configs: webhookConfigs(opened, desired ?? statesOfPlans.get(plan as object)),
    outwaitLag: () => sleep(Math.max(0, settledAt - performance.now()), signal),
    readDirectory: sharedRead(async () =>
      (await Directory.search(client, tenant.workspace, signal)).lookCloser(),
    ),
  };

  const customers = byCustomer(changes);
  const begun = new Map<CustomerChange[], Promise<CustomerChangeResult[]>>();
  /** A customer's turn, or that of a customer under it, whichever is first. */
  function applyOnce(group: CustomerChange[]): Promise<CustomerChangeResult[]> {
    const results = begun.get(group) ?? parentIdOf(group).then((id) => applyCustomer(run, group, id));
    begun.set(group, results);
    return results;
  }
  async function parentIdOf([first]: CustomerChange[]): Promise<string | undefined> {
    if (first?.action !== 'create_workspace') return undefined;
    const { parent } = first.after;
    return parent.workspaceId ?? (await applyOnce(customers.get(customerKey(parent)) ?? []))[0]?.workspaceId;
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
      results.set(result.change, result);
  }
  const inOrder = changes.flatMap((change) => results.get(change) ?? []);
  return { ok: errors.length === 0 && inOrder.every(isDone), results: inOrder, notPlanned: errors };
}

function checkTenant(client: SecurityApiClient, tenant: CustomerPlan['tenant']): void {
  const workspace = workspaceOf(client, OPERATION);
  if (tenant.workspace === workspace && tenant.baseUrl === client.baseUrl) return;
  const message = `is ${clip(tenant.workspace)} at ${clip(tenant.baseUrl)}, but the client is for ${workspace} at ${client.baseUrl}. Use the client that the plan was made with`;
  throw invalidInput(OPERATION, [{ path: ['tenant'], message }]);
}

/** The pool counts failures, and sees an outage, by what its tasks throw. */
function throwFailure(results: CustomerChangeResult[]): void {
  const failures = results.filter((result) => !isDone(result));
  if (failures.length > 0) throw failures.map(widerError).find(Boolean) ?? new Error(failures[0]?.message);
}

/** Each caller gets a read that began after its call. Those who call while one is running share the next. */
function sharedRead<Value>(read: () => Promise<Value>): () => Promise<Value> {
  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<Value> | undefined;
  return () => {
    next ??= last.then(() => {
      next = undefined;
      return read();
    });
    last = next.catch(() => {});
    return next;
  };
}
