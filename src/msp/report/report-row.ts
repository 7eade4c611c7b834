import { messageOf } from '../../errors/message-of.js';
import type { Device, Ticket, Workspace } from '../../index.js';
import { compareVersions } from '../../names/versions.js';
import { DAY_MS } from '../../platform/time.js';
import type { CustomerReading } from './read-customer.js';

/** One customer as it is now. A figure that could not be read is `null`, never 0. */
export interface CustomerReport {
  workspaceId: string;
  name: string | null;
  domain: string | null;
  /** `partial`: some figures could not be read. `failed`: none could. See `error`. */
  status: 'ok' | 'partial' | 'failed';
  bundles: string[] | null;
  protectedUsers: number | null;
  /** Also `null` if the customer has no limit. */
  userLimit: number | null;
  unprotectedUsers: number | null;
  /** Every listed device, licensed or not. */
  devices: number | null;
  /** Also `null` if the customer has no limit. */
  deviceLimit: number | null;
  windowsDevices: number | null;
  macOsDevices: number | null;
  linuxDevices: number | null;
  androidDevices: number | null;
  iosDevices: number | null;
  /** Of any other system, or with none named. */
  otherDevices: number | null;
  /** The newest agent version on this customer's devices. The vendor may have a newer one. */
  newestAgent: string | null;
  /** Devices whose agent is older than `newestAgent`. Also `null` if there are devices, and none has a version. */
  agentsBehind: number | null;
  /** Devices that report no readable agent version, and so may be behind too. */
  agentsUnknown: number | null;
  openTickets: number | null;
  /** In complete days. Also `null` if no ticket is open. */
  oldestOpenTicketDays: number | null;
  admins: number | null;
  error: string | null;
}

const SYSTEMS = ['windows', 'macos', 'linux', 'android', 'ios'];

function systemOf({ osType }: Device): string {
  const name = osType?.toLowerCase().replace(/[^a-z]/g, '') ?? '';
  return SYSTEMS.includes(name) ? name : 'other';
}

export const isOpen = ({ ticketDetails }: Ticket): boolean => ticketDetails?.processed === false;

export const hasVersion = ({ appVersion }: Device): boolean => compareVersions(appVersion, '0') !== undefined;

export const isBehind = ({ appVersion }: Device, newest: string | null): boolean =>
  (compareVersions(appVersion, newest) ?? 0) < 0;

/** In complete days. The service's clock may be ahead of ours. */
export const ageInDays = ({ ticketDetails }: Ticket, now: number): number =>
  Math.max(0, Math.floor((now - (ticketDetails?.creationTime ?? now)) / DAY_MS));

const count = <Item>(items: Item[] | undefined, test: (item: Item) => unknown): number | null =>
  items?.filter(test).length ?? null;

const newestOf = (devices: Device[]): string | null =>
  devices.reduce((newest, device) => (isBehind(device, newest.appVersion ?? null) ? newest : device))
    .appVersion ?? null;

/** The order of the keys is the order of the CSV columns. */
export function reportRow(reading: CustomerReading, now: number): CustomerReport {
  const { workspace, subscription, devices } = reading;
  const problems = reading.errors.map(messageOf);

  /** A count that skipped some records would look exact and be too low, so there is none. */
  function ifAll<Item>(items: Item[] | undefined, has: (item: Item) => unknown, lack: string) {
    const lacking = count(items, (item) => !has(item));
    if (!lacking) return items;
    problems.push(`The service gave ${lacking} of ${items?.length} ${lack}.`);
    return undefined;
  }

  const isFlag = (value: unknown): boolean => typeof value === 'boolean';
  const users = ifAll(reading.users, (user) => isFlag(user.protectedUser), 'users no protectedUser');
  const tickets = ifAll(
    reading.tickets,
    ({ ticketDetails }) => isFlag(ticketDetails?.processed),
    'tickets no processed field',
  );
  const open = tickets?.filter(isOpen);
  const dated = ifAll(
    open,
    ({ ticketDetails }) => ticketDetails?.creationTime,
    'open tickets no creationTime',
  );
  if (subscription && !subscription.bundles)
    problems.push('The service gave the subscription no bundles field.');

  // A device with no system or version is counted as such. It is no failure, since reading again would not cure it.
  const withAgent = devices?.filter(hasVersion);
  const newestAgent = withAgent?.length ? newestOf(withAgent) : null;
  const devicesOn = (system: string) => count(devices, (device) => systemOf(device) === system);
  const limit = (value: number | null | undefined) => (workspace.limited === false ? null : (value ?? null));
  return {
    workspaceId: workspace.id,
    name: workspace.displayName || workspace.companyName || null,
    domain: workspace.domain || null,
    status: problems.length > 0 ? 'partial' : 'ok',
    bundles: subscription?.bundles ?? null,
    protectedUsers: count(users, ({ protectedUser }) => protectedUser),
    userLimit: limit(workspace.maxProtectedUsers),
    unprotectedUsers: count(users, ({ protectedUser }) => !protectedUser),
    devices: devices?.length ?? null,
    deviceLimit: limit(workspace.maxDevicesLimit),
    windowsDevices: devicesOn('windows'),
    macOsDevices: devicesOn('macos'),
    linuxDevices: devicesOn('linux'),
    androidDevices: devicesOn('android'),
    iosDevices: devicesOn('ios'),
    otherDevices: devicesOn('other'),
    newestAgent,
    agentsBehind:
      devices?.length && !newestAgent ? null : count(devices, (device) => isBehind(device, newestAgent)),
    agentsUnknown: count(devices, (device) => !hasVersion(device)),
    openTickets: open?.length ?? null,
    oldestOpenTicketDays: dated?.length
      ? dated.reduce((days, ticket) => Math.max(days, ageInDays(ticket, now)), 0)
      : null,
    admins: reading.admins?.length ?? null,
    error: problems.join(' | ') || null,
  };
}

export const failedRow = (workspace: Workspace, error: string): CustomerReport => ({
  ...reportRow({ workspace, errors: [] }, 0),
  status: 'failed',
  error,
});
