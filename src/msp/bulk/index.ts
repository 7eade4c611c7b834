export type { BulkResult } from './bulk-run.js';
export type { BulkCallOptions, BulkOptions, BulkRecordOptions } from './options.js';
export { type BulkAttempt, readBulkRecord, removeBulkRecord } from './read-record.js';
export { type BulkReport, runBulk } from './run-bulk.js';
