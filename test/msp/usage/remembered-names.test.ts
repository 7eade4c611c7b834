import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { usageReport } from 'workspace-security-sdk/msp';
import { fileStore } from 'workspace-security-sdk/stores';
import { failure } from '../../support/setup.js';
import { customer, month, onService, rowOf, snapshot } from './service.js';

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'usage-names-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const usage = [snapshot('a', 1, 1), snapshot('b', 1, 2)];

test('an archived customer keeps its latest name and its domain, and a rerun writes nothing', async () => {
  const store = fileStore(newFolder());
  const world = { customers: [customer('a'), customer('b')], usage };
  const { client } = await onService(world);
  await usageReport(client, { month, store });
  world.customers = [customer('a', { displayName: 'Renamed', domain: null }), customer('b')];
  await usageReport(client, { month, store });
  world.customers = [customer('b')];
  const set = vi.spyOn(store, 'set');
  expect(rowOf(await usageReport(client, { month, store }), 'a')).toMatchObject({
    name: 'Renamed',
    domain: 'a.example',
    archived: true,
  });
  expect(set).not.toHaveBeenCalled();
  expect(rowOf(await usageReport(client, { month }), 'a')).toMatchObject({ name: null, domain: null });
});

test("reports that run at once keep each other's customers", async () => {
  const folder = newFolder();
  const lists = [[customer('a')], [customer('b')]];
  const { client } = await onService({
    get customers() {
      return lists.shift() ?? [];
    },
    usage,
  });
  await Promise.all([1, 2].map(() => usageReport(client, { month, store: fileStore(folder) })));
  const { rows } = await usageReport(client, { month, store: fileStore(folder) });
  expect(rows.map(({ name, archived }) => [name, archived])).toEqual([
    ['Name a', true],
    ['Name b', true],
  ]);
});

test("one tenant does not get another's names", async () => {
  const store = fileStore(newFolder());
  const world = { customers: [customer('a')], usage };
  const { client } = await onService(world);
  await usageReport(client, { month, store });
  const elsewhere = await onService({ customers: [], usage });
  expect(rowOf(await usageReport(elsewhere.client, { month, store }), 'a').name).toBeNull();
  expect(await store.get(`usage-name:${client.baseUrl} acme a`)).toMatchObject({ displayName: 'Name a' });
});

test('entry version 1 opens, a later one is refused and left alone, and a damaged one is replaced', async () => {
  const store = fileStore(newFolder());
  const { client } = await onService({ customers: [customer('b')], usage });
  const key = (id) => `usage-name:${client.baseUrl} acme ${id}`;
  await store.set(key('a'), {
    version: 1,
    displayName: 'Alder',
    companyName: 'Alder Ltd',
    domain: 'alder.example',
    workspaceCreationTime: 1700000000000,
  });
  expect(rowOf(await usageReport(client, { month, store }), 'a')).toMatchObject({
    name: 'Alder',
    companyName: 'Alder Ltd',
    domain: 'alder.example',
    creationTime: 1700000000000,
  });
  await store.set(key('b'), { version: 2 });
  expect(await failure(usageReport(client, { month, store }))).toMatchObject({ code: 'configuration' });
  await usageReport(client, { month, store, onStoreError() {} });
  expect(await store.get(key('b'))).toEqual({ version: 2 });

  await store.set(key('b'), '?');
  await usageReport(client, { month, store });
  expect(await store.get(key('b'))).toMatchObject({ version: 1, displayName: 'Name b' });
});

test("an archived customer's damaged entry rejects, or with onStoreError costs only its own name", async () => {
  const store = fileStore(newFolder());
  const world = { customers: [customer('a'), customer('b')], usage };
  const { client } = await onService(world);
  await usageReport(client, { month, store });
  world.customers = [];
  await store.set(`usage-name:${client.baseUrl} acme a`, '?');
  expect(await failure(usageReport(client, { month, store }))).toMatchObject({ code: 'configuration' });
  const onStoreError = vi.fn();
  const { rows } = await usageReport(client, { month, store, onStoreError });
  expect(rows).toMatchObject([
    { name: null, protectedUsers: 1 },
    { name: 'Name b', protectedUsers: 2 },
  ]);
  expect(onStoreError).toHaveBeenCalledOnce();
});

test('a store that cannot be written still gives the names that it has', async () => {
  const store = fileStore(newFolder());
  const world = { customers: [customer('a')], usage };
  const { client } = await onService(world);
  await usageReport(client, { month, store });
  world.customers = [customer('b')];
  const full = new Error('ENOSPC');
  vi.spyOn(store, 'set').mockRejectedValue(full);
  expect(await failure(usageReport(client, { month, store }))).toBe(full);
  const onStoreError = vi.fn();
  expect(rowOf(await usageReport(client, { month, store, onStoreError }), 'a').name).toBe('Name a');
  expect(onStoreError.mock.calls).toEqual([[full]]);
});
