export {
  type ApplyUserSyncOptions,
  applyUserSync,
  type UserSyncChange,
  type UserSyncReport,
  type UserSyncResult,
} from './apply-user-sync.js';
export type { UserSyncProblem } from './plan-problems.js';
export { type PlanUserSyncOptions, planUserSync } from './plan-user-sync.js';
export { parseUserSyncPlan, type UserSyncPlan, type UserSyncWarning } from './sync-plan.js';
