import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SecurityApiClient, SecurityApiError } from 'workspace-security-sdk';
import { seedOr } from '../support/seed.js';

const anything = fc.jsonValue({ maxDepth: 3 });
const shaped = (fields) =>
  fc.record(
    Object.fromEntries(Object.entries(fields).map(([key, usual]) => [key, fc.oneof(usual, usual, anything)])),
    { requiredKeys: [] },
  );
const long = fc.string({ unit: 'binary' }).map((text) => text.repeat(2000));
const jwt = shaped({ exp: fc.double(), iat: fc.double() }).map(
  (claims) => `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.x`,
);

const body = fc.oneof(
  fc.uint8Array(),
  long,
  fc.constantFrom(
    '',
    '['.repeat(20_000) + ']'.repeat(20_000),
    '{"__proto__":{"id":1},"toString":1}',
    '<'.repeat(60_000),
  ),
  fc
    .oneof(
      anything,
      shaped({ access_token: fc.oneof(jwt, fc.string()), expires_in: fc.double() }),
      shaped({
        title: long,
        errors: fc.array(fc.oneof(anything, long), { maxLength: 3 }),
        traceId: long,
        status: fc.integer(),
      }),
      shaped({
        items: fc.array(shaped({ id: fc.string(), email: fc.string() })),
        totalElements: fc.oneof(fc.integer(), fc.double(), fc.constant({ valueOf: 1, toString: 1 })),
      }),
      shaped({
        deviceProtectionStatus: fc.constantFrom('UNLICENSED', { toString: 1 }),
        message: fc.oneof(long, fc.constant({ toString: 1 })),
      }),
    )
    .map((value) => JSON.stringify(value)),
);

const header = fc.oneof(fc.string(), fc.double().map(String), fc.constant('9'.repeat(4000)));
const reply = fc.record({
  status: fc.oneof(fc.constantFrom(200, 200, 204, 302, 401, 429), fc.integer({ min: 200, max: 599 })),
  headers: fc.dictionary(
    fc.constantFrom(
      'content-type',
      'location',
      'retry-after',
      'date',
      'x-rate-limit-retry-after-seconds',
      'x-rate-limit-limit',
      'x-service-trace-id',
    ),
    header,
  ),
  body,
});

test.each([
  ['token', (client) => client.users.delete('u1')],
  ['problem and record', (client) => client.users.get('u1')],
  ['page', (client) => client.users.list().toArray()],
  ['count', (client) => client.auditLogs.search().count()],
  ['search by email', (client) => client.users.findByEmail('a@b.example')],
  ['webhook list', (client) => client.webhooks.list()],
  ['licence', (client) => client.devices.addLicense('d1')],
])('the %s decoder gives a value or a short SecurityApiError', async (name, call) => {
  const property = fc.asyncProperty(
    reply,
    fc.constantFrom('throw', 'warn'),
    async ({ status, headers, body }, responseValidation) => {
      const fetch = async (url) => {
        if (url.endsWith('/oauth/token') !== (name === 'token'))
          return Response.json({ access_token: 'a-token' });
        return new Response([204, 205, 304].includes(status) ? null : body, { status, headers });
      };
      const options = {
        baseUrl: 'https://fuzz.invalid',
        clientId: 'id',
        clientSecret: 'secret',
        workspace: 'acme',
      };
      const client = new SecurityApiClient({
        ...options,
        fetch,
        responseValidation,
        maxRetries: 0,
        maxRateLimitWaitMs: 0,
      });
      await call(client).catch((error) => {
        expect(error).toBeInstanceOf(SecurityApiError);
        // This code would mean that a crash was taken for a network fault.
        expect(error.code).not.toBe('connection');
        expect(error.message).toMatch(/^.{1,1000}$/);
        expect(JSON.stringify(error)).toContain(error.code);
      });
    },
  );
  await fc.assert(property, { seed: seedOr(20261225), numRuns: 150 });
});
