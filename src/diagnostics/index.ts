/**
 * A read-only check of whether a real tenant answers as this SDK expects.
 *
 * @module workspace-security-sdk/diagnostics
 */
export { type ContractOptions, checkContract } from './check-contract.js';
export type { ContractReport, Difference, OperationCheck } from './report.js';
