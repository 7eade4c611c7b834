import { messageOf } from '../../errors/message-of.js';
import type { Ticket, Workspace } from '../../index.js';
import { DAY_MS } from '../../platform/time.js';
import { compareAgents, namesakesIn, newestAgentOf, systemOf } from './devices.js';
import type { CustomerReading } from './read-customer.js';

/** One customer as it is now. A figure that could not be read is `null`, never 0. */
export interface CustomerReport {
  workspaceId: string;
  name: string | null;
  domain: string | null;
  /**
   * - `inactive`: its subscription is stopped or has expired, so its users and devices are not monitored.
   * - `partial`, `failed`: some or all figures could not be read. See `error`.
   */
  status: 'ok' | 'inactive' | 'partial' | 'failed';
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
  /** Devices whose agent is older than another of the same system here. Also `null` if no device can be judged. */
  agentsBehind: number | null;
  /** Devices that report no readable agent version or no system, and so may be behind too. */
  agentsUnknown: number | null;
  openTickets: number | null;
  /** In complete days. Also `null` if no ticket is open. */
  oldestOpenTicketDays: number | null;
  admins: number | null;
  error: string | null;
  /** `initial`, `trial`, `subscription` or `freeze`, up to a day ago. Also `null` if the last week has no usage. */
  subscriptionType: string | null;
  /** A UTC day such as `2026-11-30`, while the customer is on trial. */
  trialEndDate: string | null;
  /** Hostnames that occur more than once, as after a PC is reinstalled. Each of the devices may be billed. */
  duplicateHostnames: number | null;
}

const SYSTEMS = ['windows', 'macos', 'linux', 'android', 'ios'];

export const isOpen = ({ ticketDetails }: Ticket): boolean => ticketDetails?.processed === false;

/** In complete days. The service's clock may be ahead of ours. */
const ageInDays = ({ ticketDetails }: Ticket, now: number): number =>
  Math.max(0, Math.floor((now - (ticketDetails?.creationTime ?? now)) / DAY_MS));

const count = <Item>(items: Item[] | undefined, test: (item: Item) => unknown): number | null =>
  items?.filter(test).length ?? null;

/** The order of the keys is the order of the CSV columns. */
export function reportRow(reading: CustomerReading, now: number): CustomerReport {
  const { workspace, subscription, devices, snapshot } = reading;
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
  const agents = devices && compareAgents(devices);
  const devicesOn = (system: string) => count(devices, (device) => systemOf(device) === system);
  const subscriptionType = snapshot?.subscriptionType?.toLowerCase() ?? null;
  const trialEnd = subscriptionType === 'trial' && snapshot?.trialEndDate;
  const limit = (value: number | null | undefined) => (workspace.limited === false ? null : (value ?? null));
  return {
    workspaceId: workspace.id,
    name: workspace.displayName || workspace.companyName || null,
    domain: workspace.domain || null,
    status: problems.length > 0 ? 'partial' : subscriptionType === 'freeze' ? 'inactive' : 'ok',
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
    otherDevices: count(devices, (device) => !SYSTEMS.includes(systemOf(device))),
    newestAgent: newestAgentOf(devices ?? []),
    agentsBehind:
      !agents || (devices.length > 0 && agents.unknown.length === devices.length)
        ? null
        : agents.behind.length,
    agentsUnknown: agents?.unknown.length ?? null,
    openTickets: open?.length ?? null,
    oldestOpenTicketDays: dated?.length
      ? dated.reduce((days, ticket) => Math.max(days, ageInDays(ticket, now)), 0)
      : null,
    admins: reading.admins?.length ?? null,
    error: problems.join(' | ') || null,
    subscriptionType,
    trialEndDate: (trialEnd && new Date(trialEnd).toJSON()?.slice(0, 10)) || null,
    duplicateHostnames: devices ? namesakesIn(devices).length : null,
  };
}

export const failedRow = (workspace: Workspace, error: string): CustomerReport => ({
  ...reportRow({ workspace, errors: [] }, 0),
  status: 'failed',
  error,
});
