import type { Region, UsageItem, Workspace } from '../../index.js';
import { dateOf } from './month.js';
import { isPaid, platformTotal, type Rules, type SnapshotSummary } from './snapshot-summary.js';

/**
 * One customer's month. Seats come from one snapshot. A figure is `null`, never 0, when it is not known.
 * A report sets every field: those after `error` are optional only for rows that you build yourself.
 */
export interface UsageRow {
  workspaceId: string;
  /**
   * The display name, or else the company name. `null` for an archived customer, unless the report's `store`
   * remembers it.
   */
  name: string | null;
  parentWorkspaceId: string | null;
  /** `no_data`: the service has no snapshot in this month. `failed`: see `error`. */
  status: 'ok' | 'no_data' | 'failed';
  protectedUsers: number | null;
  /** Of every platform, also one that has no field here. */
  protectedDevices: number | null;
  windowsDevices: number | null;
  macOsDevices: number | null;
  androidDevices: number | null;
  iosDevices: number | null;
  bundles: string[] | null;
  modules: string[] | null;
  addons: string[] | null;
  subscriptionType: string | null;
  /** From the snapshot, as `demo` is. Whether such a month is billed is your decision. */
  trial: boolean | null;
  demo: boolean | null;
  /** It has usage in the month, and its channel no longer lists it. `null` if that channel could not be read. */
  archived: boolean | null;
  /** Epoch milliseconds. */
  snapshotTime: number | null;
  error: string | null;
  /** Days in the report's zone with a snapshot of type `subscription`. */
  paidDays?: number | null;
  /** Days in the report's zone with any snapshot. */
  snapshotDays?: number | null;
  /** Such as `2026-11-14`, in the report's zone. */
  firstPaidDay?: string | null;
  lastPaidDay?: string | null;
  domain?: string | null;
  companyName?: string | null;
  /** When the workspace was created, in epoch milliseconds. */
  creationTime?: number | null;
  /** The month was over before the workspace was created, so it owes nothing. */
  createdAfterMonth?: boolean | null;
  /** The client's region, or `null` if it has a `baseUrl`. */
  region?: Region | null;
  /** `channel` marks a `failed` row that stands for customers who may be missing. */
  workspaceType?: string | null;
  /** Devices by module, such as `edr`. One device can count under several. */
  moduleDevices?: Record<string, number | null>;
  /** Users who could be protected, and are not. */
  protectableUsers?: number | null;
}

/** A row of the picks `lastPaid` and `peakPaid`. */
export interface PaidUsageRow extends Omit<UsageRow, 'status'> {
  /**
   * `not_paid`: it has snapshots in the month, and none is paid. Its seats are then `null`, and `subscriptionType`
   * is the latest snapshot's.
   */
  status: UsageRow['status'] | 'not_paid';
}

interface RowContext extends Rules {
  region: Region | undefined;
}

/** Always there, so that a CSV file has the same columns each month. */
const NO_MODULE_DEVICES = {
  endpointSecurity: null,
  endpointDataGovernance: null,
  edr: null,
  network: null,
  mdm: null,
};

export function usageRow(
  workspace: Workspace,
  summary: SnapshotSummary | undefined,
  context: RowContext,
): PaidUsageRow {
  if (!summary) return rowOf(workspace, undefined, context);
  const { picked } = summary;
  const days = daysOf(summary, context);
  const paid = isPaid(picked);
  if (paid || !context.pick.endsWith('Paid')) return { ...rowOf(workspace, picked, context), ...days };

  const withoutSeats = { ...rowOf(workspace, undefined, context), ...stateOf(picked), ...days };
  if (paid === false) return { ...withoutSeats, status: 'not_paid' };
  const error = 'A snapshot has no known subscriptionType, so it may or may not be paid. Use last or peak.';
  return { ...withoutSeats, status: 'failed', error };
}

export const failedRow = (workspace: Workspace, error: string, context: RowContext): PaidUsageRow => ({
  ...rowOf(workspace, undefined, context),
  status: 'failed',
  error,
});

/** The order of the keys is the order of the CSV columns. */
export function rowOf(workspace: Workspace, item?: UsageItem, context?: RowContext): Required<UsageRow> {
  const platforms = item?.devices?.protectedDevicesStats;
  const modules = Object.entries(item?.moduleStatistics?.deviceModules ?? {});
  const creationTime = workspace.workspaceCreationTime ?? null;
  return {
    workspaceId: workspace.id,
    name: workspace.displayName || workspace.companyName || null,
    parentWorkspaceId: workspace.parentWorkspaceId ?? item?.parentWorkspaceId ?? null,
    status: item ? 'ok' : 'no_data',
    protectedUsers: item?.users?.protectedUsers ?? null,
    protectedDevices: platformTotal(platforms),
    windowsDevices: platforms?.windowsCount ?? null,
    macOsDevices: platforms?.macOsCount ?? null,
    androidDevices: platforms?.androidCount ?? null,
    iosDevices: platforms?.iosCount ?? null,
    bundles: item?.bundles ?? null,
    modules: item?.modules ?? null,
    addons: item?.addons ?? null,
    ...stateOf(item),
    archived: false,
    snapshotTime: item?.time ?? null,
    error: null,
    paidDays: null,
    snapshotDays: null,
    firstPaidDay: null,
    lastPaidDay: null,
    domain: workspace.domain || null,
    companyName: workspace.companyName || null,
    creationTime,
    createdAfterMonth: context && creationTime !== null ? creationTime >= context.month.end : null,
    region: context?.region ?? null,
    workspaceType: workspace.type ?? item?.workspaceType ?? null,
    moduleDevices: {
      ...NO_MODULE_DEVICES,
      ...Object.fromEntries(modules.map(([name, counts]) => [name, platformTotal(counts)])),
    },
    protectableUsers: item?.users?.protectableUsers ?? null,
  };
}

const stateOf = (item: UsageItem | undefined): Pick<UsageRow, 'subscriptionType' | 'trial' | 'demo'> => ({
  subscriptionType: item?.subscriptionType ?? null,
  trial: item?.subscriptionType ? item.subscriptionType.toLowerCase() === 'trial' : null,
  demo: item?.demoModeEnabled ?? null,
});

function daysOf({ days, paidDays, doubtfulDays }: SnapshotSummary, { month }: Rules): Partial<UsageRow> {
  if ([...doubtfulDays].some((day) => !paidDays.has(day))) return { snapshotDays: days.size };
  return {
    snapshotDays: days.size,
    paidDays: paidDays.size,
    ...(paidDays.size > 0 && {
      firstPaidDay: dateOf(month, Math.min(...paidDays)),
      lastPaidDay: dateOf(month, Math.max(...paidDays)),
    }),
  };
}
