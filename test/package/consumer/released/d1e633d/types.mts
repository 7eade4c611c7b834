// Written against 0.1.0, which compiles it. It must compile with every later release, so never edit it to fit.
import * as sdk from 'workspace-security-sdk';
import * as diagnostics from 'workspace-security-sdk/diagnostics';
import * as msp from 'workspace-security-sdk/msp';
import * as testing from 'workspace-security-sdk/testing';
import * as webhooks from 'workspace-security-sdk/webhooks';

export const values = [
  sdk.AddedPortalUser,
  sdk.AddedUsers,
  sdk.ApiError,
  sdk.AuditLogRecord,
  sdk.AuditLogSubType,
  sdk.AuthenticationError,
  sdk.BadRequestError,
  sdk.Bundle,
  sdk.BundleInfoParams,
  sdk.ConfigurationError,
  sdk.ConnectionError,
  sdk.Device,
  sdk.DeviceAction,
  sdk.DeviceLicense,
  sdk.DeviceNotLicensedError,
  sdk.DeviceProtectionStatus,
  sdk.InputValidationError,
  sdk.ListParams,
  sdk.NewPortalUser,
  sdk.NewUser,
  sdk.NewWebhook,
  sdk.NewWorkspace,
  sdk.NotFoundError,
  sdk.NotificationsLevel,
  sdk.PaginationError,
  sdk.PermissionDeniedError,
  sdk.PortalUser,
  sdk.PortalUserDetails,
  sdk.PortalUserListParams,
  sdk.Problem,
  sdk.ProtectedUser,
  sdk.REGIONS,
  sdk.RateLimitError,
  sdk.ReadOnlyError,
  sdk.ResponseTooLargeError,
  sdk.ResponseValidationError,
  sdk.SecurityApiClient,
  sdk.SecurityApiError,
  sdk.ServerError,
  sdk.Subscription,
  sdk.SubscriptionInput,
  sdk.SubscriptionType,
  sdk.Ticket,
  sdk.TicketAction,
  sdk.TicketActionResult,
  sdk.TimeoutError,
  sdk.UsageItem,
  sdk.UsageListParams,
  sdk.UserListParams,
  sdk.UserUpdate,
  sdk.Webhook,
  sdk.WebhookChanges,
  sdk.WebhookSettings,
  sdk.WebhookStatus,
  sdk.WebhookTestParams,
  sdk.WebhookTrigger,
  sdk.Workspace,
  sdk.WorkspaceSettings,
  sdk.WorkspaceType,
  msp.applyUserSync,
  msp.ensureWebhook,
  msp.formatUserSyncPlan,
  msp.mapWorkspaces,
  msp.parseRoster,
  msp.planUserSync,
  msp.toCsv,
  msp.usageReport,
  msp.walkWorkspaces,
  webhooks.WebhookEventType,
  webhooks.WebhookVerificationError,
  webhooks.createWebhookHandler,
  webhooks.signWebhook,
  webhooks.toNodeHandler,
  webhooks.verifyWebhook,
  testing.createMockApi,
  diagnostics.checkContract,
];

export type Types = [
  sdk.AddProgress,
  sdk.AuditLogSubType,
  sdk.AuditLogs,
  sdk.Bundle,
  sdk.ClientEvent,
  sdk.DeviceProtectionStatus,
  sdk.Devices,
  sdk.ErrorCode,
  sdk.Issue,
  sdk.NotificationsLevel,
  sdk.Outcome,
  sdk.Page<1>,
  sdk.PagedList<1>,
  sdk.PortalUsers,
  sdk.Region,
  sdk.ResponseInfo,
  sdk.SecurityApiClient,
  sdk.SubscriptionType,
  sdk.Subscriptions,
  sdk.Tickets,
  sdk.TokenStore,
  sdk.Usage,
  sdk.Users,
  sdk.WebhookStatus,
  sdk.WebhookTrigger,
  sdk.Webhooks,
  sdk.WorkspaceType,
  sdk.Workspaces,
  msp.EnsuredWebhook,
  msp.MapResult<1>,
  msp.Progress,
  msp.Roster,
  msp.UsageReport,
  msp.UsageRow,
  msp.UserSyncReport,
  msp.UserSyncResult,
  msp.WalkedWorkspace,
  msp.WorkspaceFailure,
  msp.WorkspaceSuccess<1>,
  webhooks.DeliveryStore,
  webhooks.SignedDelivery,
  webhooks.WebhookEventOf<'workspace-created'>,
  webhooks.WebhookEventType,
  webhooks.WebhookHandler,
  testing.MockApi,
  testing.MockClock,
  testing.MockDelivery,
  testing.MockOperation,
  testing.MockRequest,
  testing.MockServer,
  testing.MockWorkspace,
  diagnostics.ContractReport,
  diagnostics.Difference,
  diagnostics.OperationCheck,
];

// A logger or a queue often takes a Record, which an interface without an index signature does not fit.
type Fits<Type extends Record<string, unknown>> = Type;
export type Records = [
  Fits<sdk.AddedPortalUser>,
  Fits<sdk.AddedUsers>,
  Fits<sdk.AuditLogRecord>,
  Fits<sdk.BundleInfoParams>,
  Fits<sdk.CallOptions>,
  Fits<sdk.ClientOptions>,
  Fits<sdk.Device>,
  Fits<sdk.DeviceAction>,
  Fits<sdk.DeviceLicense>,
  Fits<sdk.ListParams>,
  Fits<sdk.NewPortalUser>,
  Fits<sdk.NewUser>,
  Fits<sdk.NewWebhook>,
  Fits<sdk.NewWorkspace>,
  Fits<sdk.PortalUser>,
  Fits<sdk.PortalUserDetails>,
  Fits<sdk.PortalUserListParams>,
  Fits<sdk.Problem>,
  Fits<sdk.ProtectedUser>,
  Fits<sdk.RawRequest>,
  Fits<sdk.Subscription>,
  Fits<sdk.SubscriptionInput>,
  Fits<sdk.Ticket>,
  Fits<sdk.TicketAction>,
  Fits<sdk.TicketActionResult>,
  Fits<sdk.UsageItem>,
  Fits<sdk.UsageListParams>,
  Fits<sdk.UserListParams>,
  Fits<sdk.UserUpdate>,
  Fits<sdk.Webhook>,
  Fits<sdk.WebhookChanges>,
  Fits<sdk.WebhookSettings>,
  Fits<sdk.WebhookTestParams>,
  Fits<sdk.Workspace>,
  Fits<sdk.WorkspaceSettings>,
  Fits<msp.ApplyOptions>,
  Fits<msp.CsvOptions>,
  Fits<msp.MapOptions>,
  Fits<msp.PlanOptions>,
  Fits<msp.RosterOptions>,
  Fits<msp.UsageReportOptions>,
  Fits<msp.UserSyncPlan>,
  Fits<msp.WalkOptions>,
  Fits<webhooks.SignOptions>,
  Fits<webhooks.VerifyOptions>,
  Fits<webhooks.WebhookEvent>,
  Fits<webhooks.WebhookHandlerOptions>,
  Fits<webhooks.WebhookListeners>,
  Fits<testing.MockFault>,
  Fits<testing.MockOptions>,
  Fits<testing.MockRateLimit>,
  Fits<diagnostics.ContractOptions>,
];

export const codes: sdk.ErrorCode[] = [
  'api_error',
  'bad_request',
  'authentication',
  'permission_denied',
  'not_found',
  'rate_limit',
  'server_error',
  'configuration',
  'input_validation',
  'read_only',
  'connection',
  'timeout',
  'response_validation',
  'response_too_large',
  'pagination',
  'device_not_licensed',
  'webhook_verification',
];

export function narrow(error: unknown): unknown {
  if (error instanceof sdk.RateLimitError)
    return [error.code satisfies 'rate_limit', error.retryAfterMs satisfies number];
  if (error instanceof sdk.ResponseValidationError)
    return [error.body, error.issues satisfies readonly sdk.Issue[]];
  if (error instanceof sdk.ApiError) return [error.status satisfies number | undefined, error.problem?.title];
  if (error instanceof sdk.SecurityApiError)
    return [error.outcome satisfies sdk.Outcome | undefined, error.progress?.notAdded, error.toJSON()];
  return undefined;
}

export function log(event: sdk.ClientEvent): unknown[] {
  if (event.type === 'response')
    return [event.operation, event.method, event.path, event.status, event.durationMs];
  if (event.type === 'retry') return [event.attempt, event.reason satisfies sdk.ErrorCode, event.waitMs];
  if (event.type === 'token_refresh') return [event.source, event.renewInMs];
  return [event.operation, event.workspace];
}

// Records admit fields that the SDK does not name.
export const unlisted = (user: sdk.ProtectedUser, device: sdk.Device): unknown[] => [
  user.department,
  device.lastSeen,
];

export interface OwnOptions extends sdk.ClientOptions {
  label: string;
}
export class OwnError extends sdk.ApiError {}

// What a test of such a program builds by hand.
export const errors = [
  new sdk.NotFoundError('gone'),
  new sdk.ServerError('down', { status: 503, outcome: 'unknown' }),
];
export const workspace: sdk.Workspace = { id: 'acme' };
export const page: sdk.Page<sdk.ProtectedUser> = {
  items: [{ id: 'u', email: 'a@b.example' }],
  totalElements: 1,
};
export const progress: msp.Progress = { done: 1, failed: 0, total: 2 };
export const walked: msp.WalkedWorkspace = { workspace, parentId: 'msp', depth: 1 };
export const mapped: msp.MapResult<number> = {
  succeeded: [{ workspace, value: 1 }],
  failed: [{ workspace, error: 1 }],
  notAttempted: [],
};
export const roster: msp.Roster = { users: [{ email: 'a@b.example' }] };
export const synced: msp.UserSyncReport = {
  ok: true,
  results: [{ email: 'a@b.example', action: 'add', status: 'done' }],
};
export const ensured: msp.EnsuredWebhook = { action: 'unchanged', changed: [], webhook: { id: 'h' } };
export const plan: msp.UserSyncPlan = {
  version: 1,
  workspace: 'customer-2',
  createdAt: new Date().toISOString(),
  add: [{ email: 'planned@customer-2.example' }],
  protect: [],
  unprotect: [],
  unchanged: [],
  notInRoster: [],
};
export const row: msp.UsageRow = {
  workspaceId: 'acme',
  name: 'Acme',
  parentWorkspaceId: 'msp',
  status: 'ok',
  protectedUsers: 9,
  protectedDevices: 1,
  windowsDevices: 1,
  macOsDevices: 0,
  androidDevices: 0,
  iosDevices: 0,
  bundles: ['sase'],
  modules: [],
  addons: [],
  subscriptionType: 'subscription',
  trial: false,
  demo: false,
  archived: false,
  snapshotTime: 0,
  error: null,
};
export const report: msp.UsageReport = { start: 0, end: 1, rows: [row] };
export const tokenStore: sdk.TokenStore = {
  get() {},
  set: (_key, entry, ttlMs) => [entry.accessToken, entry.renewAt, ttlMs + 1],
  delete() {},
};
export const deliveryStore: webhooks.DeliveryStore = {
  get() {},
  set: (_key, entry, ttlMs) => entry.version + ttlMs,
};
export const snapshot: testing.MockWorkspace['usage'][number] = {
  time: 0,
  subscriptionType: 'trial',
  protectedUsers: 1,
  protectableUsers: 0,
  devices: { windowsCount: 0, macOsCount: 0, androidCount: 0, iosCount: 0 },
  bundles: [],
  modules: [],
};
