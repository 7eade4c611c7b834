// How a plan's changes are put to the engine.
import type { Attempt } from '../apply/attempt.js';
import { type Change, holds } from '../apply/change.js';
import type { CustomerChange } from './customer-plan.js';
import type { WebhookConfig } from './ensure-webhook.js';
import { wasSentLately } from './history.js';
import { adminWrite } from './parts/admins.js';
import { bundlesWrite } from './parts/bundles.js';
import type { ChannelsUpFrom } from './parts/channel-admins.js';
import { type Creating, creationWrite } from './parts/creation.js';
import type { Live, Write } from './parts/part.js';
import { settingsWrite } from './parts/settings.js';
import { subscriptionWrite } from './parts/subscription.js';
import { webhookWrite } from './parts/webhooks.js';

/** How long the service may take to show a write. Until then, one with no known outcome is not sent again. */
const MAX_LAG_MS = 15 * 60_000;

export interface ApplyRun extends Creating, Omit<Live, 'id'> {
  plannedAt: number;
  channelsUpFrom: ChannelsUpFrom;
  configs: Map<CustomerChange, WebhookConfig>;
}

interface Customer {
  /** Empty until it is created. */
  id: string;
  /** This run created it. */
  isNew: boolean;
  changes: CustomerChange[];
}

export const isRepeatable = ({ action, before }: CustomerChange): boolean =>
  action === 'update_settings' || (action === 'set_webhook' && before !== null);

/** The same for any plan that would send this write. Stored data is found under it. */
function keyOf(change: CustomerChange, workspaceId: string): string {
  switch (change.action) {
    case 'create_workspace':
      return `${change.action}:${change.domain}`;
    case 'update_settings':
      return `${change.action}:${workspaceId}:${Object.keys(change.after)}`;
    case 'invite_admin':
      return `${change.action}:${workspaceId}:${change.after.toLowerCase()}`;
    case 'set_webhook':
      return `${change.action}:${workspaceId}:${change.after.name}`;
    default:
      return `${change.action}:${workspaceId}`;
  }
}

export async function describeChange(
  change: CustomerChange,
  customer: Customer,
  run: ApplyRun,
): Promise<Change> {
  const key = keyOf(change, customer.id);
  const known = await run.history(key);
  return {
    key,
    after: keysBefore(change, customer),
    isRepeatable: isRepeatable(change),
    recall: (latest = known) => (latest && counts(latest, change, run.plannedAt) ? latest : undefined),
    ...writeOf(change, customer, run),
  };
}

function keysBefore(change: CustomerChange, { id, changes }: Customer): string[] {
  if (change.action === 'create_workspace') {
    const { workspaceId, domain } = change.after.parent;
    return workspaceId ? [] : [`create_workspace:${domain}`];
  }
  // Billing must not start on other terms than those that were reviewed.
  const terms = change.action === 'start_subscription' ? changes.slice(0, changes.indexOf(change)) : [];
  return terms.map((earlier) => keyOf(earlier, id));
}

/** Whether an attempt bears on this plan's change. If so, the engine does not send the change again. */
function counts(attempt: Attempt, change: CustomerChange, plannedAt: number): boolean {
  // A plan applies once. What was done before it was made, it has seen undone.
  if (attempt.startedAt >= plannedAt && attempt.status !== 'uncertain') return true;
  if (change.action === 'create_workspace' && attempt.note) return !change.recreate;
  if (change.action === 'start_subscription') return wasSentLately(attempt);
  return !holds(attempt) && Date.now() - attempt.startedAt < MAX_LAG_MS;
}

function writeOf(change: CustomerChange, { id, isNew }: Customer, run: ApplyRun): Write {
  if (change.action === 'create_workspace') return creationWrite(change, run);
  const live = { ...run, id, client: run.client.forWorkspace(id) };
  switch (change.action) {
    case 'update_settings':
      return settingsWrite(change, live, isNew);
    case 'add_bundles':
    case 'replace_bundles':
      return bundlesWrite(change, live);
    case 'start_subscription':
      return subscriptionWrite(change, live);
    case 'invite_admin':
      return adminWrite(change, live, run.channelsUpFrom);
    case 'set_webhook':
      return webhookWrite(change, live, run.configs.get(change) as WebhookConfig);
  }
}
