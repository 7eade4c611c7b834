export { type FindCustomerOptions, findCustomer } from './find-customer.js';
export { type ListAcrossOptions, listAcross, type WorkspaceRecord } from './list-across.js';
export {
  type MapOptions,
  type MapResult,
  mapWorkspaces,
  type WorkspaceSuccess,
} from './map-workspaces.js';
export type { WalkedWorkspace } from './survey.js';
export type { WorkspaceFailure } from './targets.js';
export { type WalkOptions, walkWorkspaces } from './walk-workspaces.js';
