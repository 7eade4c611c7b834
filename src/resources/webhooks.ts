import * as z from 'zod';
import type { Call } from '../call/call.js';
import { type CallOptions, QueryText } from '../call/call-options.js';
import { type PathTemplate, path } from '../call/path.js';
import { PaginationError } from '../errors/classes.js';
import { redactUrls, webhookSecrets } from '../errors/redact.js';
import { INSPECT } from '../platform/printing.js';
import { asCount, isObject, isObjectList, rule, strictObject, Text } from '../schema/validation.js';
import { readTriggerNote, UNLISTED_TRIGGERS, writeTriggerNote } from '../state/trigger-note.js';
import {
  firstRepeat,
  flag,
  maybe,
  type NotARecord,
  nullOverValue,
  number,
  openEnum,
  reply,
  stated,
  text,
  withoutBlanks,
} from './fields.js';
import { Resource } from './resource.js';

/** What a webhook can subscribe to. Reads may leave out the last three, even when they are subscribed. */
export const WebhookTrigger = z.enum([
  'workspaceCreated',
  'workspaceStatusUpdated',
  'subscriptionUpdated',
  'protectedUsersAdded',
  'protectedUsersUpdated',
  'protectedUsersDeleted',
  'protectedDevicesUpdated',
  'protectedDevicesAdded',
  'protectedDevicesDeleted',
  'protectedDevicesCountUpdated',
]);
export type WebhookTrigger = z.infer<typeof WebhookTrigger>;

export const WebhookStatus = z.enum(['enabled', 'disconnected', 'disabled']);
export type WebhookStatus = z.infer<typeof WebhookStatus>;

/** A webhook's configuration. In what the client gives, `secret` and `headers` are in no JSON, spread or log. */
export const Webhook = reply({
  id: z.string(),
  name: text,
  workspaceId: text,
  status: maybe(openEnum(WebhookStatus)),
  description: text,
  applyToAllDescendants: flag,
  url: text,
  secret: text,
  headers: maybe(z.record(z.string(), z.string())),
  /** It may lack `protectedDevicesAdded`, `protectedDevicesDeleted` and `protectedDevicesCountUpdated`. */
  triggers: maybe(
    z.preprocess(
      (triggers) => (typeof triggers === 'string' ? [triggers] : triggers),
      z.array(openEnum(WebhookTrigger)),
    ),
  ),
  created: number,
  updated: number,
});
export interface Webhook extends z.infer<typeof Webhook> {}

const versioned = (trigger: string): string => (/\.v\d+$/.test(trigger) ? trigger : `${trigger}.v1`);

const Trigger = z.literal(
  WebhookTrigger.options.flatMap((name) => [name, `${name}.v1` as const]),
  `must be one of ${WebhookTrigger.options.join(', ')}, with or without .v1`,
);

// Shared between the package's entries and module formats.
const WAS_READ = Symbol.for('workspace-security-sdk.triggers-as-read');
const INCOMPLETE = `a read leaves out ${UNLISTED_TRIGGERS.join(', ')}, so write out every trigger that you want`;

function triggerList<Name extends string>(
  trigger: z.ZodType<Name, Name>,
): z.ZodType<Name[], readonly Name[]> {
  const list = z.array(trigger).check(rule((triggers) => firstRepeat(triggers.map(versioned))));
  return z.preprocess((given: readonly Name[], context) => {
    if (given === undefined) context.addIssue(`is required: ${INCOMPLETE}`);
    if (Object(given)[WAS_READ]) context.addIssue(`must not come from a read: ${INCOMPLETE}`);
    return given;
  }, list);
}

const Headers = z.record(z.string(), z.string());

export const NewWebhook = strictObject({
  name: Text,
  description: text,
  /** Whether events of the workspaces below this one are delivered too. */
  applyToAllDescendants: z.boolean(),
  url: z.string().regex(/^https?:\/\/\S+$/i, 'must be an http or https URL'),
  /** The key that deliveries are signed with. */
  secret: Text,
  /** Sent with every delivery. */
  headers: maybe(Headers),
  /** All of them, each with or without `.v1`. A list that was read is refused, since it may lack three. */
  triggers: triggerList(Trigger),
});
export interface NewWebhook extends z.input<typeof NewWebhook>, NotARecord {}

const NONE_OR_KEEP = 'pass null for none, or use webhooks.update';

export const WebhookSettings = strictObject({
  ...NewWebhook.shape,
  /** `null` for none. */
  description: stated(z.string(), NONE_OR_KEEP),
  /** Sent with every delivery. `null` for none. */
  headers: stated(Headers, NONE_OR_KEEP),
  status: z.enum(['enabled', 'disabled']),
});
export interface WebhookSettings extends z.input<typeof WebhookSettings>, NotARecord {}

/** Settings to change. One that was read as `null` can be passed on. */
export const WebhookChanges = strictObject({
  ...NewWebhook.shape,
  name: maybe(Text),
  applyToAllDescendants: flag,
  url: maybe(NewWebhook.shape.url),
  secret: maybe(Text),
  status: maybe(WebhookSettings.shape.status),
});
export interface WebhookChanges extends z.input<typeof WebhookChanges>, NotARecord {}

const ChangesWithAnyTrigger = WebhookChanges.extend({ triggers: triggerList(Text) });

export const WebhookTestParams = strictObject({
  trigger: Trigger.optional(),
  version: QueryText.optional(),
});
export interface WebhookTestParams extends z.input<typeof WebhookTestParams> {}

const WebhookList = z.array(Webhook);

export class Webhooks extends Resource {
  /** Reads every webhook of this workspace. */
  list(options?: CallOptions): Promise<Webhook[]> {
    return this.call('read', 'webhooks.list', options, async (call) => {
      let counted = 0;
      const reshape = (body: unknown): unknown => {
        if (!isObject(body)) return body ?? [];
        counted = asCount(body['totalElements']);
        return body['items'] ?? (Object.keys(body).length > 0 ? [body] : []);
      };
      const webhooks = await call.send('GET', '/v1/settings/webhooks', {
        returns: WebhookList,
        reshape,
        usable: isObjectList,
      });
      if (counted > webhooks.length) {
        const text = `the service counts ${counted} webhooks but gave ${webhooks.length}, and documents no paging here. Try a pageSize in options.query.`;
        throw call.errorInReply(PaginationError, text);
      }
      return webhooks.map(toRecord);
    });
  }

  /** Reads one webhook. */
  get(id: string, options?: CallOptions): Promise<Webhook> {
    return this.call('read', 'webhooks.get', options, async (call) =>
      toRecord(await call.send('GET', path`/v1/settings/webhooks/${id}`, { returns: Webhook })),
    );
  }

  /** Creates a webhook. For a script that may run twice, use `ensureWebhook` in `/msp`. */
  create(input: NewWebhook, options?: CallOptions): Promise<Webhook> {
    return this.call('unsafe', 'webhooks.create', options, (call) =>
      write(call, 'POST', '/v1/settings/webhooks', call.check(NewWebhook, input)),
    );
  }

  /** Overwrites a webhook, so every setting must be stated. To change only some, use `update`. */
  replace(id: string, input: WebhookSettings, options?: CallOptions): Promise<Webhook> {
    return this.call('idempotent', 'webhooks.replace', options, (call) =>
      write(call, 'PUT', path`/v1/settings/webhooks/${id}`, call.check(WebhookSettings, input)),
    );
  }

  /**
   * Changes some settings and keeps the rest. A `disconnected` webhook needs a `status` too.
   *
   * `triggers` is always the complete list, since a read leaves three out. Those that `ensureWebhook` noted in the
   * description are kept: to remove one of them, use `ensureWebhook` or `replace`.
   */
  update(id: string, changes: WebhookChanges, options?: CallOptions): Promise<Webhook> {
    return this.call('idempotent', 'webhooks.update', options, async (call) => {
      const { triggers: given, ...wanted } = call.check(ChangesWithAnyTrigger, changes);
      const target = path`/v1/settings/webhooks/${id}`;
      const current = await call.readFirst(target, Webhook);
      call.refuse(nullOverValue(wanted, { ...current, headers: current.headers }, 'use webhooks.replace'));
      const { name, description, applyToAllDescendants, url, secret, headers, status } = current;
      const kept = withoutBlanks({ name, description, applyToAllDescendants, url, secret, headers, status });
      const merged = { description: null, headers: null, ...kept, ...withoutBlanks(wanted) };
      if (merged.status === 'disconnected') {
        const message = "is disconnected, which cannot be written: pass 'enabled' or 'disabled'";
        throw call.invalid([{ path: ['status'], message }]);
      }

      // A trigger that the service itself gave is good, even one that this release does not know.
      const read = current.triggers?.map(versioned) ?? [];
      const unread = given.filter((trigger) => !read.includes(versioned(trigger)));
      const settings = call.check(WebhookSettings, { ...merged, triggers: unread });
      const noted = readTriggerNote(description).triggers;
      const triggers = [...new Set([...given, ...noted].map(versioned))];
      if (noted.length > 0) settings.description = writeTriggerNote(settings.description, triggers);
      return write(call, 'PUT', target, { ...settings, triggers }, current);
    });
  }

  /** **Deletes** a webhook for good. */
  async delete(id: string, options?: CallOptions): Promise<void> {
    await this.call('unsafe', 'webhooks.delete', options, (call) =>
      call.send('DELETE', path`/v1/settings/webhooks/${id}`),
    );
  }

  /** Has the service send a test delivery. `trigger` and `version` are sent as given. */
  async test(id: string, params: WebhookTestParams = {}, options?: CallOptions): Promise<void> {
    await this.call('unsafe', 'webhooks.test', options, (call) =>
      call.send('GET', path`/v1/settings/webhooks/${id}/test`, {
        query: call.check(WebhookTestParams, params),
      }),
    );
  }
}

async function write(
  call: Call,
  method: string,
  target: string | PathTemplate,
  webhook: Omit<NewWebhook, 'triggers'> & { triggers: string[] },
  replaced?: Webhook,
): Promise<Webhook> {
  const body = { ...withoutBlanks(webhook), triggers: webhook.triggers.map(versioned) };
  const secrets = [body, replaced].flatMap(webhookSecrets);
  return toRecord(await call.send(method, target, { body, secrets, returns: Webhook }));
}

/** Keeps `secret` and `headers` out of JSON, spreads and logs, and the URL's path out of `console.log`. Marks the triggers as read. */
function toRecord(webhook: Webhook): Webhook {
  const { url, triggers } = webhook;
  for (const key of ['secret', 'headers'])
    if (key in webhook) Object.defineProperty(webhook, key, { enumerable: false });
  const printed = (): object => ({ ...webhook, ...(typeof url === 'string' && { url: redactUrls(url) }) });
  if (Array.isArray(triggers)) Object.defineProperty(triggers, WAS_READ, { value: true });
  return Object.defineProperty(webhook, INSPECT, { value: printed });
}
