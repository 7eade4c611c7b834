// The mock's own account of the service. It shares no schema with the client, so that each checks the other.

export const DAY_MS = 86_400_000;
export const TRIAL_MS = 30 * DAY_MS;
export const DEVICE_MODULES = [
  'endpointSecurity',
  'endpointDataGovernance',
  'edr',
  'network',
  'mdm',
] as const;

export interface MockUser {
  id: string;
  email: string;
  name?: string | undefined;
  protectedUser: boolean;
  /** Such a user cannot be unprotected alone. */
  protectedByGroup?: boolean;
}

export interface MockAdmin {
  id: string;
  email: string;
  firstName?: string | undefined;
  lastName?: string | undefined;
  inviteSentOn: number;
  pending: boolean;
}

export interface MockDevice {
  enrollmentCode: string;
  deviceId: string;
  deviceModel: string;
  hostname: string;
  /** Usage counts these four. */
  osType: 'WINDOWS' | 'MACOS' | 'ANDROID' | 'IOS' | (string & {});
  osVersion: string;
  appVersion: string;
  activationTime: number;
  status: 'protected' | 'unlicensed' | 'protectionDisabled';
  /** Every action performed on it, oldest first. */
  actions: { action: string; value: string }[];
}

export interface MockTicket {
  id: string;
  ticketType: string;
  creationTime: number;
  /** The ticket is open while this is `undefined`. */
  processedTime?: number | undefined;
  /** Further fields of the listed `ticketDetails`, such as `emailMetadata` or `violatedDataTypes`. */
  ticketDetails?: Record<string, unknown> | undefined;
  /**
   * The actions that it takes while it is open. The default is `markAsProcessed`, and for `sensitiveDataShared` also
   * `addToDataGovernancePermissions`. An object is known by its `uiView`, whatever its case and spaces.
   */
  offers?: string[] | undefined;
  /** Every `eventAction` performed on it, oldest first. */
  actions: unknown[];
}

export interface MockWebhook {
  id: string;
  name: string;
  description?: string | undefined;
  status: 'enabled' | 'disabled' | 'disconnected';
  applyToAllDescendants: boolean;
  url: string;
  secret: string;
  headers?: Record<string, string> | undefined;
  /** With `.v1`, as they were written. */
  triggers: string[];
  created: number;
  updated: number;
}

type SubscriptionType = 'initial' | 'trial' | 'freeze' | 'subscription';

type DeviceCounts = { windowsCount: number; macOsCount: number; androidCount: number; iosCount: number };

/** One day's usage of one workspace. */
export interface MockSnapshot {
  time: number;
  subscriptionType: SubscriptionType;
  protectedUsers: number;
  protectableUsers: number;
  devices: DeviceCounts;
  /** By module. One that is left out has all of `devices` if it is on. */
  deviceModules?: Record<string, DeviceCounts | undefined> | undefined;
  bundles: string[];
  modules: string[];
  addons?: string[] | undefined;
}

/** A workspace as the mock holds it. Read it to assert, or change it to arrange a test. */
export interface MockWorkspace {
  id: string;
  parentId: string | undefined;
  type: 'regular' | 'channel' | 'child';
  companyName: string;
  displayName: string;
  domain: string;
  notificationsLevel: string;
  createdAt: number;
  archivedAt?: number | undefined;
  limited: boolean;
  maxProtectedUsers?: number | undefined;
  maxDevicesLimit?: number | undefined;
  overCapacityAllowance: number;
  subscriptionType: SubscriptionType;
  trialStartedAt?: number | undefined;
  demo: boolean;
  /** Any name. One beyond the twelve needs no module, and requests may name it while some workspace has it. */
  bundles: string[];
  /** By name, each `{ enabled }`. A module may be on though no bundle needs it. */
  modules: Record<string, unknown>;
  /** They show in usage. */
  addons?: string[] | undefined;
  users: MockUser[];
  admins: MockAdmin[];
  devices: MockDevice[];
  tickets: MockTicket[];
  webhooks: MockWebhook[];
  /** Oldest first. */
  auditLog: Record<string, unknown>[];
  /** Oldest first. The mock adds one a day. */
  usage: MockSnapshot[];
}

export function blankWorkspace(id: string, parentId: string | undefined, createdAt: number): MockWorkspace {
  return {
    id,
    parentId,
    createdAt,
    type: 'child',
    companyName: id,
    displayName: id,
    domain: `${id}.example`,
    notificationsLevel: 'all',
    limited: false,
    overCapacityAllowance: 0,
    subscriptionType: 'initial',
    demo: false,
    bundles: [],
    modules: {},
    addons: [],
    users: [],
    admins: [],
    devices: [],
    tickets: [],
    webhooks: [],
    auditLog: [],
    usage: [],
  };
}

export const protectedUserCount = ({ users }: MockWorkspace): number =>
  users.filter((user) => user.protectedUser).length;

export const protectedDevices = ({ devices }: MockWorkspace): MockDevice[] =>
  devices.filter((device) => device.status === 'protected');

export const withAllowance = (users: number, allowance: number): number =>
  Math.floor(users * (1 + allowance) + 1e-9);

/** A trial ends by itself, so the stored type is only the last one that was set. */
export function subscriptionTypeAt(
  { subscriptionType, trialStartedAt }: MockWorkspace,
  time: number,
): SubscriptionType {
  return subscriptionType === 'trial' && time >= (trialStartedAt ?? time) + TRIAL_MS
    ? 'freeze'
    : subscriptionType;
}
