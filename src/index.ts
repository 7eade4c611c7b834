/**
 * The client, its errors, and the zod schema and type of every record.
 *
 * @module workspace-security-sdk
 */

export type { TokenStore } from './auth/token-store.js';
export type { CallOptions, CallResult, ResponseInfo } from './call/call-options.js';
export { SecurityApiClient } from './client.js';
export type { ClientOptions } from './config/options.js';
export {
  type AddProgress,
  ApiError,
  AuthenticationError,
  BadRequestError,
  ConfigurationError,
  ConnectionError,
  DeviceNotLicensedError,
  type ErrorCode,
  InputValidationError,
  type Issue,
  NotFoundError,
  type Outcome,
  PaginationError,
  PermissionDeniedError,
  RateLimitError,
  ReadOnlyError,
  ResponseTooLargeError,
  ResponseValidationError,
  SecurityApiError,
  ServerError,
  TimeoutError,
} from './errors/classes.js';
export { isSecurityApiError } from './errors/is-error.js';
export { Problem } from './errors/problem.js';
export type { ClientEvent } from './http/events.js';
export type { Limiter, RateLimit } from './limit/limiter.js';
export { ListParams, type Page } from './paging/page.js';
export type { PagedList } from './paging/paged-list.js';
export { REGIONS, type Region } from './regions.js';
export { AuditLogRecord, type AuditLogs } from './resources/audit-logs.js';
export {
  Device,
  DeviceAction,
  DeviceLicense,
  DeviceProtectionStatus,
  type Devices,
} from './resources/devices.js';
export {
  AddedPortalUser,
  NewPortalUser,
  PortalUser,
  PortalUserDetails,
  PortalUserListParams,
  type PortalUsers,
} from './resources/portal-users.js';
export type { RawRequest } from './resources/raw-request.js';
export {
  Bundle,
  BundleInfoParams,
  Subscription,
  SubscriptionChanges,
  SubscriptionInput,
  type Subscriptions,
} from './resources/subscriptions.js';
export { Ticket, TicketAction, TicketActionResult, type Tickets } from './resources/tickets.js';
export { SubscriptionType, type Usage, UsageItem, UsageListParams } from './resources/usage.js';
export {
  AddedUsers,
  NewUser,
  ProtectedUser,
  UserListParams,
  type Users,
  UserUpdate,
} from './resources/users.js';
export {
  NewWebhook,
  Webhook,
  WebhookChanges,
  WebhookSettings,
  WebhookStatus,
  type Webhooks,
  WebhookTestParams,
  WebhookTrigger,
} from './resources/webhooks.js';
export {
  NewWorkspace,
  NotificationsLevel,
  Workspace,
  WorkspaceChanges,
  WorkspaceSettings,
  type Workspaces,
  WorkspaceType,
} from './resources/workspaces.js';
