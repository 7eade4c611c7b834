import { expect, onTestFinished, test, vi } from 'vitest';
import { ConfigurationError, SecurityApiClient } from 'workspace-security-sdk';
import { naming } from '../support/naming.js';
import { onMock } from '../support/setup.js';

const GOOD = { region: 'us', clientId: 'id', clientSecret: 'hunter2' };
const at = (baseUrl) => ({ region: undefined, baseUrl });

test.each([
  [{ region: undefined }, 'region us ca de baseUrl'],
  [{ baseUrl: 'https://gateway.example' }, 'region baseUrl both'],
  [{ region: 'eu' }, 'region us ca de'],
  [{ clientSecret: '' }, 'clientSecret empty'],
  [{ clientSecret: undefined }, 'clientSecret'],
  [{ clientId: ' ' }, 'clientId empty'],
  [{ accessToken: 't' }, 'accessToken clientId clientSecret both'],
  [{ timeout: 5 }, 'timeout'],
  [{ timeoutMs: Number.NaN }, 'timeoutMs number NaN'],
  [{ timeoutMs: 2 ** 31 }, 'timeoutMs'],
  [{ maxRetries: -1 }, 'maxRetries 0'],
  [{ maxConcurrency: 0 }, 'maxConcurrency 1'],
  [{ readOnly: 'false' }, 'readOnly boolean'],
  [{ responseValidation: 'off' }, 'responseValidation throw warn'],
  [{ tokenStore: {} }, 'tokenStore get set delete'],
  [{ fetch: {} }, 'fetch function'],
  [{ workspace: 'a\nb' }, 'workspace ASCII'],
  [at('http://gateway.example'), 'baseUrl https'],
  [at('http://127.0.0.1.gateway.example'), 'baseUrl https'],
  [at('gateway.example'), 'baseUrl URL'],
  [at('https://me:hunter2@gateway.example'), 'baseUrl user'],
])('%j is refused by name', (changes, facts) => {
  const build = () => new SecurityApiClient({ ...GOOD, ...changes });
  expect(build).toThrow(ConfigurationError);
  expect(build).toThrow(naming(facts));
  expect(build).not.toThrow('hunter2');
});

test.each(['http://localhost:1', 'http://127.0.0.1:1/api/', 'http://[::1]:1'])('%s is loopback', (url) => {
  expect(new SecurityApiClient({ ...GOOD, ...at(url), workspace: 'w' }).workspace).toBe('w');
});

test.each(['', ' a', 'a\r\nb: c', 'é', undefined])('forWorkspace refuses %j', (id) => {
  expect(() => new SecurityApiClient(GOOD).forWorkspace(id)).toThrow('forWorkspace');
});

test('a client from forWorkspace leaves its parent as it was', () => {
  const { msp, client } = onMock();
  expect([msp.workspace, client.workspace]).toEqual(['msp', 'customer-1']);
  expect(() => Object.assign(client, { workspace: 'other' })).toThrow(TypeError);
});

test('fromEnv forgives spaces, letter case and empty variables', async () => {
  const { mock } = onMock();
  const { clientId, clientSecret } = mock.clientOptions;
  const env = {
    REGION: ' DE\n',
    BASE_URL: '',
    CLIENT_ID: ` ${clientId}`,
    CLIENT_SECRET: `${clientSecret}\r`,
    WORKSPACE: 'customer-2 ',
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(`SECURITY_API_${name}`, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const fetch = vi.fn(mock.fetch);
  expect((await SecurityApiClient.fromEnv({ fetch }).workspaces.get()).id).toBe('customer-2');
  expect(fetch.mock.calls[0][0]).toBe('https://api.secure-eu.coro.net/oauth/token');

  await SecurityApiClient.fromEnv({ fetch, baseUrl: 'https://gateway.example' }).workspaces.get();
  expect(fetch.mock.lastCall[0]).toBe('https://gateway.example/v1/workspaces');
});

test('fromEnv names the variable to set', () => {
  expect(() => SecurityApiClient.fromEnv({}, {})).toThrow('SECURITY_API_REGION');
  expect(() =>
    SecurityApiClient.fromEnv({}, { SECURITY_API_REGION: 'us', SECURITY_API_CLIENT_ID: 'id' }),
  ).toThrow('SECURITY_API_CLIENT_SECRET');
});
