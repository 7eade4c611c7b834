import pMap from 'p-map';
import * as z from 'zod';
import { messageOf } from '../../errors/message-of.js';
import type { SecurityApiClient } from '../../index.js';
import { normalizeDomain } from '../../names/domain.js';
import { printsAs } from '../../platform/printing.js';
import { checkInput } from '../../schema/check.js';
import { strictObject, Text } from '../../schema/validation.js';
import { StoreOption } from '../../state/store.js';
import { type JobSettings, jobShape, stopsTheJob, workspaceOf } from '../job/options.js';
import { runTasks, type TaskResult } from '../job/run-tasks.js';
import { type CustomerNote, type CustomerPlan, customerKey } from './customer-plan.js';
import { DesiredCustomers } from './desired-state.js';
import { formatCustomerPlan } from './format-plan.js';
import { Journal } from './journal.js';
import { ChannelAdmins } from './parts/channel-admins.js';
import type { Findings } from './parts/part.js';
import { namedBy } from './parts/workspace.js';
import { type PlanRun, planCustomer } from './plan-customer.js';
import { choose, customersOf, refOfSubject, type Subject, selfOf } from './subjects.js';
import { refOf, WorkspaceTree } from './tree.js';
import { statesOfPlans } from './webhook-secrets.js';

const PlanCustomersOptions = strictObject({
  ...jobShape,
  /** The store that applies use. The plan then knows what they did before the service shows it. It is only read. */
  store: z.optional(StoreOption),
  /** Plans only these customers, each by its id, domain or name: a pilot of the desired state. */
  only: z.optional(z.readonly(z.array(Text))),
  /** Also invites admins who inherit their rights from a channel above. **Their local role then overrides that one.** */
  inviteInheritedAdmins: z._default(z.boolean(), false),
  /** Plans a start again that was sent and may not have arrived. The apply needs this option too. */
  retryUncertain: z._default(z.boolean(), false),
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
  const { store, only, inviteInheritedAdmins, retryUncertain, ...settings } = checkInput(
    'planCustomers',
    PlanCustomersOptions,
    options,
  );
  const { baseline, customers } = state;
  const { signal } = settings;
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

  const tree = await readTree(client, workspace, state, journal, settings);
  const everyone = customersOf(tree, state);
  const covered = [...selfOf(tree, state), ...everyone];
  const subjects = only ? choose(covered, only) : covered;
  if (baseline && !customers) plan.errors.push(...unlistedChannels(tree));

  const stated = {
    byDomain: new Map(customers && everyone.map(({ wanted }) => [normalizeDomain(wanted.domain), wanted])),
    parents: new Set(customers?.flatMap(({ parent }) => (parent ? normalizeDomain(parent) : []))),
  };
  const run = {
    client,
    tree,
    stated,
    planned: new Set(subjects.map(({ wanted }) => wanted)),
    journal,
    channels: new ChannelAdmins(client, workspace, signal),
    signal,
    retryUncertain,
    inviteInheritedAdmins,
    checkBundleNames: bundleNameChecker(client, signal),
  };
  const results = await runTasks(subjects, (subject) => planCustomer(run, subject), settings);
  for (const result of results)
    if ('error' in result && stopsTheJob(result.error, signal)) throw result.error;

  addResults(plan, results);
  statesOfPlans.set(plan, state);
  return printsAs(plan, () => formatCustomerPlan(plan));
}

/** Searches the tree, and looks further if the search lacks a workspace that is stated. */
async function readTree(
  client: SecurityApiClient,
  rootId: string,
  { customers = [], self }: DesiredCustomers,
  journal: Journal,
  { signal, concurrency }: JobSettings,
): Promise<WorkspaceTree> {
  const tree = await WorkspaceTree.search(client, rootId, signal);
  const named = new Set(customers.flatMap(({ domain, parent }) => (parent ? [domain, parent] : [domain])));
  const missing = [...named].filter((name) => namedBy(tree, name).length === 0);
  if (missing.length === 0 && !self) return tree;
  const created = await pMap(missing, (name) => journal.recall('created', normalizeDomain(name)), {
    concurrency,
  });
  return tree.findUnlisted(created.flatMap((entry) => entry?.workspaceId ?? []));
}

const unlistedChannels = ({ unreadable, index }: WorkspaceTree): CustomerNote[] =>
  [...unreadable].map(([id, error]) => ({
    ...refOf(index.withId(id)?.workspace ?? { id }),
    message: `Its customers could not be listed: ${messageOf(error)}`,
  }));

/** Asks once about each list of bundles that the service accepts. */
function bundleNameChecker(
  client: SecurityApiClient,
  signal: AbortSignal | undefined,
): PlanRun['checkBundleNames'] {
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
  // Many customers can give the same warning about their channel.
  const distinctWarnings = new Map<string, CustomerNote>();
  const add = (result: (typeof results)[number]): boolean => {
    const ref = refOfSubject(result.item);
    if (result.status !== 'succeeded') {
      plan.errors.push({ ...ref, message: messageOf(result.error) });
      return true;
    }
    const { changes, drift, unknown, warnings } = result.value;
    if (changes[0]?.action === 'create_workspace') {
      const { workspaceId, domain } = changes[0].after.parent;
      if (!workspaceId && !created.has(domain)) return false;
      created.add(ref.domain);
    }
    plan.changes.push(...changes);
    plan.drift.push(...drift.map((note) => ({ ...ref, ...note })));
    plan.unknown.push(...unknown.map((note) => ({ ...ref, ...note })));
    for (const { about = ref, ...note } of warnings)
      distinctWarnings.set(`${customerKey(about)} ${note.message}`, { ...about, ...note });
    return true;
  };

  let waiting = results;
  for (let before = 0; waiting.length !== before; waiting = waiting.filter((result) => !add(result)))
    before = waiting.length;
  for (const { item } of waiting) {
    const message = `Its parent ${item.wanted.parent} cannot be created: it has an error, it was left out of this run, or the parents form a circle.`;
    plan.errors.push({ ...refOfSubject(item), message });
  }
  if (distinctWarnings.size > 0) plan.warnings = [...distinctWarnings.values()];
}
