// The main job through every entry point. It is CommonJS so that every format and runtime can load it.

function expectEqual(what, actual, expected) {
  if (JSON.stringify(actual) !== JSON.stringify(expected))
    throw new Error(`${what}: got ${JSON.stringify(actual)}`);
}

/** `connection` leads to a mock that `prepare` has set up. */
exports.job = async ({ sdk, msp, webhooks, diagnostics }, connection) => {
  const events = [];
  const client = new sdk.SecurityApiClient({ ...connection, onEvent: ({ type }) => events.push(type) });
  const count = (type) => events.filter((each) => each === type).length;

  const { succeeded, failed } = await msp.mapWorkspaces(
    client,
    async (customer) => (await customer.users.list().toArray()).length,
  );
  expectEqual(
    'failures',
    failed.map(({ error }) => String(error)),
    [],
  );
  expectEqual(
    'users',
    succeeded.map(({ value }) => value),
    [1100, 1100],
  );
  expectEqual('tokens and pauses', [count('token_refresh'), count('rate_limit_pause')], [1, 1]);

  const { rows } = await msp.usageReport(client, { month: '2026-11', timeZone: 'Europe/Berlin' });
  expectEqual('CSV lines', msp.toCsv(rows).trim().split('\r\n').length, 3);
  const windows1252 = Uint8Array.from('Name,Email\n\x8a\xe9,a@b.example', (character) =>
    character.charCodeAt(0),
  );
  expectEqual('roster', msp.parseRoster(windows1252).users, [{ email: 'a@b.example', name: 'Šé' }]);

  const handler = webhooks.createWebhookHandler({
    secret: 'hook-secret',
    on: ({ type }) => events.push(type),
  });
  const delivery = await webhooks.signWebhook({ secret: 'hook-secret', type: 'workspace-created' });
  const { status } = await handler(new Request('http://localhost/', { method: 'POST', ...delivery }));
  expectEqual('webhook', [status, count('workspace-created')], [200, 1]);

  expectEqual('contract', (await diagnostics.checkContract(client)).ok, true);

  const caught = (promise) => promise.catch((error) => error);
  const errors = [
    [await caught(client.forWorkspace('outsider').workspaces.get()), sdk.PermissionDeniedError],
    [await caught(msp.usageReport(client, { month: 'May' })), sdk.InputValidationError],
    [await caught(webhooks.verifyWebhook({ ...delivery, secret: '' })), sdk.ConfigurationError],
    [
      await caught(webhooks.verifyWebhook({ ...delivery, secret: 'other' })),
      webhooks.WebhookVerificationError,
    ],
  ];
  for (const [error, type] of errors) {
    const answers = [type, sdk.SecurityApiError, sdk.TimeoutError].map((each) => error instanceof each);
    expectEqual(`instanceof for ${error}`, answers, [true, true, false]);
  }
  return errors.map(([error]) => error);
};

exports.prepare = ({ createMockApi }) => {
  const mock = createMockApi({ customers: 2, channels: 0, usersPerCustomer: 1100, now: '2026-12-05' });
  mock.inject({
    operation: 'users.list',
    skip: 2,
    status: 429,
    headers: { 'X-Rate-Limit-Retry-After-Seconds': '0.2' },
  });
  return mock;
};
