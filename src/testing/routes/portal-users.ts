import * as z from 'zod';
import { Address, byId, contains, invitation, paged, parse, refuse, route, sameAddress } from '../route.js';
import type { MockAdmin } from '../state.js';

const Invitation = z.object({
  ...invitation,
  firstName: z.string().optional(),
  lastName: z.string().optional(),
  email: Address,
});

const userStatus = ({ pending }: MockAdmin): string => (pending ? 'pending' : 'active');

// The inside of the four objects is not documented, so they are empty rather than made up.
const show = ({ pending: _, ...admin }: MockAdmin): object => ({
  ...admin,
  mfaConfig: 'none',
  status: {},
  role: {},
  monitoredScopes: {},
  emailProxyMonitoredScopes: {},
});

export const portalUserRoutes = {
  'portalUsers.list': route('get', '/v1/portal-users', ({ workspace, query }) => {
    const found = workspace.admins.filter(({ email }) => contains(email, query['email']));
    return paged(query, found, show);
  }),

  'portalUsers.get': route('get', '/v1/portal-users/:id', ({ workspace, id }) => {
    const admin = byId(workspace.admins, id);
    return { portalUser: show(admin), userStatus: userStatus(admin) };
  }),

  'portalUsers.add': route('post', '/v1/portal-users', ({ workspace, body, random, now, audit }) => {
    const { firstName, lastName, email } = parse(Invitation, body);
    if (workspace.admins.some((admin) => sameAddress(admin.email, email)))
      refuse(400, 'An admin already has this email');
    const admin = { id: random.id(), firstName, lastName, email, inviteSentOn: now, pending: true };
    workspace.admins.push(admin);
    audit('adminInvited', email);
    return { id: admin.id, userStatus: userStatus(admin) };
  }),
};
