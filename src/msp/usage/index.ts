export { compareUsage, type UsageChange, type UsageComparison } from './compare-usage.js';
export type { InvoicedSeats, LineDates } from './invoiced-seats.js';
export { type InvoicedSeatsOptions, parseInvoicedSeats } from './parse-invoiced-seats.js';
export {
  type ReconciledSeats,
  type ReconcileOptions,
  type Reconciliation,
  reconcileUsage,
} from './reconcile-usage.js';
export { type CsvOptions, toCsv } from './to-csv.js';
export {
  type UsageReport,
  type UsageReportOptions,
  usageReport,
} from './usage-report.js';
export type { UsageRow } from './usage-row.js';
