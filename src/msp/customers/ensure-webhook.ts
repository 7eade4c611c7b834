import * as z from 'zod';
import { type CallOptions, NewWebhook, type SecurityApiClient, type Webhook } from '../../index.js';
import { checkInput, invalidInput } from '../../schema/check.js';
import { strictObject } from '../../schema/validation.js';
import {
  readTriggerNote,
  UNLISTED_TRIGGERS,
  withoutVersion,
  writeTriggerNote,
} from '../../state/trigger-note.js';
import { workspaceOf } from '../job/options.js';

export const WebhookConfig = strictObject({
  ...NewWebhook.shape,
  /** Turns a `disabled` webhook on again. Without it, such a webhook stays off. */
  status: z.optional(z.literal('enabled', "must be 'enabled', or left out")),
});
/** What a webhook should be. Its `name` identifies it within a workspace. An omitted `headers` or `description` is kept. */
export interface WebhookConfig extends z.input<typeof WebhookConfig> {}

export interface EnsuredWebhook {
  /** `disabled` means that the webhook is off and delivers nothing, whether or not fields were repaired. */
  action: 'created' | 'repaired' | 'unchanged' | 'disabled';
  /** The names of the fields that were repaired. */
  changed: string[];
  webhook: Webhook;
}

/** What is sent for a config. The description notes the triggers that reads omit, so that a change to them shows. */
function toWrite({ status: _, ...config }: WebhookConfig, existing?: Webhook) {
  const text = config.description ?? readTriggerNote(existing?.description).text;
  const headers = config.headers ?? existing?.headers ?? {};
  return { ...config, headers, description: writeTriggerNote(text, config.triggers) };
}

/** What can be compared, in a form where order and spelling do not matter. */
function comparable(webhook: Webhook | NewWebhook): Record<string, unknown> {
  return {
    url: webhook.url,
    secret: webhook.secret,
    description: webhook.description ?? '',
    applyToAllDescendants: Boolean(webhook.applyToAllDescendants),
    headers: Object.entries(webhook.headers ?? {}).sort(),
    triggers: (webhook.triggers ?? [])
      .map(withoutVersion)
      .filter((name) => !UNLISTED_TRIGGERS.includes(name))
      .sort(),
  };
}

export const staysOff = (existing: Webhook, config: WebhookConfig): boolean =>
  existing.status === 'disabled' && !config.status;

/** The names of the fields that need repair. */
export function differingFields(existing: Webhook, config: WebhookConfig): string[] {
  const [is, shouldBe] = [comparable(existing), comparable(toWrite(config, existing))];
  const fields = Object.keys(is).filter(
    (name) => JSON.stringify(is[name]) !== JSON.stringify(shouldBe[name]),
  );
  const isOff = existing.status === 'disconnected' || existing.status === 'disabled';
  return isOff && !staysOff(existing, config) ? [...fields, 'status'] : fields;
}

/** The workspace's own webhook with this name. A list may also hold those of the channels above. */
export function findWebhook(
  operation: string,
  webhooks: readonly Webhook[],
  workspace: string,
  name: string,
): Webhook | undefined {
  const namesakes = webhooks.filter(
    (each) => each.name === name && (each.workspaceId ?? workspace) === workspace,
  );
  if (namesakes.length <= 1) return namesakes[0];
  const message = `belongs to ${namesakes.length} webhooks (${namesakes.map(({ id }) => id).join(', ')}). Delete all but one`;
  throw invalidInput(operation, [{ path: ['name'], message }]);
}

/** Creates the webhook, or overwrites `existing` with it. */
export function writeWebhook(
  client: SecurityApiClient,
  existing: Webhook | undefined,
  config: WebhookConfig,
  options: CallOptions | undefined,
): Promise<Webhook> {
  const webhook = toWrite(config, existing);
  if (!existing) return client.webhooks.create(webhook, options);
  const status = staysOff(existing, config) ? 'disabled' : 'enabled';
  return client.webhooks.replace(existing.id, { ...webhook, status }, options);
}

/**
 * Makes the webhook with this `name` match `config`: it creates it, repairs it or does nothing. A `disconnected`
 * webhook is enabled again. A `disabled` one is reported as such, and stays off unless `config` has `status:
 * 'enabled'`.
 *
 * It notes the triggers that reads omit at the end of the description, as `[also: …]`, to see when they change. Two
 * runs at the very same time can each create a webhook, and the next run then asks you to delete one.
 */
export async function ensureWebhook(
  client: SecurityApiClient,
  config: WebhookConfig,
  options?: CallOptions,
): Promise<EnsuredWebhook> {
  const wanted = checkInput('ensureWebhook', WebhookConfig, config, 'config');
  const workspace = workspaceOf(client, 'ensureWebhook');
  const existing = findWebhook('ensureWebhook', await client.webhooks.list(options), workspace, wanted.name);
  if (!existing)
    return { action: 'created', changed: [], webhook: await writeWebhook(client, existing, wanted, options) };

  const changed = differingFields(existing, wanted);
  const webhook = changed.length > 0 ? await writeWebhook(client, existing, wanted, options) : existing;
  if (staysOff(existing, wanted)) return { action: 'disabled', changed, webhook };
  return { action: changed.length > 0 ? 'repaired' : 'unchanged', changed, webhook };
}
