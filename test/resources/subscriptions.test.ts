import { describe, expect, test } from 'vitest';
import { failure, json, onMock, onSockets } from '../support/setup.js';

const ON = { enabled: true };

describe('update, on the mock', () => {
  function customerWith(bundles, ...ownModules) {
    const { mock, msp, sent } = onMock();
    const customer = mock.addWorkspace({ id: 'acme', bundles });
    for (const name of ownModules) customer.modules[name] = ON;
    const state = () => [
      customer.bundles,
      Object.keys(customer.modules).filter((name) => customer.modules[name].enabled),
    ];
    return { mock, sent, state, subscriptions: msp.forWorkspace('acme').subscriptions };
  }

  test('one module changes, and the bundles and other modules stay', async () => {
    const { subscriptions, state } = customerWith(['emailProtection'], 'edr');
    await subscriptions.update({ modules: { mdm: ON } });
    expect(state()).toEqual([['emailProtection'], ['edr', 'emailSecurity', 'mdm']]);
  });

  test('a new bundle brings its modules, and no module goes off unless it is named', async () => {
    const { subscriptions, state } = customerWith(['emailProtection'], 'mdm');
    const all = ['emailSecurity', 'network', 'secureWebGateway', 'mdm'];
    for (const bundles of [['sase'], ['emailProtection', 'sase'], ['emailProtection'], []]) {
      await subscriptions.update({ bundles });
      expect(state()).toEqual([bundles, all]);
    }
    await subscriptions.update({ modules: { network: { enabled: false } } });
    expect(state()[1]).toEqual(['emailSecurity', 'secureWebGateway', 'mdm']);
  });

  test('its reads are sent again after a fault, and its write is not', async () => {
    const { mock, subscriptions, sent } = customerWith([]);
    mock.inject({ operation: 'subscriptions.bundleInfo', status: 503 });
    mock.inject({ operation: 'subscriptions.replace', status: 503 });
    expect(await failure(subscriptions.update({ bundles: ['sase'] }))).toMatchObject({ outcome: 'unknown' });
    expect(sent('subscriptions.replace')).toHaveLength(1);
  });

  test('an unknown bundle changes nothing', async () => {
    const { subscriptions, sent } = customerWith(['sase']);
    expect(await failure(subscriptions.update({ bundles: ['sasee'] }))).toMatchObject({
      code: 'bad_request',
      outcome: 'not_applied',
    });
    expect(sent('subscriptions.replace')).toEqual([]);
  });
});

describe('update, where modules have another shape', () => {
  /** What is written. `needs` has each bundle's modules, and the service refuses to answer for none. */
  async function written(read, needs, changes) {
    const { client, calls } = await onSockets(({ method, body }, response) => {
      if (method !== 'POST') return read;
      if (body.bundles.length === 0) return json(response, {}, 400);
      return { modules: Object.assign({}, ...body.bundles.map((name) => needs[name])) };
    });
    await client.subscriptions.update(changes);
    return calls.at(-1).body;
  }

  test.each([
    [true, false],
    ['ENABLED', 'DISABLED'],
  ])('switches of %j and %j, with needs that list only what is on', async (on, off) => {
    const read = { bundles: ['A'], modules: { mail: on, extra: on, web: off, idle: off }, addons: ['dns'] };
    expect(await written(read, { A: { mail: on }, B: { web: on } }, { bundles: ['b'] })).toEqual({
      bundles: ['b'],
      modules: { mail: on, extra: on, web: on, idle: off },
      addons: ['dns'],
    });
  });

  test('what lies inside a module is kept', async () => {
    const modules = { web: { on: false, addons: { dns: 'enabled' }, lists: ['a'] } };
    const B = { web: { on: true, addons: { dns: 'disabled' }, lists: ['b'] } };
    expect((await written({ modules }, { B }, { bundles: ['b'] })).modules).toEqual({
      web: { on: true, addons: { dns: 'enabled' }, lists: ['a', 'b'] },
    });
    expect((await written({ modules }, {}, { modules: { web: { on: true } } })).modules).toEqual({
      web: { ...modules.web, on: true },
    });
  });

  test('a value that cannot be judged must be stated', async () => {
    const given = [{ modules: { web: 'GOLD' } }, { B: { web: 'SILVER' } }];
    expect(await failure(written(...given, { bundles: ['b'] }))).toMatchObject({
      outcome: 'not_applied',
      issues: [{ path: ['modules', 'web'] }],
    });
    const { modules } = await written(...given, { bundles: ['b'], modules: { web: 'GOLD' } });
    expect(modules).toEqual({ web: 'GOLD' });
  });
});
