import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { ensureWebhook } from 'workspace-security-sdk/msp';
import { HOOK, onMock } from '../support/setup.js';

test.each([
  ['webhooks', 'createWebhookHandler'],
  ['stores', 'redisStore'],
])('/%s bundles without Node, and loads without any Web global', async (entry, name) => {
  const { outputFiles } = await build({
    entryPoints: [`src/${entry}/index.ts`],
    bundle: true,
    write: false,
    platform: 'browser',
    globalName: 'entry',
  });
  expect(runInNewContext(`${outputFiles[0].text}; typeof entry.${name}`)).toBe('function');
});

test("pino with no setting logs none of a webhook's secrets, which stay readable", async () => {
  const lines = [];
  const log = pino({}, { write: (line) => lines.push(line) });
  const { client } = onMock();
  const config = { ...HOOK, headers: { authorization: 'header-secret' } };
  const ensured = await ensureWebhook(client, config);
  const { webhook } = ensured;
  const webhooks = await client.webhooks.list();

  for (const value of [webhook, { webhook }, ensured, { ensured }, webhooks, { webhooks }]) log.info(value);
  expect(lines.filter((line) => line.includes(HOOK.url))).toHaveLength(6);
  expect(lines.join()).not.toMatch(new RegExp(`${HOOK.secret}|header-secret`));
  expect([webhook.secret, webhook.headers]).toEqual([HOOK.secret, config.headers]);
});
