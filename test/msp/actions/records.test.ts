import { expect, test } from 'vitest';
import { SecurityApiClient } from 'workspace-security-sdk';
import {
  actOnDevices,
  actOnTickets,
  actOnUsers,
  applyUserSync,
  listDevices,
  listTickets,
  listUsers,
  planUserSync,
} from 'workspace-security-sdk/msp';
import { failure, RESTART } from '../../support/setup.js';
import { fleet, statuses } from './support.js';

const email = 'kim@acme.example';

test.each([
  ['unprotect', 'protect'],
  ['remove', 'add'],
])('while the list lags behind %s, %s is still sent', async (first, second) => {
  const { mock, store } = fleet({ usersPerCustomer: 0 });
  mock.addUser('customer-1', { email, protectedUser: true });
  const replies = new Map();
  async function fetch(url, init) {
    if (init.method !== 'GET') return mock.clientOptions.fetch(url, init);
    const key = `${new Headers(init.headers).get('workspace')} ${url}`;
    if (!replies.has(key)) replies.set(key, await (await mock.clientOptions.fetch(url, init)).json());
    return Response.json(replies.get(key));
  }
  const msp = new SecurityApiClient({ ...mock.clientOptions, fetch });
  const act = async (action) =>
    statuses(await actOnUsers(msp, listUsers(msp), action, { store, settleMs: 0 }));
  expect([await act(first), await act(second)]).toEqual([['unconfirmed'], ['done']]);
  expect(mock.workspace('customer-1').users).toMatchObject([{ email, protectedUser: true }]);
});

test('a ticket that stays open after a 200 is not done, and one whose reply was lost is', async () => {
  const { mock, msp, store } = fleet({ ticketsPerCustomer: 0 });
  const [ignored, lost] = [mock.addTicket('customer-1'), mock.addTicket('customer-1')];
  const answer = ({ id }, reply) =>
    mock.inject({ operation: 'tickets.performAction', when: ({ path }) => path.includes(id), ...reply });
  answer(ignored, { status: 200, body: { ticketActionsStatus: {} } });
  answer(lost, { status: 500, afterActing: true });
  const { ok, results } = await actOnTickets(msp, listTickets(msp), 'close', { store, settleMs: 0 });
  const byId = Object.fromEntries(results.map(({ record, status }) => [record.id, status]));
  expect([ok, byId]).toEqual([false, { [ignored.id]: 'unconfirmed', [lost.id]: 'done' }]);
});

test('a named job does not do again what was since changed in the console', async () => {
  const { mock, msp, store } = fleet();
  const user = mock.addUser('customer-1', { email, protectedUser: true });
  const act = () =>
    actOnUsers(msp, listUsers(msp, { email }), 'unprotect', { store, job: 'leavers', settleMs: 0 });
  await act();
  user.protectedUser = true;
  expect([statuses(await act()), user.protectedUser]).toEqual([['refused'], true]);
});

test('with wrong credentials an action is not ok', async () => {
  const { mock, store } = fleet();
  const msp = new SecurityApiClient({ ...mock.clientOptions, clientSecret: 'not-the-secret' });
  expect(await actOnDevices(msp, listDevices(msp), RESTART, { store })).toMatchObject({
    ok: false,
    error: { code: 'authentication' },
  });
});

const joiner = (address) => [{ workspace: { id: 'customer-1' }, record: { email: address } }];

test.each([
  ['store must be a store', (msp) => actOnDevices(msp, listDevices(msp), RESTART, {})],
  [
    'cannot be used with again',
    (msp, store) => actOnDevices(msp, [], RESTART, { store, resume: true, again: true }),
  ],
  ['value', (msp, store) => actOnDevices(msp, listDevices(msp), { ...RESTART, value: 'reboot' }, { store })],
  ['await it first', (msp, store) => actOnDevices(msp, Promise.resolve([]), RESTART, { store })],
  ['workspace', (msp, store) => actOnDevices(msp, [{ enrollmentCode: 'd1' }], RESTART, { store })],
  ["must be 'close'", (msp, store) => actOnTickets(msp, listTickets(msp), 'clsoe', { store })],
  ['complete address', (msp, store) => actOnUsers(msp, joiner('kim'), 'add', { store })],
])('a wrong call is refused with "%s", and sends nothing', async (text, call) => {
  const { msp, store, counts } = fleet();
  expect([(await failure(call(msp, store))).message, counts()]).toEqual([
    expect.stringContaining(text),
    [0, 0, 0],
  ]);
});

test('what holds is judged by the service, and not by a record that was listed earlier', async () => {
  const { mock, msp, store } = fleet();
  const user = mock.addUser('customer-1', { email, protectedUser: false });
  const listed = await listUsers(msp, { email }).toArray();
  user.protectedUser = true;
  const report = await actOnUsers(msp, listed, 'unprotect', { store });
  expect([statuses(report), user.protectedUser]).toEqual([['done'], false]);
});

test('with no store, a confirm that throws still stops a job', async () => {
  const { mock, msp } = fleet({ usersPerCustomer: 0 });
  const customer = msp.forWorkspace('customer-1');
  const plan = await planUserSync(customer, [{ email }]);
  const confirm = () => Promise.reject(new Error('no'));
  const { message } = await failure(applyUserSync(customer, plan, { confirm }));
  expect([message, mock.workspace('customer-1').users]).toEqual(['no', []]);
});
