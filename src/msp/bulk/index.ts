export type { BulkOptions, BulkRecordOptions } from './options.js';
export { type BulkAttempt, readBulkRecord, removeBulkRecord } from './read-record.js';
export { type BulkReport, type BulkResult, runBulk } from './run-bulk.js';
