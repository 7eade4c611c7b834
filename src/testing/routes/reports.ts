import { paged, refuse, route, wholeNumber } from '../route.js';
import { DEVICE_MODULES, type MockSnapshot, type MockWorkspace, TRIAL_MS } from '../state.js';

const NO_DEVICES = { windowsCount: 0, macOsCount: 0, androidCount: 0, iosCount: 0 };

function show([workspace, snapshot]: [MockWorkspace, MockSnapshot]): object {
  const { time, subscriptionType, protectedUsers, protectableUsers, devices, bundles, modules } = snapshot;
  const devicesWith = (name: string): object =>
    snapshot.deviceModules?.[name] ?? (modules.includes(name) ? devices : NO_DEVICES);
  return {
    workspaceId: workspace.id,
    parentWorkspaceId: workspace.parentId,
    workspaceType: workspace.type,
    time,
    subscriptionType,
    bundles,
    modules,
    trialStartDate: workspace.trialStartedAt,
    trialEndDate: workspace.trialStartedAt && workspace.trialStartedAt + TRIAL_MS,
    connectedCloudApplications: [],
    addons: snapshot.addons ?? [],
    users: { protectedUsers, protectableUsers },
    devices: { protectedDevicesStats: devices },
    atcEnabledStats: { windowsCount: 0 },
    demoModeEnabled: workspace.demo,
    moduleStatistics: {
      deviceModules: Object.fromEntries(DEVICE_MODULES.map((name) => [name, devicesWith(name)])),
      mdmModules: { active: devicesWith('mdm'), disenrolled: NO_DEVICES, inactive: NO_DEVICES },
    },
  };
}

export const reportRoutes = {
  'usage.list': route('get', '/v1/usage', ({ workspace, tree, history, options, query, now }) => {
    const start = wholeNumber(query, 'start');
    const end = wholeNumber(query, 'end');
    if (start > end) refuse(400, 'start must not be after end');
    const key = `${workspace.id} ${start} ${end}`;
    const listing =
      (wholeNumber(query, 'page', 0) > 0 && history.listings.get(key)) ||
      [workspace, ...tree.below(workspace, options.usageReach)].flatMap((each) =>
        history
          .snapshots(each, now)
          .filter(({ time }) => time >= start && time <= end)
          .map((snapshot): [MockWorkspace, MockSnapshot] => [each, snapshot]),
      );
    history.listings.set(key, listing);
    return paged(query, listing, show);
  }),

  'auditLogs.search': route('get', '/v1/audit-logs/search', ({ workspace: { auditLog }, options, query }) =>
    paged(
      query,
      options.auditOrder === 'oldest-first' ? auditLog : auditLog.toReversed(),
      (record) => record,
    ),
  ),
};
