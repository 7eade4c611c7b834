import { BadRequestError, InputValidationError } from '../../errors/classes.js';
import type { SecurityApiClient } from '../../index.js';
import {
  applyChange,
  type CustomerChangeResult,
  DUE,
  type Ending,
  previewChange,
  type SendOptions,
  wentWrong,
} from './apply-change.js';
import type { CustomerChange } from './customer-plan.js';
import type { WebhookConfig } from './ensure-webhook.js';
import { checkAdmin } from './parts/admins.js';
import { checkBundles } from './parts/bundles.js';
import type { ChannelAdmins } from './parts/channel-admins.js';
import { checkCreation, type KnownWorkspace } from './parts/creation.js';
import { CustomerProblem, type Verdict } from './parts/part.js';
import { checkSettings } from './parts/settings.js';
import { checkSubscription } from './parts/subscription.js';
import { checkWebhook } from './parts/webhooks.js';
import type { TreeReadings } from './tree-readings.js';

interface ApplyRun extends SendOptions {
  dryRun: boolean;
  trees: TreeReadings;
  channels: ChannelAdmins;
  client: SecurityApiClient;
  configs: Map<CustomerChange, WebhookConfig>;
}

/** An error that is not about one change, and that the customer's next change would meet too. */
export function widerError({ error }: Ending): unknown {
  if (error instanceof CustomerProblem) return error.cause;
  return error instanceof BadRequestError || error instanceof InputValidationError ? undefined : error;
}

/** Applies one customer's changes in order. `parent` is for a customer that the plan creates. */
export async function applyCustomer(
  run: ApplyRun,
  changes: CustomerChange[],
  parent: KnownWorkspace,
): Promise<CustomerChangeResult[]> {
  const customer: KnownWorkspace = { id: changes[0]?.workspaceId, isNew: false };
  const results: CustomerChangeResult[] = [];
  for (const change of changes) {
    const target = change.action === 'create_workspace' ? parent.id : customer.id;
    const obstacle = results.find(
      (earlier) => wentWrong(earlier) && (!target || standsInTheWay(earlier, change)),
    );
    let ending: Ending;
    if (target && !obstacle) {
      const step = run.dryRun ? previewChange : applyChange;
      ending = await step(
        writeName(change, target),
        () => look(run, change, target, { parent, customer }),
        run,
      );
    } else if (run.dryRun && !obstacle) ending = DUE;
    else ending = { status: 'not_attempted', message: notAttempted(obstacle) };
    results.push({ change, ...ending, ...(customer.id && { workspaceId: customer.id }) });
  }
  return results;
}

const notAttempted = (obstacle: CustomerChangeResult | undefined): string =>
  obstacle ? `It must follow ${obstacle.change.action}, which is not done.` : 'Its parent was not created.';

/** Billing must not start on other terms than those that were reviewed. */
const standsInTheWay = (earlier: CustomerChangeResult, change: CustomerChange): boolean =>
  widerError(earlier) !== undefined ||
  (change.action === 'start_subscription' && earlier.change.action !== 'create_workspace');

/** The same for any plan that would send this write. */
function writeName(change: CustomerChange, workspaceId: string): string {
  if (change.action === 'create_workspace') return `${change.action}:${change.domain}`;
  const name = `${change.action}:${workspaceId}`;
  if (change.action === 'invite_admin') return `${name}:${change.after.toLowerCase()}`;
  return change.action === 'set_webhook' ? `${name}:${change.after.name}` : name;
}

async function look(
  run: ApplyRun,
  change: CustomerChange,
  id: string,
  { parent, customer }: Record<'parent' | 'customer', KnownWorkspace>,
): Promise<Verdict> {
  const { journal, signal, retryUncertain } = run;
  const client = run.client.forWorkspace(id);
  const live = { client, id, journal, retryUncertain, options: { signal }, isNew: customer.isNew };
  switch (change.action) {
    case 'create_workspace':
      return checkCreation(change, { ...run, client, parent, customer });
    case 'update_settings':
      return checkSettings(change, live);
    case 'add_bundles':
      return checkBundles(change, live);
    case 'start_subscription':
      return checkSubscription(change, live);
    case 'invite_admin':
      return checkAdmin(change, live, run.channels);
    case 'set_webhook':
      return checkWebhook(change, live, run.configs.get(change) as WebhookConfig);
  }
}
