import { expect, test } from 'vitest';
import { naming } from '../support/naming.js';
import { until } from '../support/setup.js';
import { sink, tenant } from './support.js';

async function withPeople() {
  const service = await tenant();
  const [first, second] = ['customer-1', 'customer-2'].map((id) => service.mock.workspace(id));
  Object.assign(first.users[0], { email: 'kim@xn--mller-kva.example', name: 'Kim Öztürk' });
  Object.assign(second.admins[0], { email: 'kim@msp.example', firstName: 'Kim', lastName: 'Lee' });
  Object.assign(second.devices[0], { hostname: 'KIM-LAPTOP', enrollmentCode: 'AB12CD' });
  return service;
}

test.each([
  ['KIM', ['admin customer-2', 'device customer-2', 'user customer-1']],
  ['öztürk', ['user customer-1']],
  ['kim lee', ['admin customer-2']],
  ['kim@müller.example', ['user customer-1']],
  ['b12c', ['device customer-2']],
  ['admin@msp.example', ['admin msp']],
  ['.*', []],
])('find %s gives %j', async (text, hits) => {
  const { json } = await withPeople();
  const { code, records } = await json(['find', text]);
  expect([code, records.map(({ kind, workspaceId }) => `${kind} ${workspaceId}`).sort()]).toEqual([0, hits]);
});

test('it makes three requests for each workspace, and says that an admin is removed in the console', async () => {
  const { cli, mock } = await withPeople();
  expect((await cli('find kim@msp.example')).stderr).toMatch(naming('admin console'));
  expect(mock.requests.filter(({ operation }) => /\.list$/.test(operation))).toHaveLength(3 * 4);
});

test('a list that is refused fails the run, and hides no other hit', async () => {
  const { json, mock } = await withPeople();
  mock.inject({ operation: 'users.list', workspace: 'customer-2', status: 403 });
  const { code, records, stderr } = await json('find kim');
  expect([code, records.length]).toEqual([1, 3]);
  expect(stderr).toMatch(naming('customer-2 403'));
});

test('a hit is printed while another customer has not answered', async () => {
  const { cli, mock } = await withPeople();
  mock.inject({ operation: 'users.list', workspace: 'customer-1', network: 'hang' });
  const [stdout, stop] = [sink(), new AbortController()];
  const running = cli('find kim-laptop', { stdout, signal: stop.signal });
  await until(() => stdout.text.includes('KIM-LAPTOP'));
  stop.abort();
  expect((await running).code).toBe(130);
});
