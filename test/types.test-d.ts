import express from 'express';
import { expectTypeOf, test } from 'vitest';
import {
  ApiError,
  isSecurityApiError,
  NotFoundError,
  type ProtectedUser,
  RateLimitError,
  SecurityApiClient,
} from 'workspace-security-sdk';
import { createMockApi } from 'workspace-security-sdk/testing';
import {
  createWebhookHandler,
  toNodeHandler,
  verifyWebhook,
  type WebhookEventOf,
} from 'workspace-security-sdk/webhooks';
import * as z from 'zod';

const client = new SecurityApiClient(createMockApi().clientOptions);
const hook = { name: 'n', url: 'https://hooks.example', secret: 's', applyToAllDescendants: false };

test('wrong calls do not compile', () => {
  // @ts-expect-error no such region
  new SecurityApiClient({ region: 'eu' });
  // @ts-expect-error a misspelt option
  new SecurityApiClient({ region: 'us', timeout: 5 });
  // @ts-expect-error a value of another action
  client.devices.performAction('d', { action: 'malwareScan', value: 'restart' });
  // @ts-expect-error no drive letter
  client.devices.performAction('d', { action: 'driveEncryption', value: 'encrypt' });
  // @ts-expect-error both fields are needed
  client.users.update({ email: 'a@b.example' });
  // @ts-expect-error no such filter
  client.users.list({ role: 'admin' });
  // @ts-expect-error archiving needs a confirmation
  client.workspaces.archive();
  // @ts-expect-error no such trigger
  client.webhooks.create({ ...hook, triggers: ['userSneezed'] });
  // @ts-expect-error triggers cannot be read back whole
  client.webhooks.update('h', { name: 'n' });
  // @ts-expect-error only the service disconnects
  client.webhooks.update('h', { triggers: [], status: 'disconnected' });
  // @ts-expect-error a time is a Date or a number
  client.usage.list({ start: '2026-11-01', end: new Date() });
  // @ts-expect-error a handle's workspace is fixed
  client.workspace = 'other';
});

test('results are typed', async () => {
  expectTypeOf(await client.users.list().first()).toEqualTypeOf<ProtectedUser | undefined>();
  expectTypeOf<ProtectedUser['protectedUser']>().toEqualTypeOf<boolean | null | undefined>();
  expectTypeOf(await client.tickets.summary()).toBeUnknown();
  expectTypeOf(await client.request({ method: 'GET', path: '/v1/x' })).toBeUnknown();
  const schema = z.object({ count: z.number() });
  expectTypeOf(await client.request({ method: 'GET', path: '/v1/x', schema })).toEqualTypeOf<{
    count: number;
  }>();
});

test('errors narrow', () => {
  const error: unknown = undefined;
  if (error instanceof RateLimitError) expectTypeOf(error.code).toEqualTypeOf<'rate_limit'>();
  if (error instanceof RateLimitError) expectTypeOf(error.retryAfterMs).toBeNumber();
  if (error instanceof NotFoundError) expectTypeOf(error.status).toBeNumber();
  if (isSecurityApiError(error, 'rate_limit')) expectTypeOf(error.retryAfterMs).toBeNumber();
  if (isSecurityApiError(error) && error.code === 'input_validation')
    expectTypeOf(error.issues).not.toBeUndefined();
  // @ts-expect-error no such code
  isSecurityApiError(error, 'rate_limited');
  if (error instanceof ApiError) expectTypeOf(error.traceId).toEqualTypeOf<string | undefined>();
});

test('webhook events narrow in a switch', async () => {
  const event = await verifyWebhook({ body: '', headers: new Headers(), secret: process.env['SECRET'] });
  switch (event.type) {
    case 'workspace-created':
      expectTypeOf(event).toEqualTypeOf<WebhookEventOf<'workspace-created'>>();
      break;
    default:
      expectTypeOf(event.type).toExtend<string>();
  }
  createWebhookHandler({
    secret: 's',
    on: { 'subscription-updated': ({ type }) => expectTypeOf(type).toEqualTypeOf<'subscription-updated'>() },
  });
  // @ts-expect-error a trigger's name, not an event's type
  createWebhookHandler({ secret: 's', on: { subscriptionUpdated() {} } });
  express().post('/', toNodeHandler(createWebhookHandler({ secret: 's', on: (each) => each.id })));
});
