export { type ExportReport, type ExportResult, exportNew } from './export-new.js';
export type { ExportedRecord, ExportOptions } from './options.js';
