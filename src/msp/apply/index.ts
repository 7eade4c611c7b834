export type { BulkCallOptions, ChangeStatus } from './change.js';
