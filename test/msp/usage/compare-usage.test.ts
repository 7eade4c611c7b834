import { expect, test } from 'vitest';
import { compareUsage, usageReport } from 'workspace-security-sdk/msp';
import { customer, onService, snapshot } from './service.js';

const ok = (more = {}) => ({
  workspaceId: 'a',
  parentWorkspaceId: 'sub',
  status: 'ok',
  protectedUsers: 5,
  protectedDevices: 2,
  bundles: ['x', 'y'],
  ...more,
});
const blank = (status, more = {}) => ({ workspaceId: 'a', status, ...more });
const gap = blank('failed', { workspaceId: 'root', workspaceType: 'channel', error: 'May be missing.' });

test.each([
  ['bundles in another order', [ok()], [ok({ bundles: ['y', 'x'] })], undefined],
  [
    'no devices in either month',
    [ok({ protectedDevices: null })],
    [ok({ protectedDevices: null })],
    undefined,
  ],
  ['unpaid twice', [blank('not_paid')], [blank('not_paid')], undefined],
  ['users down to a real zero', [ok()], [ok({ protectedUsers: 0 })], 'changed'],
  ['more devices', [ok()], [ok({ protectedDevices: 3 })], 'changed'],
  ['a bundle less', [ok()], [ok({ bundles: ['x'] })], 'changed'],
  ['a first row', [], [ok()], 'new'],
  ['created after the first month', [blank('no_data', { createdAfterMonth: true })], [ok()], 'new'],
  ['created on the last day of the first month', [blank('no_data', { tooNew: true })], [ok()], 'new'],
  ['a first paid day', [blank('not_paid')], [ok()], 'new'],
  ['no row', [ok()], [], 'gone'],
  ['no more paid days', [ok()], [blank('not_paid')], 'gone'],
  ['a failed row', [ok()], [blank('failed')], 'unknown'],
  ['no data', [blank('no_data')], [ok()], 'unknown'],
  ['a missing figure', [ok()], [ok({ protectedUsers: null })], 'unknown'],
  ['missing bundles', [ok({ bundles: null })], [ok()], 'unknown'],
  ['no row under an unreadable channel', [ok()], [gap], 'unknown'],
  ['no row under a failed parent', [{ ...gap, workspaceId: 'sub' }], [ok()], 'unknown'],
])('%s', (_, before, after, status) => {
  const changes = compareUsage(before, after);
  expect(changes.find(({ workspaceId }) => workspaceId === 'a')?.status).toBe(status);
  expect(changes.ok).toBe(status !== 'unknown');
});

test('two reports, one of them saved as JSON, give the figures of each change', async () => {
  const { client } = await onService({
    customers: [customer('a'), customer('b')],
    usage: [
      snapshot('a', -5, 4, { bundles: ['sase'] }),
      snapshot('a', 5, 6, { bundles: ['coroComplete'] }),
      snapshot('b', -5, 3),
      snapshot('b', 5, 3),
      snapshot('leaver', -5, 9),
    ],
  });
  const reportOf = (month) => usageReport(client, { month });
  const saved = JSON.parse(JSON.stringify(await reportOf('2026-10')));
  expect(compareUsage(saved, await reportOf('2026-11'))).toMatchObject([
    {
      status: 'changed',
      name: 'Name a',
      usersBefore: 4,
      usersAfter: 6,
      bundlesAdded: ['coroComplete'],
      bundlesRemoved: ['sase'],
    },
    { status: 'gone', workspaceId: 'leaver', usersBefore: 9, usersAfter: null },
  ]);
});

test.each([
  [{}, "before must be an array, such as a report's rows"],
  [[ok({ protectedUsers: '5' })], 'before.0.protectedUsers must be of type number'],
  [[ok(), ok()], 'before repeats a customer'],
])('refuses %j', (before, text) => {
  expect(() => compareUsage(before, [])).toThrow(text);
});
