import { expect, test } from 'vitest';
import { envFor } from '../support/run-script.js';
import { json, onSockets } from '../support/setup.js';
import { command, tempFolder, tenant } from './support.js';

test("a GET goes to the customer's workspace with its query, is retried, and prints JSON", async () => {
  const { cli, mock } = await tenant();
  mock.inject({ operation: 'users.list', status: 503 });
  const { code, stdout } = await cli('api get v1/users?pageSize=10 --customer customer-2.example');
  expect([code, JSON.parse(stdout).items.length]).toEqual([0, 5]);
  expect(mock.requests.at(-1)).toMatchObject({ workspace: 'customer-2', query: { pageSize: '10' } });
});

test('--paginate prints the records of every page', async () => {
  const { cli } = await tenant({ customers: 1, usersPerCustomer: 1100 });
  const { stdout } = await cli('api GET /v1/users --customer customer-1 --paginate');
  expect(new Set(JSON.parse(stdout).map(({ id }) => id)).size).toBe(1100);
});

test('a write needs --apply, and is not sent again after a lost reply', async () => {
  const { cli, file, mock, writes } = await tenant();
  const body = { users: [{ email: 'joiner@acme.example' }] };
  const line = `api POST /v1/users --customer customer-1 --input ${file('body.json', `\uFEFF${JSON.stringify(body)}`)}`;
  expect([(await cli(line)).code, writes()]).toEqual([2, []]);
  mock.inject({ operation: 'users.add', network: 'reset', afterActing: true });
  expect((await cli(`${line} --apply`)).code).toBe(1);
  expect(writes()).toMatchObject([{ body }]);
});

test.each([
  'http://127.0.0.1:1/v1/users',
  '//127.0.0.1:1/v1/users',
  '\\\\127.0.0.1:1\\v1',
  '/v1/../../other',
])('%s is refused before any request', async (endpoint) => {
  const { cli, mock } = await tenant();
  expect([(await cli(`api GET ${endpoint}`)).code, mock.requests]).toEqual([2, []]);
});

test('a link in a reply stays whole, and a secret does not', async () => {
  const { cli, mock } = await tenant();
  const _links = { audit: 'https://service.example/v1/audit-logs/1' };
  mock.inject({ operation: 'tickets.summary', status: 200, body: { _links, clientSecret: 'hunter2' } });
  const { stdout } = await cli('api GET v1/tickets/summary');
  expect(JSON.parse(stdout)).toEqual({ _links, clientSecret: '[redacted]' });
});

test('a refusal is exit 1, with its status', async () => {
  const { cli } = await tenant();
  expect(await cli('api GET /v1/nothing')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('404'),
  });
});

test("a webhook's secrets are not printed, and a body without them is not sent", async () => {
  const { cli, file } = await tenant();
  const webhook = {
    name: 'SIEM',
    description: 'Events',
    url: 'https://siem.example/hunter1',
    secret: 'hunter2',
    headers: { 'X-Key': 'hunter3' },
    triggers: ['workspaceCreated.v1'],
    status: 'enabled',
    applyToAllDescendants: false,
  };
  const post = (text) => cli(`api POST /v1/settings/webhooks --apply --input ${file('hook.json', text)}`);
  const { stdout } = await post(JSON.stringify(webhook));
  expect(stdout).toContain('siem.example');
  expect(stdout).not.toContain('hunter');
  expect((await post(stdout)).code).toBe(2);
});

test('a query parameter may be repeated', async () => {
  const urls = [];
  const service = await onSockets((request, response) => {
    urls.push(request.url);
    json(response, {});
  });
  const env = envFor({
    baseUrl: service.client.baseUrl,
    clientId: 'id',
    clientSecret: 'secret',
    workspace: 'msp',
  });
  const { code } = await command(['api', 'GET', 'v1/things?type=a&type=b%20c', '--state-dir', tempFolder()], {
    env,
  });
  expect([code, urls]).toEqual([0, ['/v1/things?type=a&type=b%20c']]);
});

test('a token that marks the next page is printed, and any other is not', async () => {
  const { cli, mock } = await tenant();
  const places = { nextPageToken: 'p2', next_token: 'p3', continuationToken: 'p4' };
  mock.inject({ operation: 'tickets.summary', status: 200, body: { ...places, accessToken: 'hunter2' } });
  const { stdout } = await cli('api GET v1/tickets/summary');
  expect(JSON.parse(stdout)).toEqual({ ...places, accessToken: '[redacted]' });
});
