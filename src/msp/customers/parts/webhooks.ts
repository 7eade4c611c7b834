import type { Webhook } from '../../../index.js';
import { readTriggerNote, UNLISTED_TRIGGERS, withoutVersion } from '../../../state/trigger-note.js';
import type { ChangeOf, WebhookOutline } from '../customer-plan.js';
import {
  differingFields,
  findWebhook,
  staysOff,
  type WebhookConfig,
  writeWebhook,
} from '../ensure-webhook.js';
import { changedSince, type Live, type Planning, type Write } from './part.js';

type Change = ChangeOf<'set_webhook'>;

// Listed field by field, so that nothing secret can slip in. What a config does not state stays as it was `before`.
export function outline(
  webhook: Webhook | WebhookConfig,
  status: string,
  before?: WebhookOutline | null,
): WebhookOutline {
  const url = webhook.url ?? '';
  return {
    name: webhook.name ?? '',
    origin: URL.canParse(url) ? new URL(url).origin : '',
    description: readTriggerNote(webhook.description ?? before?.description).text,
    applyToAllDescendants: Boolean(webhook.applyToAllDescendants),
    headerNames: webhook.headers ? Object.keys(webhook.headers).sort() : (before?.headerNames ?? []),
    triggers: [...new Set(webhook.triggers?.map(withoutVersion))].sort(),
    status,
  };
}

function outlineOfExisting(webhook: Webhook | undefined): Change['before'] {
  if (!webhook) return null;
  const { id, updated, status, description, headers } = webhook;
  const listed = (webhook.triggers ?? []).filter((name) => !UNLISTED_TRIGGERS.includes(withoutVersion(name)));
  const triggers = [...listed, ...readTriggerNote(description).triggers];
  // The time of the last update also gives away a change to what the outline hides.
  return {
    ...outline({ ...webhook, headers, triggers }, status ?? 'enabled'),
    id,
    ...(updated && { updated }),
  };
}

export async function planWebhooks({ ref, wanted, live, changes, note }: Planning): Promise<void> {
  if (!wanted.webhooks?.length) return;
  const current = (await live?.client.webhooks.list(live.options)) ?? [];
  for (const config of wanted.webhooks) {
    const { name } = config;
    const existing = live && findWebhook('planCustomers', current, live.id, name);
    const isOff = existing && staysOff(existing, config);
    if (isOff)
      note('drift', `The webhook ${name} is disabled. State status: 'enabled' to turn it on.`, {
        unmet: true,
      });
    const changed = existing ? differingFields(existing, config) : [];
    if (!existing || changed.length > 0) {
      const before = outlineOfExisting(existing);
      const after = outline(config, isOff ? 'disabled' : 'enabled', before);
      changes.push({ action: 'set_webhook', ...ref, before, after, changed });
    }
  }
}

export function webhookWrite(change: Change, { client, id, options }: Live, config: WebhookConfig): Write {
  let existing: Webhook | undefined;
  return {
    async look() {
      existing = findWebhook('applyCustomerPlan', await client.webhooks.list(options), id, config.name);
      const changed = existing ? differingFields(existing, config) : [];
      if (existing && changed.length === 0) return 'holds';
      const [now, planned] = [
        [outlineOfExisting(existing), changed],
        [change.before, change.changed],
      ];
      if (JSON.stringify(now) === JSON.stringify(planned)) return 'due';
      return changedSince(`The webhook ${config.name} is ${existing ? 'different now' : 'gone'}`);
    },
    send: async (call) => void (await writeWebhook(client, existing, config, call)),
  };
}
