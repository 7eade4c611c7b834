import { expect, test, vi } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import { fileStore } from 'workspace-security-sdk/stores';
import { createWebhookHandler, signWebhook } from 'workspace-security-sdk/webhooks';
import { keysOf } from '../../src/state/store.js';
import { onSockets, USER } from '../support/setup.js';
import { damage, newFolder } from './places.js';

test('a damaged token and turn are replaced, and sharing goes on', async () => {
  const folder = newFolder();
  const tokenStore = fileStore(folder);
  const { options, tokenCalls } = await onSockets(() => USER);
  const call = () => new SecurityApiClient({ ...options, tokenStore }).users.get('u1');
  await call();
  const { value: key } = await keysOf(tokenStore, '')[Symbol.asyncIterator]().next();
  for (const each of [key, `${key}:turn`]) damage(folder, each);
  await call();
  await call();
  expect([tokenCalls.length, await tokenStore.get(`${key}:turn`)]).toEqual([2, undefined]);
});

test('a delivery whose entry is damaged was handled, and is not run again', async () => {
  const folder = newFolder();
  damage(folder, 'workspace-security-sdk:webhook:event-1');
  const on = vi.fn();
  const handler = createWebhookHandler({ secret: 's', store: fileStore(folder), on });
  const init = await signWebhook({ secret: 's', type: 'any', id: 'event-1' });
  const { status } = await handler(new Request('http://localhost/', { method: 'POST', ...init }));
  expect([status, on.mock.calls]).toEqual([200, []]);
});
