import * as z from 'zod';
import { TRIGGERS } from '../deliveries.js';
import { byId, parse, Required, type RouteContext, refuse, route } from '../route.js';
import type { MockWebhook } from '../state.js';

const NOT_LISTED_ON_READ = [
  'protectedDevicesAdded.v1',
  'protectedDevicesDeleted.v1',
  'protectedDevicesCountUpdated.v1',
];

const Creation = z.object({
  name: Required,
  description: z.string().optional(),
  applyToAllDescendants: z.boolean(),
  url: z.string().refine((url) => URL.canParse(url), 'must be a URL'),
  secret: Required,
  headers: z.record(z.string(), z.string()).optional(),
  triggers: z
    .array(z.enum([...TRIGGERS.keys()]))
    .refine((all) => new Set(all).size === all.length, 'must be unique'),
});
const Replacement = Creation.extend({ status: z.enum(['enabled', 'disabled']) });

const show = ({ workspace }: RouteContext, webhook: MockWebhook): object => ({
  ...webhook,
  workspaceId: workspace.id,
  triggers: webhook.triggers
    .filter((name) => !NOT_LISTED_ON_READ.includes(name))
    .map((name) => name.replace('.v1', '')),
});

const webhookOf = ({ workspace, id }: RouteContext): MockWebhook => byId(workspace.webhooks, id);

export const webhookRoutes = {
  'webhooks.list': route('get', '/v1/settings/webhooks', (context) =>
    context.workspace.webhooks.map((webhook) => show(context, webhook)),
  ),

  'webhooks.get': route('get', '/v1/settings/webhooks/:id', (context) => show(context, webhookOf(context))),

  'webhooks.create': route(
    'post',
    '/v1/settings/webhooks',
    (context) => {
      const { body, random, now } = context;
      const webhook: MockWebhook = {
        ...parse(Creation, body),
        id: random.id(),
        status: 'enabled',
        created: now,
        updated: now,
      };
      context.workspace.webhooks.push(webhook);
      context.audit('webhookCreated', webhook.id);
      return show(context, webhook);
    },
    201,
  ),

  'webhooks.replace': route('put', '/v1/settings/webhooks/:id', (context) => {
    const webhook = webhookOf(context);
    const reset = { description: undefined, headers: undefined, updated: context.now };
    Object.assign(webhook, reset, parse(Replacement, context.body));
    context.audit('webhookUpdated', webhook.id);
    return show(context, webhook);
  }),

  'webhooks.delete': route('delete', '/v1/settings/webhooks/:id', (context) => {
    const { webhooks } = context.workspace;
    webhooks.splice(webhooks.indexOf(webhookOf(context)), 1);
    context.audit('webhookDeleted', context.id);
    return {};
  }),

  'webhooks.test': route('get', '/v1/settings/webhooks/:id/test', (context) => {
    const { query, deliveries, workspace, now } = context;
    const webhook = webhookOf(context);
    const asked = query['trigger'] ?? webhook.triggers[0] ?? '';
    const trigger = asked.includes('.') ? asked : `${asked}.${query['version'] ?? 'v1'}`;
    const type = TRIGGERS.get(trigger) ?? refuse(400, 'trigger and version do not name a known trigger');
    deliveries.send(webhook, { timestamp: now, workspaceId: workspace.id, type, data: {} });
    return '200 OK';
  }),
};
