import type { Issue } from '../errors/classes.js';
import { type Limits, tooManyDevices } from '../schema/limits.js';
import { withoutBlanks } from './fields.js';

/** A workspace's settings, as a read gives them. */
type CurrentSettings = Blankable<{
  companyName: string;
  displayName: string;
  notificationsLevel: string;
  limited: boolean;
  maxProtectedUsers: number;
  overCapacityAllowance: number;
  maxDevicesLimit: number;
}>;
type Blankable<Fields> = { [Name in keyof Fields]?: Fields[Name] | null | undefined };

const SETTINGS = ['companyName', 'displayName', 'notificationsLevel', 'enableLimits'];
export const LIMITS = ['maxProtectedUsers', 'maxDevicesLimit', 'overCapacityAllowance'] as const;

/** What an overwrite would reset without being told to. A limit may be stated as `null`. */
export function unstatedSettings(settings: Record<string, unknown>): Issue | undefined {
  const unstated = [
    ...SETTINGS.filter((name) => (settings[name] ?? undefined) === undefined),
    ...LIMITS.filter((name) => settings['enableLimits'] !== false && settings[name] === undefined),
  ];
  const message = `lacks ${unstated.join(', ')}, which the service would reset: state each, or use workspaces.update`;
  return unstated.length > 0 ? { path: [], message } : undefined;
}

const UNREAD =
  'did not come back from the service, and leaving it out would reset it: pass it in the changes';
const NO_LIMIT = 'has no limit to enable: pass maxProtectedUsers or maxDevicesLimit too';

const hasLimit = ({ maxProtectedUsers, maxDevicesLimit }: Limits): boolean =>
  maxProtectedUsers !== undefined || maxDevicesLimit !== undefined;

/** The overwrite that changes `wanted` and keeps the rest, and any reasons not to send it. */
export function mergeSettings(current: CurrentSettings, wanted: Limits): { body: object; issues: Issue[] } {
  const { companyName, displayName, notificationsLevel, overCapacityAllowance, limited } = current;
  const { maxProtectedUsers, maxDevicesLimit } = current;
  const kept = withoutBlanks({
    companyName,
    displayName,
    notificationsLevel,
    overCapacityAllowance,
    ...(wanted.enableLimits !== false && { maxProtectedUsers, maxDevicesLimit }),
    enableLimits: hasLimit(wanted) || limited,
  });
  const body = { ...kept, ...wanted };

  const needed: (keyof typeof body)[] = [];
  if (limited && body.enableLimits) needed.push('maxProtectedUsers', 'maxDevicesLimit');
  if (hasLimit(body)) needed.push('enableLimits');
  const issues: Issue[] = needed
    .filter((field) => body[field] === undefined)
    .map((field) => ({ path: [field], message: UNREAD }));
  if (body.enableLimits && !limited && !hasLimit(body))
    issues.push({ path: ['enableLimits'], message: NO_LIMIT });
  return { body, issues: issues.concat(tooManyDevices(body) ?? []) };
}
