import { format } from 'node:util';
import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { DeviceNotLicensedError, ServerError } from 'workspace-security-sdk';
import { ensureWebhook } from 'workspace-security-sdk/msp';
import * as z from 'zod';
import { operations } from '../support/operations.js';
import { failure, HOOK, json, onMock, onSockets, times, USER } from '../support/setup.js';

describe('workspaces.update', () => {
  const LIMITED = {
    id: 'acme',
    companyName: 'Acme Ltd',
    displayName: 'Acme',
    notificationsLevel: 'newLevel',
    limited: true,
    maxProtectedUsers: 100,
    overCapacityAllowance: 0.1,
    maxDevicesLimit: 300,
  };
  const { id: _id, limited: _limited, ...KEPT } = LIMITED;

  test('writes back all that it does not change, even a value that it does not know', async () => {
    const { client, calls } = await onSockets(() => LIMITED);
    await client.workspaces.update({ displayName: 'New', companyName: undefined });
    expect(calls[1].body).toEqual({ ...KEPT, enableLimits: true, displayName: 'New' });
  });

  test.each(['maxProtectedUsers', 'maxDevicesLimit', 'limited'])(
    'refuses when the read lacks %s',
    async (field) => {
      const { client, calls } = await onSockets(() => ({ ...LIMITED, [field]: null }));
      const written = field === 'limited' ? 'enableLimits' : field;
      const error = await failure(client.workspaces.update({ displayName: 'New' }));
      expect(error).toMatchObject({
        code: 'input_validation',
        outcome: 'not_applied',
        issues: [{ path: [written] }],
      });
      expect(calls).toHaveLength(1);
      await client.workspaces.update({ [written]: LIMITED[field] });
      expect(calls[2].body).toEqual({ ...KEPT, enableLimits: true });
    },
  );

  test('checks the device ratio on the merged settings', async () => {
    const { client } = await onSockets(() => LIMITED);
    expect((await failure(client.workspaces.update({ maxDevicesLimit: 400 }))).message).toBe(
      'workspaces.update in workspace acme: maxDevicesLimit is 400, but 110 users allow at most 330.',
    );
  });

  test('a limit turns limits on, and enableLimits: false lifts them', async () => {
    const { client } = onMock();
    expect(await client.workspaces.update({ maxProtectedUsers: 500 })).toMatchObject({
      limited: true,
      maxProtectedUsers: 500,
    });
    const lifted = await client.workspaces.update({ enableLimits: false });
    expect([lifted.limited, lifted.maxProtectedUsers, lifted.displayName]).toEqual([
      false,
      undefined,
      'Harbor Dental',
    ]);
  });

  test('a failed or mismatched read is not_applied, even under warn', async () => {
    const answers = [(response) => json(response, {}, 500), () => ({ ...LIMITED, maxDevicesLimit: 'many' })];
    const { client, calls } = await onSockets((_, response, n) => answers[n - 1](response), {
      maxRetries: 0,
      responseValidation: 'warn',
    });
    for (const code of ['server_error', 'response_validation']) {
      expect(await failure(client.workspaces.update({ displayName: 'New' }))).toMatchObject({
        code,
        outcome: 'not_applied',
      });
    }
    expect(calls.map(({ method }) => method)).toEqual(['GET', 'GET']);
  });

  test('enableLimits: true asks for a limit where there is none to enable', async () => {
    const { client, calls } = await onSockets(() => ({ id: 'acme', limited: false }));
    expect((await failure(client.workspaces.update({ enableLimits: true }))).message).toContain(
      'pass maxProtectedUsers or maxDevicesLimit',
    );
    expect(calls.map(({ method }) => method)).toEqual(['GET']);
  });

  test('readOnly refuses it before the read', async () => {
    const { mock, client } = onMock({}, { readOnly: true });
    expect(await failure(client.workspaces.update({ displayName: 'New' }))).toMatchObject({
      code: 'read_only',
    });
    expect(mock.requests).toEqual([]);
  });
});

describe('webhooks', () => {
  test('update keeps the rest', async () => {
    const { mock, client } = onMock();
    const { id } = await client.webhooks.create({ ...HOOK, description: 'd', headers: { a: 'b' } });
    await client.webhooks.update(id, { name: 'renamed', triggers: HOOK.triggers });
    expect(mock.workspace('customer-1').webhooks).toMatchObject([
      {
        ...HOOK,
        name: 'renamed',
        description: 'd',
        headers: { a: 'b' },
        triggers: ['protectedUsersAdded.v1'],
      },
    ]);
  });

  test.each([{ name: 'renamed' }, { description: 'New text' }])(
    'update of %j keeps the triggers that reads omit and ensureWebhook noted',
    async (changes) => {
      const { mock, client } = onMock();
      const all = ['protectedUsersAdded', 'protectedDevicesAdded', 'protectedDevicesDeleted'];
      const { id } = (await ensureWebhook(client, { ...HOOK, triggers: all })).webhook;
      for (const each of [changes, {}]) {
        const { triggers } = await client.webhooks.get(id);
        expect(triggers).toEqual(['protectedUsersAdded']);
        await client.webhooks.update(id, { ...each, triggers: [...triggers] });
      }
      expect(mock.workspace('customer-1').webhooks[0].triggers).toEqual(all.map((name) => `${name}.v1`));
    },
  );

  test('triggers that come from a read are refused, since three may be missing', async () => {
    const { mock, client } = onMock();
    const { id } = await client.webhooks.create({
      ...HOOK,
      triggers: ['workspaceCreated', 'protectedDevicesAdded'],
    });
    const [{ triggers }] = await client.webhooks.list();
    for (const write of [
      () => client.webhooks.update(id, { triggers }),
      () =>
        client.webhooks.replace(id, { ...HOOK, description: '', headers: {}, status: 'enabled', triggers }),
      () => client.webhooks.create({ ...HOOK, triggers }),
      () => ensureWebhook(client, { ...HOOK, triggers }),
    ])
      expect(await failure(write())).toMatchObject({ issues: [{ path: ['triggers'] }] });
    expect(mock.workspace('customer-1').webhooks.map((each) => each.triggers.length)).toEqual([2]);
  });

  test('the secret and headers can be read, and are in no JSON, spread or log', async () => {
    const { client } = onMock();
    const config = { ...HOOK, headers: { 'X-Key': 'header-key-77' } };
    const created = await client.webhooks.create(config);
    const records = [
      created,
      await client.webhooks.get(created.id),
      ...(await client.webhooks.list()),
      await client.webhooks.update(created.id, { triggers: HOOK.triggers }),
      (await ensureWebhook(client, config)).webhook,
    ];
    const lines = [];
    const log = pino({}, { write: (line) => lines.push(line) });
    for (const record of records) {
      expect([record.secret, record.headers]).toEqual([HOOK.secret, config.headers]);
      log.info(record);
      log.info({ nested: { record } });
      lines.push(
        JSON.stringify(record),
        format('%o %O', record, { ...record }),
        format(structuredClone(record)),
      );
    }
    expect(lines.filter((line) => !line.includes(created.id) || /hook-secret|header-key/.test(line))).toEqual(
      [],
    );
  });

  test('replace does not lose the headers that a spread leaves out', async () => {
    const { client } = onMock();
    const read = await client.webhooks.create({ ...HOOK, description: 'd', headers: { a: 'b' } });
    const { id, workspaceId: _w, created: _c, updated: _u, ...rest } = read;
    const settings = { ...rest, secret: read.secret, triggers: HOOK.triggers };
    expect(await failure(client.webhooks.replace(id, settings))).toMatchObject({
      issues: [{ path: ['headers'] }],
    });
    expect((await client.webhooks.replace(id, { ...settings, headers: read.headers })).headers).toEqual({
      a: 'b',
    });
    expect((await client.webhooks.replace(id, { ...settings, headers: null })).headers).toBeUndefined();
  });

  test('update writes back a new trigger that it read, and refuses a misspelt one', async () => {
    const { client, calls } = await onSockets(() => ({
      ...HOOK,
      id: 'h',
      status: 'enabled',
      triggers: ['brandNew'],
    }));
    await client.webhooks.update('h', { triggers: ['brandNew'] });
    expect(calls[1].body.triggers).toEqual(['brandNew.v1']);
    expect(await failure(client.webhooks.update('h', { triggers: ['brandNwe'] }))).toMatchObject({
      code: 'input_validation',
    });
  });

  test.each([
    ['status', { status: 'disconnected' }],
    ['secret', { secret: null }],
  ])('update refuses to guess the %s', async (field, read) => {
    const { client, calls } = await onSockets(() => ({ ...HOOK, id: 'h', status: 'enabled', ...read }));
    expect(await failure(client.webhooks.update('h', { triggers: [] }))).toMatchObject({
      issues: [{ path: [field] }],
    });
    expect(calls).toHaveLength(1);
  });

  const one = { id: 'h', triggers: 'workspaceCreated' };
  test.each([[[one]], [{ items: [one], totalElements: 1 }], [one]])('list accepts %j', async (body) => {
    const { client } = await onSockets(() => body);
    expect(await client.webhooks.list()).toEqual([{ id: 'h', triggers: ['workspaceCreated'] }]);
  });

  test('list does not pass off one page as all', async () => {
    const { client } = await onSockets(() => ({ items: [one], totalElements: 2 }));
    expect(await failure(client.webhooks.list())).toMatchObject({ code: 'pagination' });
  });
});

test.each(['unlicensed', 'UNLICENSED', 'Unlicensed'])(
  'addLicense throws when a 200 says %s',
  async (deviceProtectionStatus) => {
    const { client } = await onSockets((_, response) =>
      json(response, { deviceProtectionStatus }, 200, { 'x-service-trace-id': 't1' }),
    );
    const error = await failure(client.devices.addLicense('d1'));
    expect(error).toBeInstanceOf(DeviceNotLicensedError);
    expect(error).toMatchObject({ status: 200, traceId: 't1', outcome: 'not_applied' });
  },
);

test('a subscription that was read can be written back, with each bundle once', async () => {
  const read = { modules: { ai: true }, bundles: ['CORO_AI_ENDPOINT', 'sase', 'SASE'], brandNew: 1 };
  const { client, calls } = await onSockets(() => read);
  const subscription = await client.subscriptions.get();
  await client.subscriptions.replace(subscription);
  await client.subscriptions.bundleInfo({ bundles: subscription.bundles });
  expect(calls.slice(1).map(({ body }) => body)).toEqual([
    { ...read, bundles: ['coroAiEndpoint', 'sase'] },
    { bundles: ['CORO_AI_ENDPOINT', 'SASE'] },
  ]);
});

test("a ticket action's metadata takes any key, and its eventAction must say something", async () => {
  const { client, calls } = await onSockets(() => ({}));
  const action = { eventAction: 'markAsProcessed', metadata: { comment: 'seen' } };
  await client.tickets.performAction('t1', action);
  for (const eventAction of ['', {}, { type: undefined }])
    expect((await failure(client.tickets.performAction('t1', { eventAction }))).message).toMatch(
      /: eventAction must/,
    );
  expect(calls.map(({ body }) => body)).toEqual([action]);
});

describe.each(['throw', 'warn'])('under responseValidation: %s', (responseValidation) => {
  const answering = (text) => onSockets((_, response) => void response.end(text), { responseValidation });

  test.each(['<html>Sign in</html>', '{"deviceProtectionStatus":"unli'])(
    'no write takes %s for its verdict',
    async (text) => {
      const { client } = await answering(text);
      for (const { name, call } of operations('idempotent', 'unsafe'))
        expect(await failure(call(client)), name).toMatchObject({
          code: 'response_validation',
          outcome: 'unknown',
        });
    },
  );

  test('users.add does not take a few words for its users', async () => {
    const { client } = await answering('Access denied');
    expect(await failure(client.users.add([{ email: USER.email }]))).toMatchObject({
      outcome: 'unknown',
      progress: { added: [] },
    });
  });

  test.each([
    ['', 'response_validation', 'unknown'],
    ['{}', 'response_validation', 'unknown'],
    ['"OK"', 'response_validation', 'unknown'],
    ['{"deviceProtectionStatus":7}', 'response_validation', 'unknown'],
    ['"unlicensed"', 'device_not_licensed', 'not_applied'],
    ['UNLICENSED', 'device_not_licensed', 'not_applied'],
  ])('addLicense does not take %j for a licence', async (text, code, outcome) => {
    const { client } = await answering(text);
    expect(await failure(client.devices.addLicense('d1'))).toMatchObject({ code, outcome });
  });
});

test('150,000 wrong items give an error that names the field', async () => {
  const items = times(150_000, () => ({ enrollmentCode: 1 }));
  const { client } = await onSockets(() => ({ items, totalElements: items.length }));
  expect(
    await Promise.all([client.devices.list().toArray(), client.users.add(items)].map(failure)),
  ).toMatchObject([
    { code: 'response_validation', message: expect.stringContaining('items.0.enrollmentCode must be') },
    { code: 'input_validation', message: expect.stringContaining('users.0.email is required') },
  ]);
});

describe('users', () => {
  const people = times(450, (n) => ({ email: `new${n}@acme.example` }));

  test('add sends 200 at a time, and nothing for none', async () => {
    const { client, sent } = onMock();
    expect(await client.users.add([])).toEqual({ users: [] });
    expect((await client.users.add(people)).users).toMatchObject(people);
    expect(sent('users.add').map(({ body }) => body.users.length)).toEqual([200, 200, 50]);
  });

  test.each([
    [{ status: 400 }, [200, 0, 250]],
    [{ status: 500 }, [200, 200, 50]],
    [{ status: 200, body: { users: 'no' } }, [400, 0, 50]],
  ])('add says who was added when the second batch meets %j', async (fault, counts) => {
    const { mock, client } = onMock();
    mock.inject({ operation: 'users.add', skip: 1, ...fault });
    const error = await failure(client.users.add(people));
    const { added, uncertain, notAdded } = error.progress;
    expect([added.length, uncertain.length, notAdded.length]).toEqual(counts);
    expect([...added, ...uncertain, ...notAdded]).toEqual(people);
    expect([error.outcome, error instanceof ServerError]).toEqual(['unknown', fault.status === 500]);
    expect(error.stack).toContain(`Of 450 users, ${counts[0]} were added`);
    expect(error.message).not.toContain('do not send it again');
  });

  test('findByEmail matches the whole address, on any page and in any case', async () => {
    const { client } = onMock();
    await client.users.add([
      ...times(510, (n) => ({ email: `x${n}.it@acme.example` })),
      { email: 'IT@acme.example' },
    ]);
    expect(await client.users.findByEmail('it@ACME.example')).toMatchObject({ email: 'IT@acme.example' });
    expect(await client.users.findByEmail('t@acme.example')).toBeUndefined();
  });
});

describe('request', () => {
  test('reaches an unknown endpoint under the base path, and checks it with a schema', async () => {
    const { client, options, calls } = await onSockets(() => ({ count: 2 }));
    const gateway = new client.constructor({ ...options, baseUrl: `${options.baseUrl}/gateway/` });
    const request = { method: 'POST', path: '/v1/things', query: { a: 1 }, body: { b: 2 } };
    expect(await gateway.request({ ...request, schema: z.object({ count: z.number() }) })).toEqual({
      count: 2,
    });
    expect(calls[0]).toMatchObject({
      url: '/gateway/v1/things?a=1',
      body: { b: 2 },
      headers: { workspace: 'acme' },
    });
    expect(
      await failure(gateway.request({ ...request, schema: z.object({ count: z.string() }) })),
    ).toMatchObject({
      code: 'response_validation',
      outcome: 'applied',
    });
  });

  test.each([
    ['GET', undefined, 'text/plain', '<!DOCTYPE html><p>Sign in'],
    ['POST', 'unknown', 'text/html; charset=utf-8', 'Sign in'],
  ])('does not take a web page for the reply to %s', async (method, outcome, type, page) => {
    const { client } = await onSockets(({ path }, response) => {
      const isPage = path === '/v1/page';
      response.writeHead(200, { 'content-type': isPage ? type : 'text/plain' }).end(isPage ? page : 'a < b');
    });
    const error = await failure(client.request({ method, path: '/v1/page' }));
    expect([error.code, error.outcome]).toEqual(['response_validation', outcome]);
    expect(await client.request({ method, path: '/v1/text' })).toBe('a < b');
  });

  test('takes only a GET for a read, unless told', async () => {
    const { client } = await onSockets(() => USER, { readOnly: true });
    expect(await client.request({ method: 'GET', path: '/v1/x' })).toEqual(USER);
    expect(await client.request({ method: 'POST', path: '/v1/x', safety: 'read' })).toEqual(USER);
    for (const request of [
      { method: 'PUT', path: '/v1/x' },
      { method: 'GET', path: '/v1/settings/webhooks/h/test' },
    ]) {
      expect(await failure(client.request(request))).toMatchObject({ code: 'read_only' });
    }
  });
});
