import { describe, expect, test } from 'vitest';
import * as sdk from 'workspace-security-sdk';
import * as z from 'zod';
import { failure, HOOK, onMock, onSockets, USER } from '../support/setup.js';

const OBJECTS = Object.entries(sdk).filter(([, value]) => value instanceof z.ZodObject);

test('the records are among the exported schemas', () => {
  expect(OBJECTS.map(([name]) => name)).toEqual(
    expect.arrayContaining(['Workspace', 'ProtectedUser', 'Device', 'Ticket', 'UsageItem', 'Webhook']),
  );
});

// Its times may be Dates, which JSON Schema lacks.
describe.each(OBJECTS.filter(([name]) => name !== 'UsageListParams'))('%s', (_, schema) => {
  test('can be extended, cut down and turned into JSON Schema', () => {
    const extended = schema.extend({ mine: z.string() });
    expect(Object.keys(extended.pick({ mine: true }).shape)).toEqual(['mine']);
    const keys = Object.keys(schema.shape);
    for (const io of ['input', 'output'])
      expect(Object.keys(z.toJSONSchema(extended.omit({ mine: true }), { io }).properties)).toEqual(keys);
  });
});

test('pick and omit strip', () => {
  const webhook = { id: 'h', name: 'n', secret: 's', brandNew: 1 };
  expect(sdk.Webhook.pick({ id: true }).parse(webhook)).toEqual({ id: 'h' });
  expect(sdk.Webhook.omit({ secret: true }).parse(webhook)).toEqual({ id: 'h', name: 'n' });
});

test('the client keeps unknown fields at every depth, and a schema of your own does not', async () => {
  const ticket = { id: 't', a: 1, ticketDetails: { b: 2, emailMetadata: { c: 3 } } };
  const replies = {
    '/v1/tickets': { items: [ticket], totalElements: 1 },
    '/v1/portal-users/p': { d: 4, portalUser: { id: 'p', e: 5 } },
    '/v1/users': { users: [{ ...USER, f: 6 }] },
  };
  const { client } = await onSockets(({ path }) => replies[path]);
  expect(await client.tickets.list().toArray()).toEqual([ticket]);
  expect(await client.portalUsers.get('p')).toEqual(replies['/v1/portal-users/p']);
  expect(await client.users.add([{ email: USER.email }])).toEqual(replies['/v1/users']);
  const schema = z.object({ d: z.number() });
  expect(await client.request({ method: 'GET', path: '/v1/portal-users/p', schema })).toEqual({ d: 4 });
});

test('a field that was read as null can be written back, and is not sent', async () => {
  const { client, calls } = await onSockets(() => ({ id: 'acme', displayName: 'Acme', users: [] }));
  await client.users.add([{ email: USER.email, name: null }]);
  await client.portalUsers.add({ email: USER.email, firstName: null, lastName: null });
  await client.workspaces.update({ companyName: null, maxProtectedUsers: null });
  await client.subscriptions.replace({ modules: null, bundles: ['sase'] });
  expect(calls.map(({ body }) => body)).toEqual([
    { users: [{ email: USER.email }] },
    { email: USER.email },
    undefined,
    { displayName: 'Acme' },
    { bundles: ['sase'] },
  ]);
});

test('an update does not pass over a null that would erase a value', async () => {
  const client = onMock().msp.forWorkspace('customer-4');
  const { id } = await client.webhooks.create({ ...HOOK, headers: { a: 'b' } });
  const errors = await Promise.all([
    failure(client.workspaces.update({ maxProtectedUsers: null })),
    failure(client.subscriptions.update({ bundles: null })),
    failure(client.webhooks.update(id, { headers: null, triggers: [] })),
  ]);
  expect(errors.map(({ issues }) => issues[0].path[0])).toEqual(['maxProtectedUsers', 'bundles', 'headers']);
});
