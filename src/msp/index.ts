/**
 * Jobs across an MSP's customers.
 *
 * @module workspace-security-sdk/msp
 */
export {
  type ApplyOptions,
  applyUserSync,
  type UserSyncReport,
  type UserSyncResult,
} from './apply-user-sync.js';
export { type EnsuredWebhook, ensureWebhook } from './ensure-webhook.js';
export type { Progress } from './job.js';
export {
  type MapOptions,
  type MapResult,
  mapWorkspaces,
  type WorkspaceFailure,
  type WorkspaceSuccess,
} from './map-workspaces.js';
export { parseRoster, type Roster, type RosterOptions } from './parse-roster.js';
export { type PlanOptions, planUserSync } from './plan-user-sync.js';
export type { WalkedWorkspace } from './survey.js';
export { formatUserSyncPlan, type UserSyncPlan } from './sync-plan.js';
export { type CsvOptions, toCsv } from './to-csv.js';
export { type UsageReport, type UsageReportOptions, usageReport } from './usage-report.js';
export type { UsageRow } from './usage-row.js';
export { type WalkOptions, walkWorkspaces } from './walk-workspaces.js';
