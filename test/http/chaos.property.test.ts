import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { SecurityApiClient, SecurityApiError } from 'workspace-security-sdk';
import { createMockApi } from 'workspace-security-sdk/testing';
import { seedOr } from '../support/seed.js';
import { RESTART, times } from '../support/setup.js';

const CALLS = 1500;

const FAULTS = [
  { network: 'reset' },
  { network: 'reset', afterActing: true },
  { status: 503 },
  { status: 500, afterActing: true },
  { status: 429, headers: { 'X-Rate-Limit-Retry-After-Seconds': '0.005', 'X-Rate-Limit-Limit': '100' } },
  { network: 'cut' },
];

/** Each gives a call, and how many times the service's state shows it. Call `n` touches only its own records. */
const KINDS = [
  ({ id }) => ({
    send: async (client, options) => expect((await client.workspaces.get(options)).id).toBe(id),
  }),
  ({ users }) => ({
    send: async (client, options) =>
      expect(await client.users.list({ name: 'User' }, options).first()).toMatchObject({ id: users[0].id }),
  }),
  ({ devices }, n) => ({
    send: (client, options) => client.devices.performAction(devices[n].enrollmentCode, RESTART, options),
    applied: () => devices[n].actions.length,
  }),
  ({ tickets }, n) => ({
    send: (client, options) =>
      client.tickets.performAction(tickets[n].id, { eventAction: 'markAsProcessed' }, options),
    applied: () => tickets[n].actions.length,
  }),
  ({ auditLog }, n) => ({
    send: (client, options) => client.users.add([{ email: `new${n}@acme.example` }], options),
    applied: () => auditLog.filter(({ subject }) => subject === `new${n}@acme.example`).length,
  }),
  ({ users, auditLog }, n) => ({
    send: (client, options) => client.users.update({ email: users[n].email, protectedUser: false }, options),
    applied: () =>
      auditLog.filter(({ subType, subject }) => subType === 'userUnprotected' && subject === users[n].email)
        .length,
  }),
];

test('1,500 calls over 50 workspaces, with a fifth of the attempts failing, each report what happened', async () => {
  const mock = createMockApi({
    customers: 50,
    usersPerCustomer: 30,
    devicesPerCustomer: 30,
    ticketsPerCustomer: 30,
    usageDays: 0,
    retryDelayMs: 1,
  });
  for (const { tickets } of mock.workspaces.values())
    for (const ticket of tickets) ticket.processedTime = undefined;
  const server = await mock.listen();
  onTestFinished(server.close);

  // The dice belong to a call and its attempt, so the faults do not depend on scheduling.
  const dice = fc.sample(fc.noBias(fc.nat(9999)), { seed: seedOr(20261225), numRuns: CALLS * 9 });
  const attempts = times(CALLS, () => 0);
  let roll = 0;
  const rollFor = ({ query }) => {
    roll = dice[Number(query.call) * 9 + 1 + (attempts[query.call]++ % 8)];
    if (roll >= 9900) mock.revokeTokens();
    return false;
  };
  mock.inject({ when: rollFor, status: 500 });
  for (const [index, fault] of FAULTS.entries()) {
    mock.inject({
      ...fault,
      times: Number.POSITIVE_INFINITY,
      when: () => roll < 2000 && roll % FAULTS.length === index,
    });
  }

  const msp = new SecurityApiClient(server.clientOptions);
  const calls = times(CALLS, (call) => {
    const workspace = mock.workspace(`customer-${(call % 50) + 1}`);
    const { send, applied } = KINDS[dice[call * 9] % KINDS.length](workspace, Math.floor(call / 50));
    return { workspace, applied, result: send(msp.forWorkspace(workspace.id), { query: { call } }) };
  });
  const results = await Promise.allSettled(calls.map(({ result }) => result));

  const ALLOWED = { succeeded: [1], applied: [1], not_applied: [0], unknown: [0, 1] };
  const reported = new Set();
  for (const [call, { status, reason }] of results.entries()) {
    if (status === 'rejected') expect(reason).toBeInstanceOf(SecurityApiError);
    const { applied } = calls[call];
    if (!applied) continue;
    const outcome = status === 'fulfilled' ? 'succeeded' : reason.outcome;
    expect(ALLOWED[outcome], `call ${call} reported ${outcome}`).toContain(applied());
    reported.add(`${outcome} ${applied()}`);
  }

  const sent = mock.requests.filter(({ operation }) => operation !== 'auth.token');
  expect(sent.filter(({ query, workspace }) => workspace !== calls[query.call].workspace.id)).toEqual([]);
  // The run met what it set out to meet, and most calls came through it.
  expect([...reported]).toEqual(
    expect.arrayContaining(['succeeded 1', 'applied 1', 'unknown 0', 'unknown 1']),
  );
  expect(sent.filter(({ status }) => status === 401).length).toBeGreaterThan(10);
  expect(sent.filter(({ status }) => status !== 200).length / sent.length).toBeGreaterThan(0.16);
  expect(results.filter(({ status }) => status === 'fulfilled').length).toBeGreaterThan(CALLS * 0.88);
});
