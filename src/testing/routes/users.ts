import * as z from 'zod';
import { Address, byId, contains, paged, parse, refuse, route, sameAddress } from '../route.js';
import { type MockUser, type MockWorkspace, protectedUserCount, withAllowance } from '../state.js';

const Addition = z.object({
  users: z
    .array(z.object({ email: Address, name: z.string().optional() }))
    .min(1)
    .max(200),
});
const Update = z.object({ email: Address, protectedUser: z.boolean() });

const show = ({ id, email, name, protectedUser }: MockUser): object => ({ id, email, name, protectedUser });

function assertSeats(workspace: MockWorkspace, wanted: number): void {
  if (!workspace.limited || workspace.maxProtectedUsers === undefined || wanted === 0) return;
  const seats = withAllowance(workspace.maxProtectedUsers, workspace.overCapacityAllowance);
  if (protectedUserCount(workspace) + wanted > seats)
    refuse(400, `This workspace may protect at most ${seats} users`);
}

export const userRoutes = {
  'users.list': route('get', '/v1/users', ({ workspace: { users }, query }) => {
    const found = users.filter(
      ({ email, name }) => contains(email, query['email']) && contains(name, query['name']),
    );
    return paged(query, found, show);
  }),

  'users.get': route('get', '/v1/users/:id', ({ workspace, id }) => show(byId(workspace.users, id))),

  'users.add': route('post', '/v1/users', ({ workspace, body, random, audit, announce }) => {
    const { users } = parse(Addition, body);
    const addresses = new Set(users.map(({ email }) => email.toLowerCase()));
    if (addresses.size < users.length) refuse(400, 'users must be unique');
    const existing = workspace.users.filter(({ email }) => addresses.has(email.toLowerCase()));
    assertSeats(workspace, users.length - existing.filter((user) => user.protectedUser).length);

    const added = users.map(({ email, name }) => {
      const known = existing.find((user) => sameAddress(user.email, email));
      const user = known ?? { id: random.id(), email, name, protectedUser: true };
      if (!known) workspace.users.push(user);
      user.protectedUser = true;
      audit('userProtected', user.email);
      return show(user);
    });
    announce('protected-users-added', { users: added });
    return { users: added };
  }),

  'users.update': route('put', '/v1/users', ({ workspace, body, audit, announce }) => {
    const { email, protectedUser } = parse(Update, body);
    const user =
      workspace.users.find((each) => sameAddress(each.email, email)) ?? refuse(404, 'No user has this email');
    if (user.protectedUser === protectedUser || (user.protectedByGroup && !protectedUser)) return show(user);
    assertSeats(workspace, Number(protectedUser));
    user.protectedUser = protectedUser;
    audit(protectedUser ? 'userProtected' : 'userUnprotected', user.email);
    announce('protected-users-updated', { users: [show(user)] });
    return show(user);
  }),

  'users.delete': route('delete', '/v1/users/:id', ({ workspace, id, audit, announce }) => {
    const user = byId(workspace.users, id);
    workspace.users.splice(workspace.users.indexOf(user), 1);
    audit('userDeleted', user.email);
    announce('protected-users-deleted', { users: [show(user)] });
  }),
};
