import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fileStore } from 'workspace-security-sdk/stores';
import { isDamagedEntry } from '../../src/state/unreadable-entry.js';
import { posixOnly } from '../support/platform.js';
import { failure, times, until } from '../support/setup.js';
import { storeContract } from './contract.js';
import { ABC, filesIn, open, pathsIn, plant, skipAhead, spyOnFs } from './file-support.js';

storeContract(() => open().store);

test('what has expired is dropped unasked, and nothing else is', async () => {
  const { folder, store } = open();
  plant(folder, '{"version":2,"expiresAt":1}');
  for (const name of ['notes.txt', 'ba/notes.txt', 'drafts/notes.txt']) plant(folder, 'mine', name);
  await Promise.all([store.set('for ever', 1), store.set('for a day', 1, 86_400_000)]);
  const kept = filesIn(folder);
  await Promise.all(times(50, (n) => store.set(`short-${n}`, n, 60_000)));
  skipAhead(61_000);
  await fileStore(folder).set('for ever', 2);
  await until(() => filesIn(folder).length <= kept.length);
  expect(filesIn(folder)).toEqual(kept);
});

test('between sweeps, a call lists no entries', async () => {
  const { folder, store } = open();
  await store.set('first', 1);
  const listings = spyOnFs('readdirSync');
  for (let n = 0; n < 100; n++) await store.set(`key-${n}`, await store.get('first'));
  expect(listings.mock.calls.filter(([path]) => path !== join(folder, 'drafts')).length).toBeLessThan(5);
});

test('a lasting entry is flushed before it takes its name, and its folder before the write resolves', async (context) => {
  posixOnly(context, 'flushing a folder');
  const { store, folder } = open();
  await store.set('abc', 'first');
  const [written, renamed, opened, flushed] = ['writeFileSync', 'renameSync', 'openSync', 'fsyncSync'].map(
    spyOnFs,
  );
  await store.set('abc', 'second');
  const orderOf = (spy) => spy.mock.invocationCallOrder.at(-1);
  expect(written.mock.lastCall[2].flush).toBe(true);
  expect([opened.mock.lastCall[0], flushed.mock.lastCall[0]]).toEqual([
    join(folder, 'ba'),
    opened.mock.results.at(-1).value,
  ]);
  expect(orderOf(flushed)).toBeGreaterThan(orderOf(renamed));
});

test('a burst of overwrites lands in order', async () => {
  const { store } = open();
  await store.set('key', 'first');
  await Promise.all(times(100, (n) => store.set('key', n)));
  expect(await store.get('key')).toBe(99);
});

test('only the owner can read, whatever the umask, and a read makes nothing', async (context) => {
  posixOnly(context, 'file modes');
  const { folder, store } = open();
  const umask = process.umask(0);
  onTestFinished(() => process.umask(umask));
  await store.get('key');
  await store.delete('key');
  expect(fs.existsSync(folder)).toBe(false);
  await store.set('key', 'token');
  const modes = [folder, ...pathsIn(folder)].map((path) => fs.statSync(path).mode & 0o777);
  expect(modes.sort()).toEqual([0o600, 0o700, 0o700, 0o700]);
});

test('a folder that is removed while in use is made again', async () => {
  const { folder, store } = open();
  await store.set('key', 1);
  fs.rmSync(folder, { recursive: true });
  expect(await store.setIfAbsent('key', 2)).toBe(true);
});

test('format 1 opens, and is what is written', async () => {
  const { folder, store } = open();
  plant(folder, '{"version":1,"key":"abc","expiresAt":32503680000000,"value":{"done":true}}');
  expect(await store.get('abc')).toEqual({ done: true });
  await store.set('abc', [1]);
  expect(fs.readFileSync(join(folder, ABC), 'utf8')).toBe('{"version":1,"key":"abc","value":[1]}');
});

test.each([
  ['{"version":2,"value":"token-1"}', 'has format 2'],
  ['{"version":1,"value":"token-1', 'is damaged'],
  ['{"version":1}', 'is damaged'],
])('the file %s is refused by name, and not taken for absent', async (text, message) => {
  const { folder, store } = open();
  plant(folder, text);
  for (const error of [await failure(store.get('abc')), await failure(store.setIfAbsent('abc', 1))]) {
    expect(error.message).toContain(`${join(folder, ABC)} ${message}`);
    expect(error.message).not.toContain('token-1');
    expect(error.cause).toBeUndefined();
  }
  await store.delete('abc');
  expect(await store.get('abc')).toBeUndefined();
});

test.each(['', '\0\0\0\0'])(
  'the file %j, as a power cut leaves it, is damaged until it is replaced',
  async (text) => {
    const { folder, store } = open();
    plant(folder, text);
    expect(isDamagedEntry(await failure(store.get('abc')))).toBe(true);
    expect(isDamagedEntry(await failure(store.setIfAbsent('abc', 1)))).toBe(true);
    await store.set('abc', 1);
    expect(await store.get('abc')).toBe(1);
    plant(folder, text);
    await store.delete('abc');
    expect(await store.get('abc')).toBeUndefined();
  },
);

test('a full disk is named, and leaves the old value and no draft', async () => {
  const { folder, store } = open();
  await store.set('abc', 'old');
  const { writeFileSync } = fs;
  spyOnFs('writeFileSync').mockImplementationOnce((path) => {
    writeFileSync(path, '{"vers');
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
  });
  const error = await failure(store.set('abc', 'new'));
  expect([error.code, error.cause.code]).toEqual(['configuration', 'ENOSPC']);
  expect(error.message).toContain(folder);
  expect([await store.get('abc'), filesIn(folder)]).toEqual(['old', [join(folder, ABC)]]);
});

test('on Windows, a file that is in use is tried again', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  const { store } = open();
  platform.mockRestore();
  spyOnFs('renameSync').mockImplementationOnce(() => {
    throw Object.assign(new Error('EPERM: operation not permitted'), { code: 'EPERM' });
  });
  await store.set('key', 1);
  expect(await store.get('key')).toBe(1);
});

test('a folder that is missing from the call, or is a file, is refused', async (context) => {
  posixOnly(context, 'ENOTDIR');
  expect(() => fileStore(undefined)).toThrow('fileStore: the folder is required.');
  const { folder, store } = open();
  fs.writeFileSync(folder, '');
  await expect(store.get('key')).rejects.toThrow(`cannot use ${folder} (ENOTDIR: not a directory)`);
});
