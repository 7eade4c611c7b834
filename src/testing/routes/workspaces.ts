import * as z from 'zod';
import {
  Address,
  invitation,
  paged,
  parse,
  Required,
  type RouteContext,
  refuse,
  route,
  sameAddress,
} from '../route.js';
import {
  blankWorkspace,
  type MockWorkspace,
  protectedDevices,
  protectedUserCount,
  subscriptionTypeAt,
  withAllowance,
} from '../state.js';

const Settings = z.object({
  companyName: Required.optional(),
  displayName: Required.optional(),
  notificationsLevel: z.enum(['none', 'parent', 'localAdmins', 'all']).default('all'),
  enableLimits: z.boolean().optional(),
  maxProtectedUsers: z.int().optional(),
  overCapacityAllowance: z.number().default(0),
  maxDevicesLimit: z.int().optional(),
});

const Creation = Settings.extend({
  ...invitation,
  companyName: Required,
  displayName: Required,
  type: z.enum(['regular', 'channel', 'child']),
  domain: Required,
  adminEmail: Address,
});

/** A full overwrite: whatever `settings` omits goes back to its default. */
function overwrite(workspace: MockWorkspace, settings: z.infer<typeof Settings>): void {
  const { maxProtectedUsers: users, maxDevicesLimit: devices, overCapacityAllowance } = settings;
  const limited = settings.enableLimits !== false && (users !== undefined || devices !== undefined);
  const mostDevices = users === undefined ? undefined : 3 * withAllowance(users, overCapacityAllowance);
  if (limited && devices !== undefined && devices > (mostDevices ?? devices)) {
    refuse(400, `maxDevicesLimit must be at most ${mostDevices}, three times the effective user limit`);
  }
  const inUse = protectedUserCount(workspace);
  const isLowered = users !== undefined && users !== workspace.maxProtectedUsers;
  if (limited && isLowered && inUse > 0 && users < inUse) {
    refuse(400, `maxProtectedUsers must be at least ${inUse}, the number of protected users`);
  }
  Object.assign(workspace, {
    companyName: settings.companyName ?? workspace.domain,
    displayName: settings.displayName ?? workspace.domain,
    notificationsLevel: settings.notificationsLevel,
    limited,
    overCapacityAllowance,
    maxProtectedUsers: limited ? users : undefined,
    maxDevicesLimit: limited ? (devices ?? mostDevices) : undefined,
  });
}

const isListed = ({ archivedAt }: MockWorkspace): boolean => archivedAt === undefined;

function show({ tree }: RouteContext, workspace: MockWorkspace): object {
  const { id, companyName, displayName, type, domain, notificationsLevel, limited, admins } = workspace;
  const { maxProtectedUsers, overCapacityAllowance, maxDevicesLimit } = workspace;
  return {
    id,
    companyName,
    displayName,
    type,
    domain,
    notificationsLevel,
    limited,
    maxProtectedUsers,
    overCapacityAllowance,
    maxDevicesLimit,
    parentWorkspaceId: workspace.parentId,
    children: tree
      .below(workspace, 'children')
      .filter(isListed)
      .map((child) => child.id),
    protectedDevices: protectedDevices(workspace).length,
    workspaceCreationTime: workspace.createdAt,
    workspaceCreationType: workspace.parentId ? 'distributorPortal' : 'direct',
    mainAdminEmail: admins[0]?.email,
    adminEmails: admins.map(({ email }) => email),
    pendingAdminEmails: admins.filter(({ pending }) => pending).map(({ email }) => email),
    lastAdminLoginTime: admins.findLast(({ pending }) => !pending)?.inviteSentOn,
  };
}

export const workspaceRoutes = {
  'workspaces.get': route('get', '/v1/workspaces', (context) => show(context, context.workspace)),

  'workspaces.search': route('get', '/v1/workspaces/search', (context) => {
    const found = context.tree.below(context.workspace, context.options.searchReach).filter(isListed);
    return paged(context.query, found, (workspace) => show(context, workspace));
  }),

  'workspaces.create': route(
    'post',
    '/v1/workspaces',
    (context) => {
      const { workspace: parent, random, now } = context;
      const { type, domain, adminEmail, ...settings } = parse(Creation, context.body);
      if (parent.type !== 'channel') refuse(400, 'Only a channel can own workspaces');
      const workspace = { ...blankWorkspace(random.id(), parent.id, now), type, domain };
      overwrite(workspace, settings);
      // The console does not add a first admin who is an admin above already. That the API does the same is a guess.
      const adminsAbove = context.tree.lineage(parent.id).flatMap(({ admins }) => admins);
      if (!adminsAbove.some(({ email }) => sameAddress(email, adminEmail)))
        workspace.admins.push({ id: random.id(), email: adminEmail, inviteSentOn: now, pending: true });
      context.tree.add(workspace);
      context.history.written(workspace, now);
      context.audit('workspaceCreated', workspace.id);
      context.announce('workspace-created', { workspaceId: workspace.id }, workspace);
      return show(context, workspace);
    },
    201,
  ),

  'workspaces.replace': route('patch', '/v1/workspaces', (context) => {
    const { workspace } = context;
    const before = JSON.stringify(show(context, workspace));
    overwrite(workspace, parse(Settings, context.body));
    const after = show(context, workspace);
    if (JSON.stringify(after) !== before) context.audit('workspaceUpdated', workspace.id);
    return after;
  }),

  'workspaces.archive': route(
    'put',
    '/v1/workspaces/archive',
    ({ workspace, tree, now, audit, announce }) => {
      if (subscriptionTypeAt(workspace, now) !== 'freeze')
        refuse(400, 'Only an inactive workspace can be archived; stop its subscription');
      if (tree.below(workspace, 'children').some(isListed))
        refuse(400, 'Archive the workspaces in this channel first');
      workspace.archivedAt = now;
      audit('workspaceArchived', workspace.id);
      announce('workspace-status-updated', { status: 'archived' });
      return {};
    },
  ),
};
