import { describe, expect, test } from 'vitest';
import { times } from '../support/setup.js';
import { otherService } from './other-service.js';
import { statuses } from './support.js';

const endOf = (result) => [result.code, ...statuses(result)];

describe.each([
  ['matches part of an address', { fitsEmail: (email, text) => email.toLowerCase().includes(text) }],
  ['matches an address only in its letter case', { fitsEmail: (email, text) => email === text }],
  ['lists a change late', { staleReads: 1 }],
])('a service that %s', (_, habits) => {
  test.each([
    ['users unprotect ann@acme.example', ['PUT users Ann@acme.example']],
    ['users remove --email ann@acme.example', ['DELETE users u1']],
    ['users add ann@acme.example', []],
    ['users add bo@acme.example', ['POST users bo@acme.example']],
  ])('%s sends %j', async (line, expected) => {
    const { json, writes } = await otherService(habits);
    expect([(await json(`${line} --customer acme --apply`)).code, writes]).toEqual([0, expected]);
  });
});

test.each([
  'users add bo@acme.example',
  'users unprotect ann@acme.example',
  'users remove ann@acme.example',
  'tickets close t1',
  'devices unlicense',
  'devices deviceState restart',
])('%s is done after an empty reply', async (line) => {
  const { json, writes } = await otherService({ reply: () => undefined });
  expect(endOf(await json(`${line} --customer acme --apply`))).toEqual([0, 'done']);
  expect(writes).toEqual([...new Set(writes)]);
});

test('a licence is done only if the reply says so', async () => {
  const endAfter = async (reply) =>
    endOf(await (await otherService({ reply })).json('devices license --all --apply'));
  expect(await endAfter((body) => body)).toEqual([0, 'done']);
  expect(await endAfter(() => ({ deviceProtectionStatus: 'UNLICENSED' }))).toEqual([1, 'failed']);
  expect(await endAfter(() => undefined)).toEqual([1, 'uncertain']);
});

test('closing one type every day succeeds, though closed tickets leave the list', async () => {
  const { json, writes } = await otherService();
  const line = 'tickets close --all --type email_phishing --apply';
  expect([endOf(await json(line)), endOf(await json(line))]).toEqual([[0, 'done'], [0]]);
  expect(writes).toEqual(['POST tickets t1']);
});

test('where a list lacks protectedUser the reply decides, and where both lack it nothing is done', async () => {
  const show = ({ id, email }) => ({ id, email });
  const line = 'users unprotect ann@acme.example --all --apply';
  const saysSo = await otherService({ show, reply: (user) => ({ ...user, protectedUser: false }) });
  expect(endOf(await saysSo.json(line))).toEqual([0, 'done']);
  expect(endOf(await (await otherService({ show })).json(line))).toEqual([1, 'unconfirmed']);
});

test.each([
  ['--os windows', 1],
  ['--agent-older-than 9', 1],
  ['--hostname pc-*', 1],
  ['--hostname pc-1', 0],
])('beside a device of which the list says nothing, acting with %s exits with %i', async (filter, code) => {
  const { json, data } = await otherService();
  data.devices = [
    { enrollmentCode: 'd1', hostname: 'pc-1', osType: 'WINDOWS', appVersion: '3.1' },
    { enrollmentCode: 'd2' },
  ];
  const line = `devices deviceState restart --all ${filter}`;
  expect(endOf(await json(line))).toEqual([0, 'planned']);
  const result = await json(`${line} --apply`);
  expect(endOf(result)).toEqual([code, 'done']);
});

test('an address that is listed twice is not unprotected while either is protected', async () => {
  const { json, data } = await otherService();
  data.users.push({ id: 'u3', email: 'ann@acme.example', protectedUser: false });
  expect(endOf(await json('users unprotect ann@acme.example --all --apply'))).toEqual([0, 'done']);
  expect(data.users[0].protectedUser).toBe(false);
});

test('removing an address that is held twice removes both', async () => {
  const { json, data } = await otherService();
  data.users.push({ id: 'u3', email: 'ann@acme.example', protectedUser: false });
  expect(endOf(await json('users remove ann@acme.example --all --apply'))).toEqual([0, 'done']);
  expect(data.users.map(({ id }) => id)).toEqual(['u2']);
});

test('a device list that ignores paging gives each device once', async () => {
  const { json, data } = await otherService();
  data.devices = times(600, (number) => ({ enrollmentCode: `d${number}` }));
  const { code, records } = await json('devices deviceState restart --all');
  expect([code, records.length]).toEqual([0, 600]);
  expect((await json('find d599')).records).toMatchObject([{ kind: 'device', customer: 'acme' }]);
});
