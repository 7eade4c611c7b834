import assert from 'node:assert';
import { createRequire } from 'node:module';
import * as testing from 'workspace-security-sdk/testing';
import * as esm from './entries.mjs';
import shared from './job.cjs';

const require = createRequire(import.meta.url);
const cjs = require('./entries.cjs');
assert.notEqual(esm.sdk.SecurityApiClient, cjs.sdk.SecurityApiClient);

for (const [entries, mocks, other] of [
  [esm, testing, cjs],
  [cjs, require('workspace-security-sdk/testing'), esm],
]) {
  await shared.job(entries, shared.prepare(mocks).clientOptions);
  const server = await shared.prepare(mocks).listen();
  const [denied, invalid, , refused] = await shared.job(entries, server.clientOptions).finally(server.close);
  assert(denied instanceof other.sdk.ApiError && invalid instanceof other.sdk.InputValidationError);
  assert(
    refused instanceof other.webhooks.WebhookVerificationError && !(refused instanceof other.sdk.ApiError),
  );
}

// On Deno, importing msw opens a BroadcastChannel that keeps the process alive.
globalThis.Deno?.exit();
