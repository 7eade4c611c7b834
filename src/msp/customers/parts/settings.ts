import type { Workspace } from '../../../index.js';
import { type Limits, tooManyDevices } from '../../../schema/limits.js';
import { isChannel } from '../../../schema/workspace-type.js';
import type { ChangeOf } from '../customer-plan.js';
import { hasLimit } from '../desired-state.js';
import { formatValue } from '../format-plan.js';
import { changedSince, type Live, type Planning, type Write } from './part.js';

type Change = ChangeOf<'update_settings'>;
type Name = keyof Change['after'];

const LIMITS: Name[] = ['enableLimits', 'maxProtectedUsers', 'maxDevicesLimit', 'overCapacityAllowance'];
const EVERY_SETTING: Name[] = ['companyName', 'displayName', 'notificationsLevel', ...LIMITS];

/** `undefined` is a setting that the service did not send. */
function settingsOf(workspace: Partial<Workspace>): Record<Name, Change['before'][string] | undefined> {
  // A limit that is switched off may keep its last number.
  const { maxProtectedUsers = null, maxDevicesLimit = null } = workspace.limited === false ? {} : workspace;
  return {
    companyName: workspace.companyName ?? undefined,
    displayName: workspace.displayName ?? undefined,
    notificationsLevel: workspace.notificationsLevel ?? undefined,
    enableLimits: workspace.limited ?? (maxProtectedUsers ?? maxDevicesLimit) !== null,
    maxProtectedUsers,
    maxDevicesLimit,
    overCapacityAllowance: workspace.overCapacityAllowance ?? 0,
  };
}

export async function planSettings({ ref, wanted, live, changes, note }: Planning): Promise<void> {
  // A create sends the other settings. It calls the allowance a percentage, so the limits follow in an update.
  const stated = (live ? EVERY_SETTING : LIMITS).filter((name) => wanted[name] !== undefined);
  if (stated.length === 0) return;
  const current = settingsOf((await live?.workspace()) ?? {});
  for (const name of stated)
    if (current[name] === undefined)
      note('unknown', `The service did not send ${name}. Check it in the console.`);
  const differing = stated.filter((name) => current[name] !== undefined && current[name] !== wanted[name]);
  if (differing.length === 0) return;

  const before = Object.fromEntries(differing.map((name) => [name, current[name] ?? null]));
  const after: Change['after'] = Object.fromEntries(differing.map((name) => [name, wanted[name]]));
  if (after.enableLimits && !hasLimit(after))
    throw new Error('enableLimits is true, but no limit is stated. State maxProtectedUsers.');
  // An update keeps the device limit, which a lower user limit may no longer allow.
  const limits: Limits = Object.fromEntries(
    LIMITS.map((name) => [name, after[name] ?? current[name] ?? undefined]),
  );
  const issue = tooManyDevices(hasLimit(after) ? { ...limits, enableLimits: true } : limits);
  if (issue) throw new Error(`maxDevicesLimit ${issue.message}. State a maxDevicesLimit that fits.`);
  changes.push({ action: 'update_settings', ...ref, before, after });
}

const MAX_DISPLAY_NAME = 30;

/** Whether the API enforces these rules of the vendor's console is not documented, so they only warn. */
export function warnOfConsoleRules({ listed, changes, note }: Planning): void {
  const created = changes.find((change) => change.action === 'create_workspace')?.after;
  const updated = changes.find((change) => change.action === 'update_settings')?.after;
  const { length } = [...((created ?? updated)?.displayName ?? '')];
  if (length > MAX_DISPLAY_NAME)
    note(
      'warnings',
      `Its display name has ${length} characters, and the console allows ${MAX_DISPLAY_NAME}. State a shorter displayName.`,
    );
  if (updated?.maxProtectedUsers !== undefined && isChannel(listed ?? { id: '', type: created?.type }))
    note('warnings', 'It is a channel, so maxProtectedUsers may have no effect. State it for each child.');
}

export const settingsWrite = ({ workspaceId, before, after }: Change, live: Live): Write => ({
  async look() {
    const current = settingsOf(await live.workspace());
    const due = EVERY_SETTING.filter((name) => name in after && current[name] !== after[name]);
    if (due.length === 0) return 'holds';
    // A plan cannot see what a new customer begins with.
    const moved = workspaceId && due.find((name) => current[name] !== before[name]);
    return moved ? changedSince(`${moved} is now ${formatValue(current[moved])}`) : 'due';
  },
  send: async (call) => void (await live.client.workspaces.update(after, call)),
});
