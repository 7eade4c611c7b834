import pMap from 'p-map';
import * as z from 'zod/mini';
import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient } from '../../index.js';
import { printsAs } from '../../platform/printing.js';
import { checkInput } from '../../schema/check.js';
import { strictObject } from '../../schema/validation.js';
import { StoreOption } from '../../state/store.js';
import { jobShape, stopsTheJob, workspaceOf } from '../job/options.js';
import { runTasks, type TaskResult } from '../job/run-tasks.js';
import { isChannel } from '../workspaces/survey.js';
import type { CustomerPlan } from './customer-plan.js';
import { DesiredCustomers, domainKey, withBaseline } from './desired-state.js';
import { Directory, refOf } from './directory.js';
import { formatCustomerPlan } from './format-plan.js';
import { Journal } from './journal.js';
import type { Findings } from './parts/part.js';
import { namedBy } from './parts/workspace.js';
import { type PlanRun, planCustomer, refOfSubject, type Subject } from './plan-customer.js';
import { statesOfPlans } from './webhook-secrets.js';

const PlanCustomersOptions = strictObject({
  ...jobShape,
  /** The store that applies use. The plan then knows what they did before the service shows it. It is only read. */
  store: z.optional(StoreOption),
});
/** The options of `planCustomers`. */
export interface PlanCustomersOptions extends z.input<typeof PlanCustomersOptions> {}

/**
 * Compares your customers with what they should be, and gives the plan for `applyCustomerPlan`. It only reads, and
 * only what `desired` mentions. The plan prints as text to review. Look at its `errors` as well as its `changes`.
 */
export async function planCustomers(
  client: SecurityApiClient,
  desired: DesiredCustomers,
  options: PlanCustomersOptions = {},
): Promise<CustomerPlan> {
  const state = checkInput('planCustomers', DesiredCustomers, desired, 'the desired state');
  const { store, ...settings } = checkInput('planCustomers', PlanCustomersOptions, options);
  const { baseline, customers } = state;
  const { signal, concurrency } = settings;
  const workspace = workspaceOf(client, 'planCustomers');
  const tenant = { baseUrl: client.baseUrl, workspace };
  const journal = new Journal(client, store);
  const createdAt = new Date().toISOString();
  const plan: CustomerPlan = {
    kind: 'customers',
    version: 1,
    tenant,
    createdAt,
    changes: [],
    drift: [],
    unknown: [],
    errors: [],
  };

  const directory = await Directory.search(client, workspace, signal);
  const parents = customers?.flatMap(({ parent }) => parent ?? []) ?? [];
  const byDomain = new Map(customers?.map((customer) => [domainKey(customer.domain), customer]));
  const missing = [...new Set([...byDomain.keys(), ...parents])].filter(
    (name) => namedBy(directory, name).length === 0,
  );
  if (missing.length > 0) {
    const created = await pMap(missing, (name) => journal.recall('created', domainKey(name)), {
      concurrency,
    });
    await directory.lookCloser(created.flatMap((entry) => entry?.workspaceId ?? []));
  }

  const subjects = customers?.map((wanted): Subject => ({ wanted })) ?? everyCustomer(directory, plan);
  for (const subject of subjects) subject.wanted = withBaseline(baseline, subject.wanted);
  const stated = { byDomain, parents: new Set(parents.map(domainKey)) };
  const run = { client, directory, stated, journal, signal, judgeBundles: bundleJudge(client, signal) };
  const results = await runTasks(subjects, (subject) => planCustomer(run, subject), settings);
  for (const result of results)
    if ('error' in result && stopsTheJob(result.error, signal)) throw result.error;

  addResults(plan, results);
  statesOfPlans.set(plan, state);
  return printsAs(plan, () => formatCustomerPlan(plan));
}

/** A channel whose customers cannot be listed is an error of the plan. */
function everyCustomer(directory: Directory, { errors }: CustomerPlan): Subject[] {
  for (const [id, error] of directory.unreadable) {
    const message = `Its customers could not be listed: ${messageOf(error)}`;
    errors.push({ ...refOf(directory.byId.get(id)?.workspace ?? { id }), message });
  }
  return [...directory.byId.values()]
    .filter(({ workspace }) => !isChannel(workspace))
    .map((placed) => ({ wanted: { domain: placed.workspace.domain ?? '' }, placed }));
}

/** Asks once about each list of bundles that the service accepts. */
function bundleJudge(client: SecurityApiClient, signal: AbortSignal | undefined): PlanRun['judgeBundles'] {
  const answers = new Map<string, Promise<unknown>>();
  return (bundles) => {
    const key = bundles.join();
    const answer = answers.get(key) ?? client.subscriptions.bundleInfo({ bundles }, { signal });
    answers.set(key, answer);
    answer.catch(() => answers.delete(key));
    return answer;
  };
}

/** Adds each customer in turn, but one whose parent is new waits for that parent. */
function addResults(plan: CustomerPlan, results: TaskResult<Subject, Required<Findings>>[]): void {
  const created = new Set<string>();
  const add = (result: (typeof results)[number]): boolean => {
    const ref = refOfSubject(result.item);
    if (result.status !== 'succeeded') {
      plan.errors.push({ ...ref, message: messageOf(result.error) });
      return true;
    }
    const { changes, drift, unknown } = result.value;
    if (changes[0]?.action === 'create_workspace') {
      const { workspaceId, domain } = changes[0].after.parent;
      if (!workspaceId && !created.has(domain)) return false;
      created.add(ref.domain);
    }
    plan.changes.push(...changes);
    plan.drift.push(...drift.map((message) => ({ ...ref, message })));
    plan.unknown.push(...unknown.map((message) => ({ ...ref, message })));
    return true;
  };

  let waiting = results;
  for (let before = 0; waiting.length !== before; waiting = waiting.filter((result) => !add(result)))
    before = waiting.length;
  for (const { item } of waiting) {
    const message = `Its parent ${item.wanted.parent} cannot be created: it has an error, or the parents form a circle.`;
    plan.errors.push({ ...refOfSubject(item), message });
  }
}
