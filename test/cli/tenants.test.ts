import { expect, test } from 'vitest';
import { naming } from '../support/naming.js';
import { envText, tenant } from './support.js';

async function twoTenants() {
  const [us, de] = [await tenant({ customers: 1 }), await tenant({ customers: 2 })];
  us.mock.workspace('customer-1').domain = 'only-us.example';
  const both = `-e ${us.file('us.env', envText(us.env))} -e ${us.file('de.env', envText(de.env))}`;
  return { us, de, json: (line) => us.json(`${line} ${both}`), cli: (line) => us.cli(`${line} ${both}`) };
}

const owners = ({ records }) =>
  [...new Set(records.map(({ tenant, workspaceId }) => `${tenant} ${workspaceId}`))].sort();

test.each(['customers', 'list devices --all', 'find device', 'report'])(
  '%s covers every tenant',
  async (line) => {
    const { json } = await twoTenants();
    const result = await json(line);
    expect([result.code, owners(result)]).toEqual([0, ['de customer-1', 'de customer-2', 'us customer-1']]);
  },
);

test("one tenant's failure is named, and stops no other", async () => {
  const { json, us } = await twoTenants();
  us.mock.inject({ operation: 'auth.token', status: 401, times: Number.POSITIVE_INFINITY });
  const result = await json('list users --all');
  expect([result.code, owners(result)]).toEqual([1, ['de customer-1', 'de customer-2']]);
  expect(result.stderr).toMatch(/^us: /);
});

test.each([
  ['list users --customer customer-2', ['de customer-2']],
  ['report --customer only-us.example', ['us customer-1']],
  ['list users --customer only-us.example,customer-2', ['de customer-2', 'us customer-1']],
])('%s needs each customer in only one tenant', async (line, expected) => {
  const { json } = await twoTenants();
  const result = await json(line);
  expect([result.code, owners(result)]).toEqual([0, expected]);
});

test('a customer that no tenant has is a wrong call', async () => {
  const { cli } = await twoTenants();
  expect(await cli('list users --customer customer-2 --customer nobody')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nobody'),
  });
});

test.each(['devices malwareScan start --all', 'api POST /v1/users --apply', 'export tickets'])(
  '%s takes one tenant',
  async (line) => {
    const { cli, us, de } = await twoTenants();
    expect([(await cli(line)).code, us.mock.requests, de.mock.requests]).toEqual([2, [], []]);
  },
);

test('one tenant under two names is refused', async () => {
  const { cli, file, env } = await tenant();
  const [first, second] = ['a.env', 'b.env'].map((name) => file(name, envText(env)));
  expect((await cli(`customers -e ${first} -e ${second}`)).code).toBe(2);
});

test('whoami names the workspace and the state after a real call, and no secret', async () => {
  const { cli, env, folder, mock } = await tenant();
  const { code, stdout } = await cli('whoami');
  expect([code, stdout.includes(env.SECURITY_API_CLIENT_SECRET)]).toEqual([0, false]);
  expect(stdout).toMatch(naming(`msp ${env.SECURITY_API_BASE_URL} ${folder}`));
  mock.inject({ status: 403 });
  expect((await cli('whoami')).code).toBe(1);
});
