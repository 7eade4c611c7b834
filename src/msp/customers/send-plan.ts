// How a plan's changes are put to the engine.
import pMap from 'p-map';
import type { SecurityApiClient } from '../../index.js';
import { type ApplySettings, applyChanges } from '../apply/apply-changes.js';
import type { Attempt } from '../apply/attempt.js';
import { type Change, type ChangeStatus, holds } from '../apply/change.js';
import { mustFollow } from '../apply/reasons.js';
import { sharedReading } from '../apply/shared-reading.js';
import { type CustomerChange, type CustomerPlan, customerKey } from './customer-plan.js';
import { journalOf, readHistory, wasSentLately } from './history.js';
import { adminWrite } from './parts/admins.js';
import { bundlesWrite } from './parts/bundles.js';
import { channelReader } from './parts/channel-admins.js';
import { creationWrite } from './parts/creation.js';
import type { Write } from './parts/part.js';
import { settingsWrite } from './parts/settings.js';
import { subscriptionWrite } from './parts/subscription.js';
import { webhookWrite } from './parts/webhooks.js';
import { Tree } from './tree.js';
import type { ConfigOf } from './webhook-secrets.js';

/** How long the service may take to show a write. Until then, one with no known outcome is not sent again. */
const MAX_LAG_MS = 15 * 60_000;

export const isRepeatable = ({ action, before }: CustomerChange): boolean =>
  action === 'update_settings' || (action === 'set_webhook' && before !== null);

/** The same for any plan that would send this write. Stored data is found under it. */
function keyOf({ action, domain, after }: CustomerChange, workspaceId: string): string {
  if (action === 'create_workspace') return `${action}:${domain}`;
  if (action === 'update_settings') return `${action}:${workspaceId}:${Object.keys(after)}`;
  if (action === 'invite_admin') return `${action}:${workspaceId}:${after.toLowerCase()}`;
  if (action === 'set_webhook') return `${action}:${workspaceId}:${after.name}`;
  return `${action}:${workspaceId}`;
}

/** The keys of the changes that must hold first. */
function keysBefore(change: CustomerChange, workspaceId: string, changes: CustomerChange[]): string[] {
  if (change.action === 'create_workspace' && !change.after.parent.workspaceId)
    return [`create_workspace:${change.after.parent.domain}`];
  // Billing must not start on other terms than those that were reviewed.
  const earlier = change.action === 'start_subscription' ? changes.slice(0, changes.indexOf(change)) : [];
  const terms = earlier.filter((other) => customerKey(other) === customerKey(change));
  return terms.map((other) => keyOf(other, workspaceId));
}

/** Whether an attempt bears on this plan's change. If so, the engine does not send the change again. */
function counts(attempt: Attempt, change: CustomerChange, { createdAt }: CustomerPlan): boolean {
  // A plan applies once. What was done before it was made, it has seen undone.
  if (attempt.startedAt >= Date.parse(createdAt) && attempt.status !== 'uncertain') return true;
  if (change.action === 'create_workspace' && attempt.note) return !change.recreate;
  if (change.action === 'start_subscription') return wasSentLately(attempt);
  return !holds(attempt) && Date.now() - attempt.startedAt < MAX_LAG_MS;
}

export interface Outcome {
  change: CustomerChange;
  status: ChangeStatus;
  workspaceId: string | undefined;
  error?: unknown;
}

/** Sends a plan in two rounds, since a new customer's other changes need the id from its create. */
export async function sendPlan(
  client: SecurityApiClient,
  plan: CustomerPlan,
  configOf: ConfigOf,
  settings: Omit<ApplySettings, 'name'>,
): Promise<Outcome[]> {
  const { operation, store, signal, concurrency } = settings;
  const options = { signal };
  const channelsUpFrom = channelReader(client, plan.tenant.workspace, options);
  const readTree = sharedReading(async (stop) => (await Tree.search(client, stop)).addUnlisted());
  const newIds = new Map<string, string>();
  const idOf = (change: CustomerChange) => change.workspaceId ?? newIds.get(change.domain);
  const results = new Map<CustomerChange | undefined, Pick<Outcome, 'status' | 'error'>>();

  /** Gives what stopped the run, if anything did. */
  async function sendRound(round: CustomerChange[]): Promise<unknown> {
    if (round.length === 0) return undefined;
    const history = store && readHistory(operation, client, store);
    function writeOf(change: CustomerChange, id: string): Write {
      if (change.action === 'create_workspace')
        return creationWrite(change, { client, history, readTree, newIds });
      const own = client.forWorkspace(id);
      const live = { id, client: own, history, options, workspace: () => own.workspaces.get(options) };
      if (change.action === 'update_settings') return settingsWrite(change, live);
      if (change.action === 'start_subscription') return subscriptionWrite(change, live);
      if (change.action === 'invite_admin') return adminWrite(change, live, channelsUpFrom);
      if (change.action === 'set_webhook') return webhookWrite(change, live, configOf(change));
      return bundlesWrite(change, live);
    }
    async function describe(change: CustomerChange): Promise<Change> {
      const id = idOf(change) ?? '';
      const known = await history?.latest(keyOf(change, id));
      return {
        key: keyOf(change, id),
        after: keysBefore(change, id, round),
        isRepeatable: isRepeatable(change),
        recall: (latest = known) => (latest && counts(latest, change, plan) ? latest : undefined),
        ...writeOf(change, id),
      };
    }
    const described = await pMap(round, describe, { concurrency });
    const report = await applyChanges(described, { ...settings, ...journalOf(client) });
    for (const [at, { status, error }] of report.results.entries()) results.set(round[at], { status, error });
    return report.error;
  }

  const creates = plan.changes.filter(({ action }) => action === 'create_workspace');
  const rest = (): CustomerChange[] => plan.changes.filter((change) => !results.has(change) && idOf(change));
  const stopped = await sendRound(creates)
    .then((error) => error ?? sendRound(rest()))
    .catch((error: unknown) => error);
  const unsent = ({ domain, workspaceId }: CustomerChange): Pick<Outcome, 'status' | 'error'> =>
    !workspaceId && results.get(creates.find((create) => create.domain === domain))?.status === 'planned'
      ? { status: 'planned' }
      : { status: 'not_attempted', error: stopped ?? mustFollow(`create_workspace:${domain}`) };
  return plan.changes.map((change) => ({
    change,
    workspaceId: idOf(change),
    ...(results.get(change) ?? unsent(change)),
  }));
}
