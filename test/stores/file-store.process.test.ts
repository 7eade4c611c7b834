import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileStore } from 'workspace-security-sdk/stores';
import { posixOnly } from '../support/platform.js';
import { until } from '../support/setup.js';
import { startChild } from './children.js';
import { open, plant, skipAhead } from './file-support.js';
import { processContract } from './processes.js';

processContract(open);

test('a writer that froze just before its commit blocks nobody, and then loses', async (context) => {
  posixOnly(context, 'SIGSTOP');
  const { store, place } = open();
  await store.set('other', 1);
  const child = await startChild(place);
  const late = child.run('stopAtCommit', 'SIGSTOP', 'setIfAbsent', 'key', 'late');
  await until(() => child.notes.length > 0);
  expect(await store.setIfAbsent('key', 'first')).toBe(true);
  expect([await child.thawUntil(late), await store.get('key')]).toEqual([false, 'first']);
});

test('a sweep that froze just before it removed an expired entry spares the new one', async (context) => {
  posixOnly(context, 'SIGSTOP');
  const { folder, store, place } = open();
  plant(folder, '{"version":1,"expiresAt":1,"value":"old"}');
  const child = await startChild(place);
  const swept = child.run('stopInSweep');
  await until(() => child.notes.length > 0);
  expect(await store.setIfAbsent('abc', 'new')).toBe(true);
  await child.thawUntil(swept);
  expect(await store.get('abc')).toBe('new');
});

test('a kill just before a commit changes nothing, and what it leaves is swept', async () => {
  const { folder, store, place } = open();
  await store.set('a', 'kept');
  await (await startChild(place)).run('stopAtCommit', 'SIGKILL', 'set', 'a', 'new');
  await (await startChild(place)).run('stopAtCommit', 'SIGKILL', 'setIfAbsent', 'b', 'new');
  expect([await store.get('a'), await store.get('b')]).toEqual(['kept', undefined]);
  const drafts = () => fs.readdirSync(join(folder, 'drafts'));
  expect(drafts()).toHaveLength(2);
  skipAhead(61_000);
  await fileStore(folder).set('c', 1);
  await until(() => drafts().length === 0);
});
