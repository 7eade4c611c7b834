import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { exportNew } from 'workspace-security-sdk/msp';
import { fileStore } from 'workspace-security-sdk/stores';
import { pageOf } from '../../support/fake-list.js';
import { envFor, runNode } from '../../support/run-script.js';
import { onSockets, times } from '../../support/setup.js';
import { asBag, kept } from './log-service.js';

const CHILD = fileURLToPath(new URL('export-child.ts', import.meta.url));
const CUSTOMERS = times(3, (n) => ({ id: `c${n}`, type: 'child' }));

/** A channel and three customers on real sockets, each with a newest-first log of twins. */
async function setUp(beforeReply = () => {}) {
  const folder = mkdtempSync(join(tmpdir(), 'export-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const logs = { acme: [], c0: [], c1: [], c2: [] };
  const grow = (count) => {
    for (const [id, log] of Object.entries(logs))
      times(count, () => log.unshift({ of: id, time: log.length >> 1 }));
  };
  grow(600);
  const { client, options } = await onSockets(async ({ path, query, headers }) => {
    await beforeReply(path);
    const records = path.includes('audit') ? logs[headers.workspace] : CUSTOMERS;
    return pageOf(records, Number(query.get('page')), Number(query.get('pageSize')));
  });
  return {
    client,
    grow,
    store: fileStore(join(folder, 'state')),
    run: (env) => runNode([CHILD], { ...envFor(options), FOLDER: folder, LEASE_MS: '60000', ...env }),
    everything: () => asBag(Object.values(logs).flat()),
    written: () =>
      readFileSync(join(folder, 'out.jsonl'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}

test('two processes that run at once export nothing twice', async () => {
  const waiting = [];
  // Neither gets its customers until both have asked.
  const { run, everything, written } = await setUp(
    (path) =>
      path.includes('workspaces') &&
      new Promise((resolve) => {
        if (waiting.push(resolve) >= 2) for (const release of waiting) release();
      }),
  );
  expect(await Promise.all([run(), run()])).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(asBag(written().map(({ record }) => record))).toBe(everything());
});

test('after a kill between write and checkpoint, the next run waits out the lease, and repeats the batch with its keys', async () => {
  const { client, store, grow, run, everything, written } = await setUp();
  await run({ DIE_AT: '4', LEASE_MS: '2000' });
  grow(71);

  const later = [];
  const { ok } = await exportNew(client, {
    list: 'auditLogs',
    name: 'default',
    store,
    write: (batch) => later.push(...batch),
  });
  expect(ok).toBe(true);

  const all = [...written(), ...later];
  expect(asBag(kept(all))).toBe(everything());
  expect(all.length).toBeGreaterThan(kept(all).length);
});

test('a program with another destination cannot take the records of a feed', async () => {
  const { client, store, grow, run, everything, written } = await setUp();
  await run();
  grow(2);
  const look = exportNew(client, { list: 'auditLogs', store, destination: 'look.csv', write() {} });
  await expect(look).rejects.toThrow('preview');
  await run();
  expect(asBag(written().map(({ record }) => record))).toBe(everything());
});
