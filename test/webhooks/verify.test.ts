import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { ConfigurationError, SecurityApiError } from 'workspace-security-sdk';
import { signWebhook, verifyWebhook, WebhookVerificationError } from 'workspace-security-sdk/webhooks';
import { failure } from '../support/setup.js';

const secret = 'hook-sécret';
const EVENT = {
  id: 'event-1',
  timestamp: 1796083200000,
  workspaceId: 'acme',
  type: 'protected-users-added',
  data: { any: 'é' },
};
const body = JSON.stringify(EVENT);
const hmac = (encoding, key = secret) => createHmac('sha256', key).update(EVENT.id).digest(encoding);
const signed = (signature = hmac('hex')) => ({ 'X-Coro-Hook-Id': EVENT.id, 'X-CORO-SIGNATURE': signature });
const headers = signed();

test.each([
  ['hex', { headers }],
  ['upper-case hex', { headers: signed(hmac('hex').toUpperCase()) }],
  ['base64', { headers: signed(hmac('base64')) }],
  ['base64url', { headers: signed(hmac('base64url')) }],
  ['a Headers', { headers: new Headers(headers) }],
  ['a header as a list of one', { headers: signed([hmac('hex')]) }],
  ['a Buffer', { body: Buffer.from(body) }],
  ['an ArrayBuffer', { body: new TextEncoder().encode(body).buffer }],
  ['a parsed body', { body: EVENT }],
  ['a list of secrets', { secret: ['the next one', secret] }],
])('verifies a node:crypto signature with %s', async (_, changes) => {
  expect(await verifyWebhook({ body, headers, secret, ...changes })).toEqual(EVENT);
});

test.each([
  ['missing_header', { headers: {} }],
  ['missing_header', { headers: signed('') }],
  ['bad_signature', { headers: signed(hmac('hex', 'another')) }],
  ['bad_signature', { headers: signed(hmac('hex').slice(0, 32)) }],
  ['bad_signature', { headers: signed('*'.repeat(44)) }],
  ['bad_signature', { headers: { ...headers, 'X-Coro-Hook-Id': 'event-2' }, body: 'not looked at' }],
  ['id_mismatch', { body: { ...EVENT, id: 'event-2' } }],
  ...['', '{', '[]', undefined, Buffer.from([0xff]), { id: EVENT.id }].map((bad) => [
    'bad_body',
    { body: bad },
  ]),
])('rejects with %s', async (reason, changes) => {
  const error = await failure(verifyWebhook({ body, headers, secret, ...changes }));
  for (const type of [WebhookVerificationError, SecurityApiError]) expect(error).toBeInstanceOf(type);
  expect(error).toMatchObject({ reason, code: 'webhook_verification' });
  expect(JSON.stringify(error)).not.toMatch(new RegExp(`${secret}|${hmac('hex')}`));
});

test.each([[''], [' '], [undefined], [[]], [[secret, '']], [[secret, undefined]]])(
  'the secret %j never verifies',
  async (bad) => {
    const error = await failure(verifyWebhook({ body, headers: signed(hmac('hex', '')), secret: bad }));
    expect(error).toBeInstanceOf(ConfigurationError);
    expect(error.message).toMatch(/\bsecret\b/);
  },
);

test('an unknown type is delivered whole', async () => {
  const novel = { ...EVENT, type: 'brand-new', extra: 1 };
  expect(await verifyWebhook({ body: novel, headers, secret })).toEqual(novel);
});

test.each(['hex', 'base64'])('signWebhook agrees with node:crypto in %s', async (encoding) => {
  const delivery = await signWebhook({ ...EVENT, secret, encoding });
  expect(delivery.headers).toMatchObject({
    'x-coro-hook-id': EVENT.id,
    'x-coro-hook-type': EVENT.type,
    'x-coro-signature': hmac(encoding),
  });
  expect(delivery.body).toBe(body);
});
