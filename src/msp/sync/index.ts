export { type ApplyOptions, applyUserSync, type UserSyncReport } from './apply-user-sync.js';
export type { UserSyncResult } from './change.js';
export type { UserSyncProblem } from './plan-problems.js';
export { type PlanUserSyncOptions, planUserSync } from './plan-user-sync.js';
export { formatUserSyncPlan, type UserSyncPlan, type UserSyncWarning } from './sync-plan.js';
