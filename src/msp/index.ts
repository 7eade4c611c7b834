/**
 * Jobs across an MSP's customers.
 *
 * @module workspace-security-sdk/msp
 */

export * from './actions/index.js';
export * from './apply/index.js';
export * from './bulk/index.js';
export * from './customers/index.js';
export * from './export/index.js';
export type { Progress } from './job/progress.js';
export * from './offboard/index.js';
export * from './records/index.js';
export * from './report/index.js';
export * from './roster/index.js';
export * from './sync/index.js';
export * from './table/index.js';
export * from './usage/index.js';
export * from './workspaces/index.js';
