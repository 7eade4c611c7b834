import { expect, test } from 'vitest';
import { findCustomer, reconcileUsage } from 'workspace-security-sdk/msp';
import { failure, onMock, onSockets } from '../../support/setup.js';

const CUSTOMERS = [
  ['harbor', 'Harbor Dental', 'harbor.example'],
  ['hyphen', 'Smith-Jones', 'a-b.example'],
  ['mueller', 'Müller GmbH', 'xn--mller-kva.example'],
  ['unicode', 'O’Brien, Inc.', 'café.example'],
  ['plus', 'A+ Care', 'www.care.example'],
  ['plain', 'A Care', 'care.example'],
  ['twin-1', 'Twin', 'twin-1.example'],
  ['twin-2', 'twin', 'twin-2.example'],
].map(([id, displayName, domain]) => ({ id, displayName, domain, type: 'child' }));

/** Unlike the mock, it names no parents, and answers for any Workspace header with the root. */
async function find(text) {
  const { client } = await onSockets(({ path }) =>
    path.endsWith('/search')
      ? { items: CUSTOMERS, totalElements: CUSTOMERS.length }
      : { id: 'acme', type: 'channel', displayName: 'Acme IT' },
  );
  return findCustomer(client, text);
}

const rows = CUSTOMERS.map(({ id, displayName, domain }) => ({
  workspaceId: id,
  name: displayName,
  domain,
  status: 'ok',
  protectedUsers: 1,
}));

test.each([
  ['workspaceId', ' harbor ', 'harbor'],
  ['name', 'HARBOR  dental', 'harbor'],
  ['name', 'Smith Jones', 'hyphen'],
  ['name', 'Mu\u0308ller GmbH', 'mueller'],
  ['name', "O'Brien Inc", 'unicode'],
  ['name', 'A+ Care', 'plus'],
  ['name', 'A Care', 'plain'],
  ['domain', 'https://WWW.Harbor.example/', 'harbor'],
  ['domain', '@harbor.example', 'harbor'],
  ['domain', 'Müller.example.', 'mueller'],
  ['domain', 'xn--caf-dma.example', 'unicode'],
  ['domain', 'www.care.example', 'plus'],
  ['domain', 'care.example', 'plain'],
])('the %s %j is %s, in an invoice too', async (key, text, id) => {
  expect((await find(text)).id).toBe(id);
  const matched = reconcileUsage(rows, [{ [key]: text, seats: 1 }]).filter(({ matchedBy }) => matchedBy);
  expect(matched).toMatchObject([{ workspaceId: id, matchedBy: key }]);
});

test.each([
  ['Harbor', ['harbor']],
  ['Dental', ['harbor']],
  ['Harbour Dentl', ['harbor']],
  ['Harbor Dental Ltd', ['harbor']],
  ['Muller GmbH', ['mueller']],
  ['a.b.example', ['hyphen']],
  ['Twin', ['twin-1', 'twin-2']],
  ['A/Care', ['plus', 'plain']],
  ['Zeppelin', []],
  ['?', []],
])('%j is refused, and the error names %j first', async (text, ids) => {
  const { code, message } = await failure(find(text));
  const named = [...message.matchAll(/\((.+?)\)/g)].map(([, id]) => id);
  expect([code, named.slice(0, ids.length || undefined)]).toEqual(['input_validation', ids]);
});

test('an id costs one request for each level, and no search', async () => {
  const { msp, sent } = onMock({ customers: 10 });
  expect((await findCustomer(msp, 'customer-10')).id).toBe('customer-10');
  expect(sent('workspaces.get').map(({ workspace }) => workspace)).toEqual([
    'customer-10',
    'channel-2',
    'channel-1',
  ]);
  expect(sent('workspaces.search')).toEqual([]);
});

test.each(['customer-1', 'msp'])('%s is outside the tree, though the credentials reach it', async (id) => {
  const channel = onMock({ customers: 10 }).msp.forWorkspace('channel-1');
  expect(await failure(findCustomer(channel, id))).toMatchObject({ code: 'input_validation' });
});

test('a customer whose own record is refused is found in its channel', async () => {
  const { msp, mock } = onMock();
  mock.inject({ workspace: 'customer-1', status: 403, times: 99 });
  expect((await findCustomer(msp, 'customer-1')).id).toBe('customer-1');
});

test('no name is taken while a channel cannot be searched', async () => {
  const { msp, mock } = onMock();
  mock.inject({ workspace: 'channel-1', status: 403, times: 99 });
  expect(await failure(findCustomer(msp, 'Harbor Dental'))).toMatchObject({
    code: 'permission_denied',
    workspace: 'channel-1',
  });
  expect((await findCustomer(msp, 'customer-1')).displayName).toBe('Harbor Dental');
});
