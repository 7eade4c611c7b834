import pMap from 'p-map';
import * as z from 'zod';
import { messageOf } from '../../errors/message-of.js';
import { wordsOf } from '../../errors/words.js';
import type { SecurityApiClient } from '../../index.js';
import { normalizeDomain } from '../../names/domain.js';
import { SPELLINGS } from '../../names/spellings.js';
import { printsAs } from '../../platform/printing.js';
import { checkInput, invalidOption } from '../../schema/check.js';
import { clip, strictObject, Text } from '../../schema/validation.js';
import { StoreOption } from '../../state/store.js';
import { type JobSettings, jobShape, stopsTheJob, workspaceOf } from '../job/options.js';
import { runTasks, type TaskResult } from '../job/run-tasks.js';
import { type CustomerNote, type CustomerPlan, customerKey } from './customer-plan.js';
import { DesiredCustomers } from './desired-state.js';
import { formatCustomerPlan } from './format-plan.js';
import { formerIdFinder } from './former-customers.js';
import { type History, readHistory, wasSentLately } from './history.js';
import { channelReader } from './parts/channel-admins.js';
import { type Findings, noteOf, Refusal } from './parts/part.js';
import { namedBy } from './parts/workspace.js';
import { type PlanRun, planCustomer } from './plan-customer.js';
import { readOnce } from './read-once.js';
import { choose, customersOf, refOfSubject, type Subject, selfOf } from './subjects.js';
import { refOf, WorkspaceTree } from './tree.js';
import { statesOfPlans } from './webhook-secrets.js';

const OPERATION = 'planCustomers';

const Names = z.array(Text).readonly();

const PlanCustomersOptions = strictObject({
  ...jobShape,
  /** The store of applies and offboardings. The plan then knows what the service does not show. It is only read. */
  store: StoreOption.optional(),
  /** Plans only these customers, each by its id, domain or name: a pilot of the desired state. */
  only: Names.optional(),
  /** Ids, domains or names to leave out. */
  skipCustomers: Names.optional(),
  /**
   * What becomes of a customer's bundles that are not stated. Without it, adding a bundle beside one is refused.
   * `keep` **bills** both, and `remove` **discards the data** that depends on their modules.
   */
  otherBundles: z.enum(['keep', 'remove']).optional(),
  /** The domains of archived customers to create, and **bill**, again. Any other archived customer is refused. */
  recreate: Names.default([]),
  /** Also invites admins who inherit their rights from a channel above. **Their local role then overrides that one.** */
  inviteInheritedAdmins: z.boolean().default(false),
  /** Plans a start again that was sent and may not have arrived. The apply needs this option too. */
  retryUncertain: z.boolean().default(false),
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
  const state = checkInput(OPERATION, DesiredCustomers, desired, 'the desired state');
  const settings = checkInput(OPERATION, PlanCustomersOptions, options);
  const { baseline, customers } = state;
  const { store, signal } = settings;
  const workspace = workspaceOf(client, OPERATION);
  const mayRecreate = checkRecreate(settings.recreate, state);
  const plan: CustomerPlan = {
    kind: 'customers',
    version: 1,
    tenant: { baseUrl: client.baseUrl, workspace },
    createdAt: new Date().toISOString(),
    changes: [],
    drift: [],
    unknown: [],
    errors: [],
    warnings: [],
  };

  const history = readHistory(OPERATION, client, store);
  const tree = await readTree(client, workspace, state, history, settings);
  const everyone = customersOf(tree, state);
  const subjects = choose(tree, [...selfOf(tree, state), ...everyone], settings);
  if (baseline && !customers) plan.errors.push(...unlistedChannels(tree));

  const run: PlanRun = {
    ...settings,
    client,
    signal,
    tree,
    history,
    stated: {
      byDomain: new Map(customers && everyone.map(({ wanted }) => [normalizeDomain(wanted.domain), wanted])),
      parents: new Set(customers?.flatMap(({ parent }) => (parent ? normalizeDomain(parent) : []))),
    },
    planned: new Set(subjects.map(({ wanted }) => wanted)),
    channelsUpFrom: channelReader(client, workspace, { signal }),
    checkBundle: readOnce((name) => client.subscriptions.bundleInfo({ bundles: [name] }, { signal })),
    mayRecreate,
    formerIdOf: store ? formerIdFinder(client, store, tree, history, signal) : async () => undefined,
  };
  const results = await runTasks(subjects, (subject) => planCustomer(run, subject), settings);
  for (const result of results)
    if ('error' in result && stopsTheJob(result.error, signal)) throw result.error;

  addResults(plan, results);
  statesOfPlans.set(plan, state);
  return printsAs(plan, () => formatCustomerPlan(plan));
}

function checkRecreate(
  domains: readonly string[],
  { customers = [] }: DesiredCustomers,
): PlanRun['mayRecreate'] {
  const named = domains.flatMap((list) => list.split(/[,\s]+/)).map(SPELLINGS.looseDomain);
  const stray = named.find((name) => !customers.some(({ domain }) => normalizeDomain(domain) === name));
  if (stray)
    throw invalidOption(OPERATION, 'recreate', `has ${clip(stray)}, which is no stated customer's domain`);
  return (domain) => named.includes(domain);
}

/** Searches the tree, and looks further if the search lacks a workspace that is stated. */
async function readTree(
  client: SecurityApiClient,
  rootId: string,
  { customers = [], self }: DesiredCustomers,
  history: History,
  { signal, concurrency }: JobSettings,
): Promise<WorkspaceTree> {
  const tree = await WorkspaceTree.search(client, rootId, signal);
  const named = new Set(customers.flatMap(({ domain, parent }) => (parent ? [domain, parent] : [domain])));
  const missing = [...named].filter((name) => namedBy(tree, name).length === 0).map(normalizeDomain);
  if (missing.length === 0 && !self) return tree;
  const creates = await pMap(missing, (domain) => history(`create_workspace:${domain}`), { concurrency });
  return tree.findUnlisted(creates.filter(wasSentLately).flatMap(({ note }) => note ?? []));
}

const unlistedChannels = ({ unreadable, index }: WorkspaceTree): CustomerNote[] =>
  [...unreadable].map(([id, error]) => ({
    ...refOf(index.withId(id)?.workspace ?? { id }),
    message: `Its customers could not be listed: ${messageOf(error)}`,
  }));

/** Adds each customer in turn, but one whose parent is new waits for that parent. */
function addResults(plan: CustomerPlan, results: TaskResult<Subject, Required<Findings>>[]): void {
  const created = new Set<string>();
  // Many customers can give the same warning about their channel.
  const distinctWarnings = new Map<string, CustomerNote>();
  const add = (result: (typeof results)[number]): boolean => {
    const ref = refOfSubject(result.item);
    if (result.status !== 'succeeded') {
      const { error } = result;
      const refusal = error instanceof Refusal && { refused: error.action };
      plan.errors.push({ ...ref, ...noteOf(wordsOf(error)), ...refusal });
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
  plan.warnings = [...distinctWarnings.values()];
}
