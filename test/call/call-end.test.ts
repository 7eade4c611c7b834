import { describe, expect, test } from 'vitest';
import { operations } from '../support/operations.js';
import { failure, json, onSockets, RESTART, times, USER, until } from '../support/setup.js';

async function watched(answer, options = {}) {
  const events = [];
  const onEvent = (event) =>
    event.operation === 'auth.token' || event.type === 'token_refresh' || events.push(event);
  const setup = await onSockets(answer, { onEvent, retryDelayMs: 1, ...options });
  return { ...setup, events, ends: () => events.filter(({ type }) => type === 'call_end') };
}

describe.each(operations())('$name', ({ name, call, reply, status, safety }) => {
  const ifWrite = (outcome) => (safety === 'read' ? undefined : outcome);

  test.each([
    [
      'a success',
      (response) => json(response, reply, status),
      { code: undefined, outcome: ifWrite('applied') },
    ],
    [
      'a reset',
      (response) => void response.socket.resetAndDestroy(),
      { code: 'connection', outcome: ifWrite('unknown') },
    ],
  ])('ends once, and last, after %s', async (_, answer, expected) => {
    const { client, events, ends, calls } = await watched((_request, response) => answer(response));
    await call(client).catch(() => {});
    expect(ends()).toMatchObject([
      { operation: name, workspace: 'acme', attempts: calls.length, ...expected },
    ]);
    expect(events.at(-1).type).toBe('call_end');
    expect([...new Set(events.map(({ callId }) => callId))]).toEqual([expect.any(String)]);
  });
});

test.each([
  ['input_validation', {}, (client, options) => client.users.delete('', options)],
  ['input_validation', {}, (client, options) => client.users.delete('u1', { ...options, timeout: 5 })],
  ['read_only', { readOnly: true }, (client, options) => client.users.delete('u1', options)],
  ['configuration', { workspace: undefined }, (client, options) => client.users.delete('u1', options)],
  [
    'authentication',
    { token: (_, response) => json(response, {}, 401) },
    (client, options) => client.users.delete('u1', options),
  ],
])('a write that is never sent ends with %s and not_applied', async (code, options, call) => {
  const { client, ends } = await watched(() => USER, options);
  const heard = [];
  await failure(call(client, { onEnd: (end) => heard.push(end) }));
  expect(ends()).toMatchObject([{ code, outcome: 'not_applied', attempts: 0 }]);
  expect(heard).toMatchObject([{ code, outcome: 'not_applied', callId: ends()[0].callId }]);
});

test('each reading of a list is one call, however many pages it takes and however it ends', async () => {
  const users = times(25, (n) => ({ id: `u${n}`, email: `u${n}@acme.example` }));
  const { client, ends } = await watched(({ query }) => {
    const start = query.get('page') * query.get('pageSize');
    return { items: users.slice(start, start + Number(query.get('pageSize'))), totalElements: users.length };
  });
  const list = client.users.list({ pageSize: 10, prefetch: 0 });
  await list.toArray();
  for await (const _ of list) break;
  await list.count();
  await list.page(1);
  await client.users.findByEmail('u3@acme.example');
  await failure(list.page(-1));
  await failure(client.users.list({ pageSize: 1 }).first());
  expect(ends().map(({ attempts, code }) => code ?? attempts)).toEqual([
    2,
    1,
    1,
    1,
    1,
    'input_validation',
    'input_validation',
  ]);
});

describe('190 writes that are stopped', () => {
  async function stopped(option) {
    const replies = [];
    const { client, calls, ends } = await watched((_, response) => void replies.push(response));
    const controller = new AbortController();
    const outcomes = new Map();
    const all = times(190, (n) => {
      const onEnd = ({ outcome }) => outcomes.set(`d${n}`, outcome);
      return client.devices
        .performAction(`d${n}`, RESTART, { ...option(controller.signal), onEnd })
        .catch((reason) => reason);
    });
    await until(() => replies.length === 16);
    controller.abort('stop');
    for (const response of replies) json(response, {});
    const results = await Promise.all(all);
    const having = (wanted) =>
      [...outcomes]
        .filter(([, outcome]) => outcome === wanted)
        .map(([device]) => device)
        .sort();
    return { results, having, ends: ends(), sent: calls.map(({ path }) => path.split('/')[3]).sort() };
  }

  test('by signal reject with its reason, and each tells whether it was sent', async () => {
    const { results, having, sent, ends } = await stopped((signal) => ({ signal }));
    expect(results).toEqual(times(190, () => 'stop'));
    expect([having('unknown'), having('not_applied').length]).toEqual([sent, 174]);
    expect(ends.map(({ code }) => code)).toEqual(times(190, () => 'aborted'));
  });

  test.each([
    ['alone', (stopSignal) => ({ stopSignal })],
    ['beside a signal', (stopSignal) => ({ stopSignal, signal: new AbortController().signal })],
  ])('by stopSignal %s leave nothing unknown', async (_, option) => {
    const { results, having, sent } = await stopped(option);
    expect([having('applied'), having('not_applied').length]).toEqual([sent, 174]);
    expect(results.filter((result) => result === 'stop')).toHaveLength(174);
  });
});

test('a write that is aborted between its request event and the wire is not_applied', async () => {
  const controller = new AbortController();
  const onEvent = ({ type, operation }) =>
    type === 'request' && operation !== 'auth.token' && queueMicrotask(() => controller.abort());
  const { client, calls } = await onSockets(() => ({}), { onEvent });
  const ends = [];
  await failure(client.users.delete('u1', { signal: controller.signal, onEnd: (end) => ends.push(end) }));
  expect([ends, calls]).toMatchObject([[{ code: 'aborted', outcome: 'not_applied' }], []]);
});

test('an aborted users.add tells who was added, and no event names them', async () => {
  const controller = new AbortController();
  const { client, events } = await watched((_, _response, n) =>
    n === 1 ? { users: [] } : controller.abort(),
  );
  const people = times(450, (n) => ({ email: `new${n}@acme.example` }));
  const ends = [];
  await failure(client.users.add(people, { signal: controller.signal, onEnd: (end) => ends.push(end) }));
  expect(ends).toMatchObject([
    {
      outcome: 'unknown',
      progress: {
        added: people.slice(0, 200),
        uncertain: people.slice(200, 400),
        notAdded: people.slice(400),
      },
    },
  ]);
  expect(JSON.stringify(events)).not.toContain('@');
});
