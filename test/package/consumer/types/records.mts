// Compiled under the settings of `tsc --init`, and then run: what compiles here must work.
import {
  type Device,
  ProtectedUser,
  SecurityApiClient,
  type Ticket,
  type UsageItem,
  Webhook,
  type Workspace,
} from 'workspace-security-sdk';
import { createMockApi } from 'workspace-security-sdk/testing';
import * as z from 'zod';

const mock = createMockApi({ customers: 1, usageDays: 1 });
const client = new SecurityApiClient(mock.clientOptions).forWorkspace('customer-1');
const HOOK = { name: 'n', url: 'https://hooks.example', secret: 's', applyToAllDescendants: false };

const users = await client.users.list().toArray();
const user = await client.users.get(users[0]?.id ?? '');
const workspace = await client.workspaces.get();
const subscription = await client.subscriptions.get();
const webhook = await client.webhooks.create({ ...HOOK, triggers: ['workspaceCreated'] as const });

export function slips(device: Device, ticket: Ticket, usage: UsageItem): void {
  // @ts-expect-error it is protectedUser
  users.filter((each) => !each.protected);
  // @ts-expect-error it is hostname
  device.name;
  // @ts-expect-error it is processed
  ticket.ticketDetails?.closed;
  // @ts-expect-error it is protectedUsers
  usage.users?.protected;
  // @ts-expect-error it is displayName
  workspace.name;
  // @ts-expect-error pick strips
  ProtectedUser.pick({ id: true }).parse(user).email;
}

export function writesThatWouldBeRefused(): void {
  // @ts-expect-error a record is not an input
  client.users.update({ ...user, protectedUser: false });
  // @ts-expect-error a record is not an input
  client.users.add(users);
  // @ts-expect-error a record is not an input
  client.workspaces.update({ ...workspace, displayName: 'New' });
  // @ts-expect-error a record is not an input
  client.webhooks.update(webhook.id, { ...webhook, status: 'enabled', triggers: [] });
  // @ts-expect-error a read may lack three triggers, and so may a copy of it
  client.webhooks.update(webhook.id, { triggers: [...(webhook.triggers ?? [])] });
  // @ts-expect-error it would drop the headers
  client.webhooks.replace(webhook.id, { ...HOOK, description: null, status: 'enabled', triggers: [] });
  // @ts-expect-error it would empty the bundles
  client.subscriptions.replace({ modules: {} });
  // @ts-expect-error it would reset everything
  client.workspaces.replace({});
  // @ts-expect-error it would lift the limits
  client.workspaces.replace({ ...NAMES, enableLimits: true });
  // @ts-expect-error no such level
  client.workspaces.update({ notificationsLevel: 'everyone' });
}

// A field that was read can be written back.
const { companyName, displayName, notificationsLevel, limited, maxProtectedUsers } = workspace;
await client.workspaces.update({ companyName, displayName, notificationsLevel, maxProtectedUsers });
await client.workspaces.update({ enableLimits: limited });
await client.users.add([{ email: user.email, name: user.name }]);
await client.subscriptions.replace(subscription);
await client.subscriptions.update({ bundles: subscription.bundles });
const { name, description, url, secret, headers } = webhook;
await client.webhooks.update(webhook.id, { name, description, url, secret, headers, triggers: [] });

const NAMES = { companyName: 'Acme Ltd', displayName: 'Acme', notificationsLevel: 'all' } as const;
await client.workspaces.replace({ ...NAMES, enableLimits: false });

// Types and schemas can be cut down and extended.
export const shown: Omit<Webhook, 'secret'> = Webhook.omit({ secret: true }).parse(webhook);
export const id: string = shown.id;
export const named: Pick<Workspace, 'id'> = workspace;
export const Employee = ProtectedUser.extend({ department: z.string().optional() });
export const department: string | undefined = Employee.parse(user).department;
export const jsonSchema = z.toJSONSchema(Webhook);
