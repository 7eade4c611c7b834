import * as z from 'zod';
import type { Call } from '../call/call.js';
import { type CallOptions, QueryText } from '../call/call-options.js';
import { type PathTemplate, path } from '../call/path.js';
import { PaginationError } from '../errors/classes.js';
import { REDACTED, redactUrls, webhookSecrets } from '../errors/redact.js';
import { INSPECT } from '../platform/printing.js';
import { asCount, isObject, isObjectList, rule, strictObject, Text } from '../schema/validation.js';
import { readTriggerNote, writeTriggerNote } from '../state/trigger-note.js';
import {
  firstRepeat,
  flag,
  maybe,
  number,
  type OpenEnum,
  openEnum,
  reply,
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

const triggerAsRead = openEnum(WebhookTrigger);

/** A webhook's configuration. `console.log` hides `secret`, `headers` and the URL's path; `JSON.stringify` and loggers such as pino do not. */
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
  triggers: maybe(
    z.pipe(
      z.transform((triggers) => (typeof triggers === 'string' ? [triggers] : triggers)),
      z.array(triggerAsRead),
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

const listOf = <Item extends z.ZodType<string>>(trigger: Item) =>
  z
    .array(trigger, {
      error: ({ input }) =>
        input === undefined ? 'is required; a read may omit three of them, so it cannot stand in' : undefined,
    })
    .check(rule((triggers) => firstRepeat(triggers.map(versioned))));

export const NewWebhook = strictObject({
  name: Text,
  description: z.optional(z.string()),
  /** Whether events of the workspaces below this one are delivered too. */
  applyToAllDescendants: z.boolean(),
  url: z.string().check(z.regex(/^https?:\/\/\S+$/i, 'must be an http or https URL')),
  /** The key that deliveries are signed with. */
  secret: Text,
  /** Sent with every delivery. */
  headers: z.optional(z.record(z.string(), z.string())),
  /** Each with or without `.v1`. */
  triggers: listOf(Trigger),
});
export interface NewWebhook extends z.input<typeof NewWebhook> {}

export const WebhookSettings = strictObject({
  ...NewWebhook.shape,
  status: z.enum(['enabled', 'disabled']),
});
/** Its triggers are typed as they are read, so that a read can be written. They are checked before sending. */
export interface WebhookSettings extends Omit<z.input<typeof WebhookSettings>, 'triggers'> {
  triggers: OpenEnum<WebhookTrigger>[];
}

export const WebhookChanges = strictObject({
  ...WebhookSettings.partial().shape,
  triggers: NewWebhook.shape.triggers,
});
export interface WebhookChanges
  extends Omit<z.input<typeof WebhookChanges>, 'triggers'>,
    Pick<WebhookSettings, 'triggers'> {}

const ChangesWithAnyTrigger = strictObject({ ...WebhookChanges.shape, triggers: listOf(Text) });

export const WebhookTestParams = strictObject({
  trigger: z.optional(Trigger),
  version: z.optional(QueryText),
});
export interface WebhookTestParams extends z.input<typeof WebhookTestParams> {}

const WebhookList = z.array(Webhook);

export class Webhooks extends Resource {
  /** Reads every webhook of this workspace. */
  list(options?: CallOptions): Promise<Webhook[]> {
    return this.read('webhooks.list', options, async (call) => {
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
      return webhooks.map(hideSecrets);
    });
  }

  /** Reads one webhook. */
  get(id: string, options?: CallOptions): Promise<Webhook> {
    return this.read('webhooks.get', options, async (call) =>
      hideSecrets(await call.send('GET', path`/v1/settings/webhooks/${id}`, { returns: Webhook })),
    );
  }

  /** Creates a webhook. For a script that may run twice, use `ensureWebhook` in `/msp`. */
  create(input: NewWebhook, options?: CallOptions): Promise<Webhook> {
    return this.unsafe('webhooks.create', options, (call) =>
      write(call, 'POST', '/v1/settings/webhooks', call.check(NewWebhook, input)),
    );
  }

  /** Overwrites a webhook. **What you omit is lost.** See `update`. */
  replace(id: string, input: WebhookSettings, options?: CallOptions): Promise<Webhook> {
    return this.idempotent('webhooks.replace', options, (call) =>
      write(call, 'PUT', path`/v1/settings/webhooks/${id}`, call.check(WebhookSettings, input)),
    );
  }

  /**
   * Changes some settings and keeps the rest. A `disconnected` webhook needs a `status` too.
   *
   * **Always give the complete list of `triggers`.** A read omits `protectedDevicesAdded`, `protectedDevicesDeleted`
   * and `protectedDevicesCountUpdated`, so passing on what was read drops them. Those that `ensureWebhook`
   * noted in the description are always kept; to remove one of them, use `ensureWebhook` or `replace`.
   */
  update(id: string, changes: WebhookChanges, options?: CallOptions): Promise<Webhook> {
    return this.idempotent('webhooks.update', options, async (call) => {
      const { triggers: given, ...wanted } = call.check(ChangesWithAnyTrigger, changes);
      const target = path`/v1/settings/webhooks/${id}`;
      const current = await call.readFirst(target, Webhook);
      const { name, description, applyToAllDescendants, url, secret, headers, status } = current;
      const kept = withoutBlanks({ name, description, applyToAllDescendants, url, secret, headers, status });
      const merged = { ...kept, ...withoutBlanks(wanted) };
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
    await this.unsafe('webhooks.delete', options, (call) =>
      call.send('DELETE', path`/v1/settings/webhooks/${id}`),
    );
  }

  /** Has the service send a test delivery. `trigger` and `version` are sent as given. */
  async test(id: string, params: WebhookTestParams = {}, options?: CallOptions): Promise<void> {
    await this.unsafe('webhooks.test', options, (call) =>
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
  webhook: Omit<WebhookSettings, 'status'>,
  replaced?: Webhook,
): Promise<Webhook> {
  const body = { ...webhook, triggers: webhook.triggers.map(versioned) };
  const secrets = [body, replaced].flatMap(webhookSecrets);
  return hideSecrets(await call.send(method, target, { body, secrets, returns: Webhook }));
}

function hideSecrets(webhook: Webhook): Webhook {
  const printed = (): object => ({
    ...webhook,
    ...(typeof webhook.url === 'string' && { url: redactUrls(webhook.url) }),
    ...(webhook.secret && { secret: REDACTED }),
    ...(webhook.headers && { headers: REDACTED }),
  });
  return Object.defineProperty(webhook, INSPECT, { value: printed });
}
