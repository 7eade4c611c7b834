import { expect, test } from 'vitest';
import { planCustomers } from 'workspace-security-sdk/msp';
import { ACME, apply, OPS, OWN_ADMIN, statuses, tenant } from './support.js';

const RESELLER_ADMIN = 'admin@channel-1.example';
const ONE = { domain: 'customer-1.example' };
const invitations = ({ changes }) =>
  changes.filter(({ action }) => action === 'invite_admin').map(({ domain, after }) => `${domain} ${after}`);

test('an admin of any channel above counts as present, with one note for each channel', async () => {
  const customers = [ONE, { domain: 'customer-5.example' }, { ...ACME, parent: 'channel-1' }];
  const baseline = { admins: [OWN_ADMIN.toUpperCase(), RESELLER_ADMIN] };
  const plan = await planCustomers(tenant().msp, { baseline, customers });
  expect(invitations(plan)).toEqual([`customer-1.example ${RESELLER_ADMIN}`]);
  expect(plan.warnings).toMatchObject([
    { workspaceId: 'msp', message: expect.stringContaining(OWN_ADMIN.toUpperCase()) },
    { workspaceId: 'channel-1', message: expect.stringContaining(RESELLER_ADMIN) },
  ]);
});

test('inviteInheritedAdmins invites them all the same, also from a saved plan', async () => {
  const { mock, msp } = tenant();
  const desired = { customers: [{ ...ONE, admins: [OWN_ADMIN] }] };
  const plan = await planCustomers(msp, desired, { inviteInheritedAdmins: true });
  expect(statuses(await apply(msp, JSON.stringify(plan)))).toEqual(['invite_admin done']);
  expect(mock.workspace('customer-1').admins.at(-1).email).toBe(OWN_ADMIN);
});

test('an earlier plan does not invite someone who inherits by now', async () => {
  const { msp, sent } = tenant();
  const plan = await planCustomers(msp, { customers: [{ domain: 'customer-5.example', admins: [OPS] }] });
  await msp.portalUsers.add({ email: OPS });
  expect(await apply(msp, plan)).toMatchObject({
    ok: true,
    results: [{ status: 'already_done' }],
  });
  expect(sent('portalUsers.add')).toHaveLength(1);
});

test('whoever the plan makes an admin of a channel is not invited below it too', async () => {
  const { msp } = tenant();
  const child = { ...ACME, domain: 'child.example', adminEmail: 'it@child.example', parent: ACME.domain };
  const customers = [
    ACME,
    { ...child, admins: [ACME.adminEmail] },
    { domain: 'channel-1.example' },
    { domain: 'customer-5.example' },
  ];
  const desired = { baseline: { admins: [OPS] }, customers };
  expect(invitations(await planCustomers(msp, desired))).toEqual([
    `acme.example ${OPS}`,
    `channel-1.example ${OPS}`,
  ]);

  const pilot = await planCustomers(msp, desired, { only: ['customer-5'] });
  expect([invitations(pilot), (await apply(msp, pilot)).ok]).toEqual([[], false]);
});

test('nobody is invited while the admins above cannot be read', async () => {
  const { mock, msp } = tenant();
  mock.inject({ operation: 'workspaces.get', workspace: 'msp', status: 403 });
  const plan = await planCustomers(msp, { customers: [{ ...ONE, admins: [OWN_ADMIN] }] });
  expect(plan).toMatchObject({ changes: [], errors: [ONE] });
});

test('a service that lists inherited admins among its own shows no drift', async () => {
  const { mock, msp } = tenant();
  mock.workspace('customer-1').admins.push({ id: 'inherited', email: OWN_ADMIN });
  expect((await planCustomers(msp, { customers: [{ ...ONE, admins: [] }] })).drift).toEqual([]);
});

test('a first admin from the MSP gives a warning, and no drift when the service leaves them out', async () => {
  const { msp, withDomain } = tenant();
  const desired = { customers: [{ ...ACME, adminEmail: OWN_ADMIN }] };
  const plan = await planCustomers(msp, desired);
  expect(plan.warnings).toMatchObject([
    { domain: ACME.domain, message: expect.stringContaining('adminEmail') },
  ]);
  expect((await apply(msp, plan)).ok).toBe(true);
  expect(withDomain(ACME.domain)[0].admins).toEqual([]);
  expect(await planCustomers(msp, desired)).toMatchObject({ changes: [], drift: [] });
});
