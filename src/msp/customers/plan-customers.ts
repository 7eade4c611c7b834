import * as z from 'zod';
import { messageOf } from '../../errors/message-of.js';
import { type Message, withWords, wordsOf } from '../../errors/words.js';
import type { SecurityApiClient } from '../../index.js';
import { normalizeDomain } from '../../names/domain.js';
import { SPELLINGS } from '../../names/spellings.js';
import { printsAs } from '../../platform/printing.js';
import { checkInput, invalidOption } from '../../schema/check.js';
import { clip, strictObject, Text } from '../../schema/validation.js';
import { StoreOption } from '../../state/store.js';
import { jobShape, stopsTheJob } from '../job/options.js';
import { runTasks, type TaskResult } from '../job/run-tasks.js';
import { type CustomerNote, type CustomerPlan, type CustomerRef, customerKey } from './customer-plan.js';
import { DesiredCustomers, distinct } from './desired-state.js';
import { formatCustomerPlan } from './format-plan.js';
import { type History, readHistory, wasSentLately } from './history.js';
import { planAdmins } from './parts/admins.js';
import { planBundles } from './parts/bundles.js';
import { channelReader } from './parts/channel-admins.js';
import { planWorkspace } from './parts/creation.js';
import { type Live, type Planning, type PlanRun, Refusal } from './parts/part.js';
import { planSettings, warnOfConsoleRules } from './parts/settings.js';
import { planSubscription } from './parts/subscription.js';
import { planWebhooks } from './parts/webhooks.js';
import { readOnce } from './read-once.js';
import { choose, refOf, type Subject, subjectsOf } from './subjects.js';
import { Tree } from './tree.js';
import { statesOfPlans } from './webhook-secrets.js';

const OPERATION = 'planCustomers';

const Names = z.array(Text).readonly();

const PlanCustomersOptions = strictObject({
  ...jobShape,
  /**
   * The store of applies and offboardings. The plan then knows what the service does not show. It is only read. A
   * `fileStore` or `redisStore` also knows the archived customers that `usageReport` saw.
   */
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
  const { store, signal } = settings;
  const recreate = settings.recreate.flatMap((list) => list.split(/[,\s]+/)).map(SPELLINGS.looseDomain);
  const stray = recreate.find(
    (name) => !state.customers?.some(({ domain }) => normalizeDomain(domain) === name),
  );
  if (stray)
    throw invalidOption(OPERATION, 'recreate', `has ${clip(stray)}, which is no stated customer's domain`);

  const createdAt = new Date().toISOString();
  const history = store && readHistory(OPERATION, client, store);
  const tree = await readTree(client, state, history, signal);
  const everyone = subjectsOf(tree, state);
  const subjects = choose(tree, everyone, settings.only, settings.skipCustomers);
  const run: PlanRun = {
    ...settings,
    recreate,
    tree,
    stated: new Map(state.customers && everyone.map((subject) => [subject.ref.domain, subject])),
    planned: new Set(subjects.map(({ ref }) => ref.domain)),
    channelsUpFrom: channelReader(client, tree.rootId, { signal }),
    checkBundle: readOnce((name) => client.subscriptions.bundleInfo({ bundles: [name] }, { signal })),
    history,
  };
  function liveOf(id: string): Live {
    const own = client.forWorkspace(id);
    const read = readOnce(() => own.workspaces.get({ signal }));
    return { id, client: own, history, options: { signal }, workspace: () => read(id) };
  }
  const results = await runTasks(
    subjects,
    (each) => planCustomer(run, each, each.listed && liveOf(each.listed.id)),
    settings,
  );
  for (const result of results)
    if ('error' in result && stopsTheJob(result.error, signal)) throw result.error;

  const tenant = { baseUrl: client.baseUrl, workspace: tree.rootId };
  const plan: CustomerPlan = { kind: 'customers', version: 1, tenant, createdAt, ...collect(results) };
  for (const [id, error] of state.baseline && !state.customers ? tree.unreadable : []) {
    const ref = refOf(tree.withId(id) ?? { id });
    plan.errors.push(noteOn(ref, `Its customers could not be listed: ${messageOf(error)}`));
  }
  statesOfPlans.set(plan, state);
  return printsAs(plan, () => formatCustomerPlan(plan));
}

/** Searches the tree, and looks further if the search lacks a workspace that is stated. */
async function readTree(
  client: SecurityApiClient,
  { customers = [], self }: DesiredCustomers,
  history: History | undefined,
  signal: AbortSignal | undefined,
): Promise<Tree> {
  const tree = await Tree.search(client, signal);
  const named = new Set(customers.flatMap(({ domain, parent }) => (parent ? [domain, parent] : [domain])));
  const missing = [...named].filter((name) => tree.namedBy(name).length === 0).map(normalizeDomain);
  if (missing.length === 0 && !self) return tree;
  const createdIds: string[] = [];
  for (const domain of missing) {
    const create = await history?.latest(`create_workspace:${domain}`);
    if (wasSentLately(create) && create.note) createdIds.push(create.note);
  }
  return tree.addUnlisted(createdIds);
}

type Findings = Pick<CustomerPlan, 'changes' | 'drift' | 'unknown' | 'warnings'>;

const noteOn = (ref: CustomerRef, message: Message, more?: Partial<CustomerNote>): CustomerNote =>
  withWords({ ...ref, message: String(message), ...more }, message);

/** In the order to apply their changes in. Each reads only if something is stated for it. */
const PARTS = [planWorkspace, planSettings, planBundles, planSubscription, planAdmins, planWebhooks];

async function planCustomer(run: PlanRun, subject: Subject, live: Live | undefined): Promise<Findings> {
  const found: Findings = { changes: [], drift: [], unknown: [], warnings: [] };
  const note: Planning['note'] = (kind, message, more) =>
    void found[kind].push(noteOn(subject.ref, message, more));
  const planning = { ...run, ...subject, live, changes: found.changes, note };
  for (const plan of PARTS) await plan(planning);
  warnOfConsoleRules(planning);
  return found;
}

/** Takes each customer in turn, but one whose parent is new waits for that parent. */
function collect(results: TaskResult<Subject, Findings>[]): Findings & Pick<CustomerPlan, 'errors'> {
  const errors: CustomerNote[] = [];
  const waiting = new Map<Subject, Findings>();
  for (const result of results) {
    if (result.status === 'succeeded') waiting.set(result.item, result.value);
    else {
      const { item, error } = result;
      errors.push(
        noteOn(item.ref, wordsOf(error), error instanceof Refusal ? { refused: error.action } : {}),
      );
    }
  }
  const taken = new Map<string, Findings>();
  for (let left = 0; left !== waiting.size; ) {
    left = waiting.size;
    for (const [subject, found] of waiting) {
      const parent = found.changes.find((change) => change.action === 'create_workspace')?.after.parent;
      if (parent && !parent.workspaceId && !taken.has(customerKey(parent))) continue;
      taken.set(customerKey(subject.ref), found);
      waiting.delete(subject);
    }
  }
  const why = 'it has an error, it was left out of this run, or the parents form a circle';
  for (const { ref, wanted } of waiting.keys())
    errors.push(noteOn(ref, `Its parent ${wanted.parent} cannot be created: ${why}.`));
  const all = [...taken.values()];
  return {
    changes: all.flatMap(({ changes }) => changes),
    drift: all.flatMap(({ drift }) => drift),
    unknown: all.flatMap(({ unknown }) => unknown),
    errors,
    // Many customers can give the same warning about their channel.
    warnings: distinct(
      all.flatMap(({ warnings }) => warnings),
      (note) => `${customerKey(note)} ${note.message}`,
    ),
  };
}
