// Written against 36b4206, which compiles it. It must compile with every later release, so never edit it to fit.
// It holds what that release added to d1e633d.
import * as sdk from 'workspace-security-sdk';
import * as msp from 'workspace-security-sdk/msp';
import * as stores from 'workspace-security-sdk/stores';
import type * as testing from 'workspace-security-sdk/testing';
import type * as webhooks from 'workspace-security-sdk/webhooks';
import { row } from '../d1e633d/types.mjs';

export const values = [
  sdk.isSecurityApiError,
  msp.applyCustomerPlan,
  msp.compareUsage,
  msp.exportNew,
  msp.formatCustomerPlan,
  msp.listAcross,
  msp.parseCustomers,
  msp.parseInvoicedSeats,
  msp.planCustomers,
  msp.readBulkRecord,
  msp.reconcileUsage,
  msp.removeBulkRecord,
  msp.runBulk,
  stores.fileStore,
  stores.redisLimiter,
  stores.redisStore,
];

/** Compiles only while the type has each of these options or fields. */
type Has<Type, Key extends keyof Type> = Key;
type Job = 'concurrency' | 'signal' | 'onProgress' | 'maxOutageMs';
type Text = 'delimiter' | 'encoding';
type Stated =
  | 'admins'
  | 'bundles'
  | 'subscribed'
  | 'webhooks'
  | 'notificationsLevel'
  | 'enableLimits'
  | 'maxProtectedUsers'
  | 'maxDevicesLimit'
  | 'overCapacityAllowance';

export type Options = [
  Has<sdk.CallOptions, 'stopSignal' | 'onEnd'>,
  Has<sdk.ClientOptions, 'retryDelayMs' | 'rateLimit' | 'limiter'>,
  Has<msp.ApplyCustomerPlanOptions, Job | 'desired' | 'store' | 'settleMs'>,
  Has<msp.ApplyOptions, 'maxListLagMs'>,
  Has<msp.BulkCallOptions, 'stopSignal' | 'onEnd'>,
  Has<
    msp.BulkOptions<1>,
    Job | 'name' | 'store' | 'items' | 'key' | 'run' | 'dryRun' | 'retryUncertain' | 'leaseMs'
  >,
  Has<msp.BulkRecordOptions, 'name' | 'store'>,
  Has<msp.CsvOptions, 'columns'>,
  Has<msp.CustomerBaseline, Stated>,
  Has<
    msp.DesiredCustomer,
    Stated | 'domain' | 'companyName' | 'displayName' | 'adminEmail' | 'parent' | 'type'
  >,
  Has<msp.ExportOptions, Job | 'list' | 'store' | 'write' | 'name' | 'full' | 'leaseMs' | 'workspaces'>,
  Has<msp.InvoicedSeatsOptions, Text | 'columns' | 'products' | 'decimalMark'>,
  Has<msp.ListAcrossOptions, Job | 'onError' | 'workspaces' | 'includeSelf'>,
  Has<msp.MapOptions, Job | 'workspaces' | 'includeSelf'>,
  Has<msp.PaidUsageReportOptions, Job | 'pick' | 'month' | 'timeZone' | 'store'>,
  Has<msp.ParseCustomersOptions, Text>,
  Has<msp.PlanCustomersOptions, Job | 'store'>,
  Has<msp.PlanOptions, 'alwaysAllowUnprotect'>,
  Has<msp.ReconcileOptions, 'seats'>,
  Has<msp.RosterOptions, Text | 'activeOnly'>,
  Has<msp.UsageReportOptions, Job | 'store'>,
  Has<
    msp.WebhookConfig,
    'name' | 'url' | 'secret' | 'triggers' | 'applyToAllDescendants' | 'description' | 'headers' | 'status'
  >,
  Has<testing.MockOptions, 'retryDelayMs' | 'auditOrder'>,
  Has<testing.MockRateLimit, 'perWorkspace'>,
  Has<
    testing.MockUsage,
    | 'time'
    | 'subscriptionType'
    | 'protectedUsers'
    | 'protectableUsers'
    | 'devices'
    | 'bundles'
    | 'modules'
    | 'addons'
  >,
  Has<webhooks.WebhookHandlerOptions, 'timeoutMs'>,
];

export type Fields = [
  Has<
    sdk.CallResult,
    'callId' | 'durationMs' | 'attempts' | 'code' | 'outcome' | 'status' | 'traceId' | 'progress'
  >,
  Has<msp.BulkAttempt, 'key' | 'attempt' | 'status' | 'startedAt' | 'endedAt' | 'traceIds' | 'error'>,
  Has<msp.CustomerChange, 'action' | 'name' | 'domain' | 'workspaceId' | 'before' | 'after'>,
  Has<msp.CustomerPlan, 'version' | 'tenant' | 'createdAt' | 'changes' | 'drift' | 'unknown' | 'errors'>,
  Has<msp.ExportedLists, 'auditLogs' | 'tickets'>,
  Has<
    msp.UsageRow,
    | 'paidDays'
    | 'snapshotDays'
    | 'firstPaidDay'
    | 'lastPaidDay'
    | 'domain'
    | 'companyName'
    | 'creationTime'
    | 'createdAfterMonth'
    | 'region'
    | 'workspaceType'
    | 'moduleDevices'
  >,
  Has<msp.UserSyncPlan, 'warnings'>,
  Has<msp.WorkspaceFailure, 'unlisted'>,
];

// A program may compare a status with any of these.
export const bulkStatuses: msp.BulkResult['status'][] = [
  'done',
  'already_done',
  'failed',
  'not_attempted',
  'uncertain',
];
export const attemptStatuses: msp.BulkAttempt['status'][] = ['running', 'done', 'failed', 'uncertain'];
export const changeStatuses: msp.CustomerChangeResult['status'][] = [
  'done',
  'already_done',
  'failed',
  'not_attempted',
  'uncertain',
  'refused',
];
export const exportStatuses: msp.ExportResult['status'][] = ['done', 'skipped', 'failed', 'not_attempted'];
export const syncStatuses: msp.UserSyncResult['status'][] = [
  'done',
  'already_done',
  'failed',
  'not_attempted',
  'still_protected',
  'unconfirmed',
];
export const usageChanges: msp.UsageChange['status'][] = ['new', 'gone', 'changed', 'unknown'];
export const seatStatuses: msp.ReconciledSeats['status'][] = [
  'ok',
  'under_billed',
  'over_billed',
  'not_invoiced',
  'no_customer',
  'ambiguous',
  'unknown',
];
export const reasons: msp.InactiveReason[] = [
  'deleted',
  'guest',
  'shared',
  'room',
  'equipment',
  'group',
  'contact',
  'system',
  'blocked',
  'disabled',
  'suspended',
  'archived',
];

export function log(event: sdk.ClientEvent): unknown[] {
  if (event.type === 'call_end') return [event.callId, event.code, event.outcome, event.attempts];
  if (event.type === 'rate_limit_pause') return [event.waitMs, event.limit, event.workspaceOnly];
  if (event.type === 'limiter_unavailable') return [event.message];
  if (event.type === 'request') return [event.queuedMs];
  return [];
}

export const waitOf = (error: unknown): number =>
  sdk.isSecurityApiError(error, 'rate_limit') ? error.retryAfterMs : 0;

export const limiterOn = (redis: stores.RedisClient): sdk.Limiter => stores.redisLimiter(redis);
export const redisClients: stores.RedisClient[] = [
  { call: async () => null },
  { sendCommand: async () => null },
];

// What a test of such a program builds by hand.
const workspace: sdk.Workspace = { id: 'acme' };
const entries = new Map<string, unknown>();
export const ownStore: stores.Store = {
  get: async (key) => entries.get(key),
  set: async (key, value) => void entries.set(key, value),
  delete: async (key) => void entries.delete(key),
  setIfAbsent: async (key, value) => !entries.has(key) && Boolean(entries.set(key, value)),
};
export const rateLimit: sdk.RateLimit = { limit: 9000, windowMs: 1000 };
export const bulk: msp.BulkReport = { ok: true, results: [{ key: 'd', status: 'done' }] };
export const note: msp.CustomerNote = { domain: 'a.example', name: 'A', message: 'm' };
export const applied: msp.CustomerPlanReport = {
  ok: true,
  results: [
    {
      status: 'done',
      change: {
        action: 'add_bundles',
        bills: true,
        before: [],
        after: ['sase'],
        domain: 'a.example',
        name: 'A',
      },
    },
  ],
  notPlanned: [note],
};
export const desired: msp.DesiredCustomers = { baseline: {}, customers: [{ domain: 'a.example' }] };
export const exported: msp.ExportReport = {
  ok: true,
  exported: 1,
  results: [{ workspace, status: 'done', exported: 1, lostPlace: false }],
};
export const record: msp.ExportedRecord<number> = { workspaceId: 'acme', key: 'k', record: 1 };
export const listed: msp.WorkspaceRecord<number> = { workspace, record: 1 };
export const inactive: msp.InactiveAccount = { line: 2, email: 'a@b.example', reason: 'guest' };
export const ignored: msp.IgnoredLine = { line: 3, text: 'Total' };
export const warning: msp.UserSyncWarning = { code: 'seat_limit', message: 'm' };
export const unpaid: msp.PaidUsageRow = { ...row, status: 'not_paid' };
export const invoiced: msp.InvoicedSeats = { workspaceId: 'acme', seats: 8 };
export const change: msp.UsageChange = {
  status: 'new',
  workspaceId: 'acme',
  name: null,
  domain: null,
  usersBefore: null,
  usersAfter: 1,
  devicesBefore: null,
  devicesAfter: 1,
  bundlesAdded: [],
  bundlesRemoved: [],
  note: null,
};
export const reconciled: msp.ReconciledSeats = {
  status: 'ok',
  workspaceId: 'acme',
  name: null,
  used: 1,
  invoiced: 1,
  difference: 0,
  matchedBy: 'workspaceId',
  products: [],
  lines: [],
  note: null,
};
