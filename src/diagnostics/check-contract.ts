import * as z from 'zod';
import {
  AuditLogRecord,
  Device,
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
import { bodyOf, Checker, itemsOf, PAGE_SIZE } from './checker.js';
import { type ContractReport, toReport } from './report.js';

const ContractOptions = strictObject({ signal: Signal.optional() });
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
  const customers = found.items.filter(({ id, type }) => typeof id === 'string' && id && type !== 'channel');
  const clients = [
    client,
    ...customers.slice(0, 2).map(({ id }) => client.forWorkspace(String(id))),
  ] as const;

  const users = await check.list('users.list', ProtectedUser, clients, (c) => c.users.list(small, call));
  await check.record('users.get', ProtectedUser, users, (c, id) => c.users.get(id, call));

  const admins = await check.list('portalUsers.list', PortalUser, clients, (c) =>
    c.portalUsers.list(small, call),
  );
  await check.record('portalUsers.get', PortalUserDetails, admins, (c, id) => c.portalUsers.get(id, call));

  await check.reply('subscriptions.get', Subscription, () => client.subscriptions.get(call));
  await check.reply('subscriptions.bundleInfo', Subscription, () =>
    client.subscriptions.bundleInfo({ bundles: ['coroEssentials'] }, call),
  );

  const devices = await check.list('devices.list', Device, clients, (c) => c.devices.list(small, call));
  await check.record('devices.listActions', undefined, devices, (c, id) => c.devices.listActions(id, call));

  const tickets = await check.list('tickets.list', Ticket, clients, (c) => c.tickets.list(small, call));
  await check.reply('tickets.summary', undefined, () => client.tickets.summary(call));
  await check.record('tickets.listActions', undefined, tickets, (c, id) => c.tickets.listActions(id, call));

  // A mismatched reply comes as the service sent it, in any of its three forms.
  const asList = (body: unknown): unknown => (isObject(body) ? (body['items'] ?? [body]) : body);
  const listWebhooks = () => bodyOf(() => client.webhooks.list(call)).then(asList);
  const items = itemsOf(await check.reply('webhooks.list', z.array(Webhook), listWebhooks));
  check.skipIfEmpty('webhooks.list', items);
  await check.record('webhooks.get', Webhook, { client, items }, (c, id) => c.webhooks.get(id, call));

  const recent = { start: Date.now() - USAGE_SPAN_MS, end: Date.now(), ...small };
  await check.list('usage.list', UsageItem, clients, (c) => c.usage.list(recent, call));
  await check.list('auditLogs.search', AuditLogRecord, clients, (c) => c.auditLogs.search(small, call));

  return toReport([...check.results.values()]);
}
