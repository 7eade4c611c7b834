import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebhookTrigger } from 'workspace-security-sdk';
import { createWebhookHandler, WebhookEventType } from 'workspace-security-sdk/webhooks';
import { HOOK, listening, NEW_WORKSPACE, onMock } from '../support/setup.js';

const addUser = (client, name = 'new') => client.users.add([{ email: `${name}@acme.example` }]);

describe("the mock's deliveries", () => {
  function received() {
    const events = [];
    const setup = onMock({
      deliverTo: createWebhookHandler({ secret: HOOK.secret, on: (event) => events.push(event) }),
    });
    return {
      ...setup,
      heard: () =>
        setup.mock
          .flushDeliveries()
          .then(() => events.splice(0).map(({ type, workspaceId }) => `${type} ${workspaceId}`)),
    };
  }

  test('cover every type that has a trigger, and verify', async () => {
    const { msp, client, heard } = received();
    await msp.webhooks.create({ ...HOOK, triggers: WebhookTrigger.options });
    await msp.workspaces.create(NEW_WORKSPACE);
    const {
      users: [{ id, email }],
    } = await addUser(client);
    await client.users.update({ email, protectedUser: false });
    await client.users.delete(id);
    const { enrollmentCode } = await client.devices.list().first();
    await client.devices.removeLicense(enrollmentCode);
    await client.devices.addLicense(enrollmentCode);
    await client.subscriptions.stop();
    const types = new Set((await heard()).map((line) => line.split(' ')[0]));
    expect(WebhookEventType.options.filter((type) => !types.has(type))).toEqual([
      'protected-users-count-updated',
    ]);
  });

  test.each([
    [{}, ['protected-users-added msp', 'protected-users-added customer-5']],
    [{ applyToAllDescendants: false }, ['protected-users-added msp']],
    [{ triggers: ['workspaceCreated'] }, []],
    [{ status: 'disabled' }, []],
  ])('honour %j', async (changes, expected) => {
    const { msp, heard } = received();
    await msp.webhooks.replace((await msp.webhooks.create(HOOK)).id, {
      description: null,
      headers: null,
      ...HOOK,
      status: 'enabled',
      ...changes,
    });
    await addUser(msp);
    await addUser(msp.forWorkspace('customer-5'));
    expect(await heard()).toEqual(expected);
  });

  test('come from webhooks.test', async () => {
    const { msp, heard } = received();
    await msp.webhooks.test((await msp.webhooks.create(HOOK)).id, {
      trigger: 'subscriptionUpdated',
      version: 'v1',
    });
    expect(await heard()).toEqual(['subscription-updated msp']);
  });

  test('carry custom headers to loopback, follow no redirect, and stop after four failures', async () => {
    const seen = [];
    const url = await listening(
      createServer(
        ({ url, headers }, response) =>
          seen.push(`${url} ${headers['x-key']}`) && response.writeHead(307, { location: '/next' }).end(),
      ),
    );
    const { mock, msp } = onMock();
    const { id } = await msp.webhooks.create({ ...HOOK, url, headers: { 'X-Key': 'k' } });
    await addUser(msp, 'first');
    await mock.flushDeliveries();
    await addUser(msp, 'second');
    await mock.flushDeliveries();
    expect([seen, (await msp.webhooks.get(id)).status]).toEqual([
      ['/ k', '/ k', '/ k', '/ k'],
      'disconnected',
    ]);
    expect(mock.deliveries).toMatchObject([{ attempts: 4, result: 'failed' }]);
  });

  test('never leave the machine', async () => {
    const globalFetch = vi.fn();
    vi.stubGlobal('fetch', globalFetch);
    onTestFinished(() => vi.unstubAllGlobals());
    const { mock, msp } = onMock();
    await msp.webhooks.create({ ...HOOK, url: 'https://localhost.hooks.invalid/' });
    await addUser(msp);
    await mock.flushDeliveries();
    expect([mock.deliveries[0].result, globalFetch.mock.calls]).toEqual(['skipped', []]);
  });
});
