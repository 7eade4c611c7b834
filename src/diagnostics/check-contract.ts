import * as z from 'zod';
import {
  AuditLogRecord,
  Device,
  type PagedList,
  PortalUser,
  PortalUserDetails,
  ProtectedUser,
  type SecurityApiClient,
  Subscription,
  Ticket,
  UsageItem,
  Webhook,
  Workspace,
} from '../index.js';
import { checkInput } from '../schema/check.js';
import { isObject, Signal, strictObject } from '../schema/validation.js';
import { Checker, itemsOf, PAGE_SIZE, sampleOf } from './checker.js';
import { type ContractReport, toReport } from './report.js';

const ContractOptions = strictObject({ signal: z.optional(Signal) });
export interface ContractOptions extends z.input<typeof ContractOptions> {}

const USAGE_SPAN_MS = 35 * 86_400_000;

/**
 * Calls each operation that has no effect, and reports whether the replies are what this SDK expects. A
 * channel often has no users or devices of its own, so two of its customers are tried as well.
 */
export async function checkContract(
  client: SecurityApiClient,
  options: ContractOptions = {},
): Promise<ContractReport> {
  const call = { ...checkInput('checkContract', ContractOptions, options), maxRetries: 1 };
  const small = { pageSize: PAGE_SIZE };
  const check = new Checker();

  await check.reply('workspaces.get', Workspace, () => client.workspaces.get(call));
  const found = await check.list('workspaces.search', Workspace, [client], (c) =>
    c.workspaces.search(small, call),
  );
  const customers = itemsOf(found?.page).filter(
    ({ id, type }) => typeof id === 'string' && id && type !== 'channel',
  );
  const clients = [client, ...customers.slice(0, 2).map(({ id }) => client.forWorkspace(String(id)))];

  const list = async (
    operation: string,
    item: z.core.$ZodType,
    open: (client: SecurityApiClient) => PagedList<unknown>,
    idField = 'id',
  ) => {
    const first = await check.list(operation, item, clients, open);
    return first && sampleOf(first.client, first.page, idField);
  };

  const user = await list('users.list', ProtectedUser, (c) => c.users.list(small, call));
  await check.record('users.get', ProtectedUser, user, (c, id) => c.users.get(id, call));

  const admin = await list('portalUsers.list', PortalUser, (c) => c.portalUsers.list(small, call));
  await check.record('portalUsers.get', PortalUserDetails, admin, (c, id) => c.portalUsers.get(id, call));

  await check.reply('subscriptions.get', Subscription, () => client.subscriptions.get(call));
  await check.reply('subscriptions.bundleInfo', Subscription, () =>
    client.subscriptions.bundleInfo({ bundles: ['coroEssentials'] }, call),
  );

  const device = await list('devices.list', Device, (c) => c.devices.list(small, call), 'enrollmentCode');
  await check.record('devices.listActions', undefined, device, (c, code) =>
    c.devices.listActions(code, call),
  );

  const ticket = await list('tickets.list', Ticket, (c) => c.tickets.list(small, call));
  await check.reply('tickets.summary', undefined, () => client.tickets.summary(call));
  await check.record('tickets.listActions', undefined, ticket, (c, id) => c.tickets.listActions(id, call));

  const webhooks = await check.reply(
    'webhooks.list',
    z.pipe(z.transform(asWebhookList), z.array(Webhook)),
    () => client.webhooks.list(call),
  );
  check.skipIfEmpty('webhooks.list', asWebhookList(webhooks));
  await check.record('webhooks.get', Webhook, sampleOf(client, asWebhookList(webhooks), 'id'), (c, id) =>
    c.webhooks.get(id, call),
  );

  const end = Date.now();
  await list('usage.list', UsageItem, (c) =>
    c.usage.list({ start: end - USAGE_SPAN_MS, end, ...small }, call),
  );
  await list('auditLogs.search', AuditLogRecord, (c) => c.auditLogs.search(small, call));

  return toReport([...check.results.values()]);
}

/** A mismatched reply comes as the service sent it, in any of its three forms. */
const asWebhookList = (body: unknown): unknown => (isObject(body) ? (body['items'] ?? [body]) : body);
