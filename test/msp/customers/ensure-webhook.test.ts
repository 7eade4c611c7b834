import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { WebhookTrigger } from 'workspace-security-sdk';
import { ensureWebhook } from 'workspace-security-sdk/msp';
import { failure, HOOK, onMock } from '../../support/setup.js';

describe('ensureWebhook', () => {
  const EVERYTHING = {
    ...HOOK,
    description: 'Billing',
    headers: { a: '1', b: '2' },
    triggers: WebhookTrigger.options,
  };

  test('creates once, then writes nothing, whatever the order and spelling', async () => {
    const { mock, msp, sent } = onMock();
    expect((await ensureWebhook(msp, EVERYTHING)).action).toBe('created');
    const same = {
      ...EVERYTHING,
      headers: { b: '2', a: '1' },
      triggers: EVERYTHING.triggers.map((name) => `${name}.v1`).reverse(),
    };
    expect(await ensureWebhook(msp, same)).toMatchObject({ action: 'unchanged', changed: [] });
    expect([mock.workspace('msp').webhooks.length, sent('webhooks.replace')]).toEqual([1, []]);
  });

  test.each([
    ['url', { url: 'https://moved.example/' }],
    ['secret', { secret: 'rotated' }],
    ['triggers', { triggers: WebhookTrigger.options.slice(1) }],
    ['description', { triggers: WebhookTrigger.options.slice(0, -1) }],
  ])('repairs a change that shows in %s', async (field, changes) => {
    const { mock, msp } = onMock();
    await ensureWebhook(msp, EVERYTHING);
    const { description: _, ...wanted } = { ...EVERYTHING, ...changes };
    expect(await ensureWebhook(msp, { ...EVERYTHING, ...changes })).toMatchObject({
      action: 'repaired',
      changed: [field],
    });
    expect(mock.workspace('msp').webhooks).toMatchObject([
      { ...wanted, triggers: wanted.triggers.map((name) => `${name}.v1`) },
    ]);
  });

  test.each([
    ['disconnected', {}, 'repaired', ['status'], 'enabled'],
    ['disabled', {}, 'disabled', [], 'disabled'],
    ['disabled', { secret: 'rotated' }, 'disabled', ['secret'], 'disabled'],
    ['disabled', { status: 'enabled' }, 'repaired', ['status'], 'enabled'],
    ['enabled', { status: 'enabled' }, 'unchanged', [], 'enabled'],
  ])('a %s webhook, given %o, is %s', async (status, config, action, changed, after) => {
    const { mock, msp } = onMock();
    await ensureWebhook(msp, { ...HOOK, status: 'enabled' });
    mock.workspace('msp').webhooks[0].status = status;
    expect(await ensureWebhook(msp, { ...HOOK, ...config })).toMatchObject({
      action,
      changed,
      webhook: { status: after },
    });
  });

  test.each([
    [
      'Billing',
      'Billing [also: protectedDevicesAdded, protectedDevicesCountUpdated, protectedDevicesDeleted]',
    ],
    [undefined, '[also: protectedDevicesAdded, protectedDevicesCountUpdated, protectedDevicesDeleted]'],
    [
      'Billing [also: see the wiki]',
      'Billing [also: see the wiki] [also: protectedDevicesAdded, protectedDevicesCountUpdated, protectedDevicesDeleted]',
    ],
  ])('understands the note that the first release stored after %s', async (description, stored) => {
    const { msp } = onMock();
    await msp.webhooks.create({ ...EVERYTHING, description: stored });
    expect((await ensureWebhook(msp, { ...EVERYTHING, description })).action).toBe('unchanged');
    expect((await ensureWebhook(msp, { ...EVERYTHING, description: stored })).action).toBe('unchanged');
  });

  test('no result shows the secret or the headers, which stay readable', async () => {
    const { msp } = onMock();
    for (const secret of ['HIDDEN-1', 'HIDDEN-1', 'HIDDEN-2']) {
      const result = await ensureWebhook(msp, { ...HOOK, secret, headers: { key: 'HIDDEN' } });
      expect([JSON.stringify(result), inspect(result, { depth: null })].join()).not.toContain('HIDDEN');
      expect([result.webhook.secret, result.webhook.headers]).toEqual([secret, { key: 'HIDDEN' }]);
    }
  });

  test('a repair keeps the headers and description that are omitted, and empty ones remove them', async () => {
    const { mock, msp } = onMock();
    const { headers, description, ...rest } = EVERYTHING;
    const stored = () => mock.workspace('msp').webhooks[0];
    await ensureWebhook(msp, EVERYTHING);
    expect((await ensureWebhook(msp, { ...rest, secret: 'rotated' })).changed).toEqual(['secret']);
    expect(stored()).toMatchObject({ headers, description: expect.stringContaining(description) });
    expect(stored().triggers).toHaveLength(rest.triggers.length);
    await ensureWebhook(msp, { ...HOOK, headers: {}, description: '' });
    expect([stored().headers, stored().description]).toEqual([{}, '']);
  });

  test('finds the webhook whose creation lost its reply, and will not pick among namesakes', async () => {
    const { mock, msp } = onMock();
    mock.inject({ operation: 'webhooks.create', network: 'reset', afterActing: true });
    expect((await failure(ensureWebhook(msp, HOOK))).outcome).toBe('unknown');
    expect((await ensureWebhook(msp, HOOK)).action).toBe('unchanged');
    await msp.webhooks.create(HOOK);
    expect((await failure(ensureWebhook(msp, HOOK))).message).toContain('belongs to 2 webhooks');
  });
});
