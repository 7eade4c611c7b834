import assert from 'node:assert';
import { createRequire } from 'node:module';
import * as entries from './entries.mjs';
import shared from './job.cjs';

await shared.job(entries, JSON.parse(process.argv[2]));
const advice = /npm install --save-dev msw/;
await assert.rejects(import('workspace-security-sdk/testing'), advice);
assert.throws(() => createRequire(import.meta.url)('workspace-security-sdk/testing'), advice);
