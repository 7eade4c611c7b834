import type { Workspace } from '../../../index.js';
import { tooManyDevices } from '../../../resources/workspace-settings.js';
import { describeIssues } from '../../../schema/validation.js';
import { isChannel } from '../../../schema/workspace-type.js';
import type { ChangeOf } from '../customer-plan.js';
import { hasLimit } from '../desired-state.js';
import { formatValue } from '../format-plan.js';
import { changedSince, type Live, type Planning, type Write } from './part.js';

type Change = ChangeOf<'update_settings'>;
type Name = keyof Change['after'];

const LIMITS: Name[] = ['enableLimits', 'maxProtectedUsers', 'maxDevicesLimit', 'overCapacityAllowance'];
const EVERY_SETTING: Name[] = ['companyName', 'displayName', 'notificationsLevel', ...LIMITS];

/** A fraction can come back from the service with noise in its last digits. */
const DECIMALS = 6;
const rounded = <Value>(value: Value): Value | number =>
  typeof value === 'number' ? Number(value.toFixed(DECIMALS)) : value;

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
    overCapacityAllowance: rounded(workspace.overCapacityAllowance ?? 0),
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
  const differing = stated.filter(
    (name) => current[name] !== undefined && current[name] !== rounded(wanted[name]),
  );
  if (differing.length === 0) return;

  const before = Object.fromEntries(differing.map((name) => [name, current[name] ?? null]));
  const after: Change['after'] = Object.fromEntries(differing.map((name) => [name, wanted[name]]));
  if (after.enableLimits && !hasLimit(after))
    throw new Error('enableLimits is true, but no limit is stated. State maxProtectedUsers.');
  // An update keeps the device limit, which a lower user limit may no longer allow.
  const limits = Object.fromEntries(LIMITS.map((name) => [name, after[name] ?? current[name] ?? undefined]));
  const issue = tooManyDevices(hasLimit(after) ? { ...limits, enableLimits: true } : limits);
  if (issue) throw new Error(`${describeIssues([issue], 'limits')} State a maxDevicesLimit that fits.`);
  changes.push({ action: 'update_settings', ...ref, before, after });
}

const MAX_DISPLAY_NAME = 30;

/** Whether the API enforces these rules of the vendor's console is not documented, so they only warn. */
export function warnOfConsoleRules({ placed, changes, note }: Planning): void {
  const created = changes.find((change) => change.action === 'create_workspace')?.after;
  const updated = changes.find((change) => change.action === 'update_settings')?.after;
  const { length } = [...((created ?? updated)?.displayName ?? '')];
  if (length > MAX_DISPLAY_NAME)
    note(
      'warnings',
      `Its display name has ${length} characters, and the console allows ${MAX_DISPLAY_NAME}. State a shorter displayName.`,
    );
  if (
    updated?.maxProtectedUsers !== undefined &&
    isChannel(placed?.workspace ?? { id: '', type: created?.type })
  )
    note('warnings', 'It is a channel, so maxProtectedUsers may have no effect. State it for each child.');
}

/** If this run created the customer, whatever the service gave it counts as its "before". */
export const settingsWrite = (
  { before, after }: Change,
  { client, options }: Live,
  isNew: boolean,
): Write => ({
  async look() {
    const current = settingsOf(await client.workspaces.get(options));
    const due = EVERY_SETTING.filter((name) => name in after && current[name] !== rounded(after[name]));
    if (due.length === 0) return 'holds';
    const moved = due.find((name) => current[name] !== before[name]);
    return moved && !isNew ? changedSince(`${moved} is now ${formatValue(current[moved])}`) : 'due';
  },
  send: async (call) => void (await client.workspaces.update(after, call)),
});
