import type { Region, UsageItem, Workspace } from '../../index.js';
import { DAY_MS } from '../../platform/time.js';
import { PAID, paidOf, platformTotal, type Rules, type Summary } from './snapshot-summary.js';

/** One customer's month. Seats come from one snapshot. A figure is `null`, never 0, when it is not known. */
export interface UsageRow {
  workspaceId: string;
  /**
   * The display name, or else the company name. `null` for an archived customer, unless the report's `store`
   * remembers it.
   */
  name: string | null;
  parentWorkspaceId: string | null;
  /**
   * `ok`: bill these seats. `not_paid`: it had no paid day, and its seats are `null`. `no_data`: the service reported
   * no seats, which is an `error` unless it is `tooNew`. `failed`: see `error`.
   */
  status: 'ok' | 'not_paid' | 'no_data' | 'failed';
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
  /** From the snapshot, as `demo` is. */
  trial: boolean | null;
  demo: boolean | null;
  /** It has usage in the month, and its channel no longer lists it. `null` if that channel could not be read. */
  archived: boolean | null;
  /** Epoch milliseconds. */
  snapshotTime: number | null;
  /** Why it is not known what to bill. */
  error: string | null;
  /** Days in the report's zone with a snapshot of type `subscription`. */
  paidDays: number | null;
  /** Days in the report's zone with any snapshot. */
  snapshotDays: number | null;
  /** Such as `2026-11-14`, in the report's zone. */
  firstPaidDay: string | null;
  lastPaidDay: string | null;
  domain: string | null;
  companyName: string | null;
  /** When the workspace was created, in epoch milliseconds. */
  creationTime: number | null;
  /** The month was over before the workspace was created, so it owes nothing. */
  createdAfterMonth: boolean | null;
  /** The client's region, or `null` if it has a `baseUrl`. */
  region: Region | null;
  /** `channel` marks a `failed` row that stands for customers who may be missing. */
  workspaceType: string | null;
  /** Devices by module, such as `edr`. One device can count under several. */
  moduleDevices: Record<string, number | null>;
  /** Users who could be protected, and are not. */
  protectableUsers: number | null;
  /** Such as `2026-11`. */
  month: string;
  /** It was created in the month's last 24 hours so far, or later, so it may have no snapshot yet. */
  tooNew: boolean;
  /** What to know before you bill, such as `demo mode`. */
  note: string | null;
}

interface RowContext extends Rules {
  region: Region | undefined;
}

/** Always there, so that a CSV file has the same columns each month. */
const MODULES = ['endpointSecurity', 'endpointDataGovernance', 'edr', 'network', 'mdm'];

const MAY_BE_PAID =
  'A snapshot has no known subscriptionType, so it may or may not be paid. Pick last or peak to count it.';
const NO_SEATS = 'The service reported no seats. Look it up in the console before you bill.';

export function usageRow(workspace: Workspace, summary: Summary | undefined, context: RowContext): UsageRow {
  const days = summary && daysOf(summary);
  const isUnpaid = days?.paidDays === 0;
  if (summary && (isUnpaid || (context.pick.endsWith('Paid') && paidOf(summary.picked) !== PAID.yes))) {
    // It has a state, and no figures to bill.
    const { parentWorkspaceId, workspaceType, subscriptionType, demoModeEnabled } = summary.picked;
    const state = { parentWorkspaceId, workspaceType, subscriptionType, demoModeEnabled };
    const row = { ...rowOf(workspace, state, context), ...days };
    return isUnpaid ? { ...row, status: 'not_paid' } : { ...row, status: 'failed', error: MAY_BE_PAID };
  }
  const row = { ...rowOf(workspace, summary?.picked, context), ...days };
  if (row[context.seats] !== null) return row;
  return { ...row, status: 'no_data', error: row.tooNew ? null : NO_SEATS };
}

export const failedRow = (workspace: Workspace, error: string, context: RowContext): UsageRow => ({
  ...rowOf(workspace, undefined, context),
  status: 'failed',
  error,
});

/** The order of the keys is the order of the CSV columns. */
export function rowOf(workspace: Workspace, item?: Partial<UsageItem>, context?: RowContext): UsageRow {
  const platforms = item?.devices?.protectedDevicesStats;
  const byModule: Record<string, unknown> = item?.moduleStatistics?.deviceModules ?? {};
  const modules = [...MODULES, ...Object.keys(byModule)];
  const creationTime = workspace.workspaceCreationTime ?? null;
  return {
    workspaceId: workspace.id,
    name: workspace.displayName || workspace.companyName || null,
    parentWorkspaceId: workspace.parentWorkspaceId ?? item?.parentWorkspaceId ?? null,
    status: 'ok',
    protectedUsers: item?.users?.protectedUsers ?? null,
    protectedDevices: platformTotal(platforms),
    windowsDevices: platforms?.windowsCount ?? null,
    macOsDevices: platforms?.macOsCount ?? null,
    androidDevices: platforms?.androidCount ?? null,
    iosDevices: platforms?.iosCount ?? null,
    bundles: item?.bundles ?? null,
    modules: item?.modules ?? null,
    addons: item?.addons ?? null,
    subscriptionType: item?.subscriptionType ?? null,
    trial: item?.subscriptionType ? item.subscriptionType.toLowerCase() === 'trial' : null,
    demo: item?.demoModeEnabled ?? null,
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
    moduleDevices: Object.fromEntries(modules.map((name) => [name, platformTotal(byModule[name])])),
    protectableUsers: item?.users?.protectableUsers ?? null,
    month: context?.month.name ?? '',
    tooNew: context !== undefined && (creationTime ?? 0) > Math.min(context.month.end, Date.now()) - DAY_MS,
    note: item?.demoModeEnabled ? 'demo mode' : null,
  };
}

function daysOf({ days }: Summary): Partial<UsageRow> {
  const snapshotDays = days.size;
  if ([...days.values()].includes(PAID.maybe)) return { snapshotDays };
  const paid = [...days.keys()].filter((date) => days.get(date) === PAID.yes).sort();
  return {
    snapshotDays,
    paidDays: paid.length,
    firstPaidDay: paid[0] ?? null,
    lastPaidDay: paid.at(-1) ?? null,
  };
}
