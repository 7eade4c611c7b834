import assert from 'node:assert';
import { fileStore } from 'workspace-security-sdk/stores';
import * as testing from 'workspace-security-sdk/testing';
import * as entries from '../entries.mjs';
import shared from '../job.cjs';

const mock = shared.prepare(testing);
assert.equal(typeof mock.handlers[0].run, 'function');
// No await: CommonJS has none at the top level. A rejection fails the process.
shared.job(entries, { ...mock.clientOptions, tokenStore: fileStore('bundled-state') });
